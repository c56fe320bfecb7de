//go:build unix

package program_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// Callers build the table ahead of need, in goroutines that have no guard of their own.
func TestTableOfAFileThatShrankIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shrinks")
	if err := os.WriteFile(path, must(os.ReadFile("../examples/shop")), 0o600); err != nil {
		t.Fatal(err)
	}
	p := openBare(t, path)
	must(p.Recovered())
	must(p.Image.Functions())
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Table(); !errors.Is(err, memory.ErrFault) {
		t.Errorf("got %v", err)
	}
}
