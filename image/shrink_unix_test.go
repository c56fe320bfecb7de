//go:build unix

package image

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

func TestFileThatShrinksIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shrinks")
	if err := os.WriteFile(path, withTable(cmdExportsTrie, []byte(exportsTable)), 0o600); err != nil {
		t.Fatal(err)
	}
	img, err := Open(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	_, symbolsErr := img.Symbols()
	pointerErr := memory.Guard(func() error {
		_, err := img.Pointer(handmadeData)
		return err
	})
	if !errors.Is(symbolsErr, memory.ErrFault) || !errors.Is(pointerErr, memory.ErrFault) {
		t.Errorf("got %v and %v", symbolsErr, pointerErr)
	}
}
