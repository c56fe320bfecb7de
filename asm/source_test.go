package asm

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlySourceFilesAreRead(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, err := range []error{
		os.WriteFile("main.swift", []byte("text"), 0o600),
		os.WriteFile("secret", []byte("text"), 0o600),
		os.Symlink("secret", "link.swift"),
		os.Mkdir("folder.swift", 0o700),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{"main.swift": "text", "secret": "", "link.swift": "", "folder.swift": "", "gone.swift": ""} {
		if path, _ := filepath.Abs(name); readSource(path) != want {
			t.Errorf("%s gave %q", name, readSource(path))
		}
		if e := new(Listing).excerpt(name, -2, 4); (e != nil) != (want != "") || e != nil && (e.FirstLine != 1 || e.Lines[0] != want) {
			t.Errorf("%s has the excerpt %+v", name, e)
		}
	}
}
