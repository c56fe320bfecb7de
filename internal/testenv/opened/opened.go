// Package opened opens files for the length of a test. It is apart from testenv,
// which the tests of the packages that it imports use too.
package opened

import (
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

// Program opens the program at path.
func Program(t testing.TB, path string) *program.Program {
	t.Helper()
	p, err := program.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// Image opens the image at path.
func Image(t testing.TB, path string) *image.Image {
	t.Helper()
	return Program(t, path).Image
}
