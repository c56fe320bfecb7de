package program_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
)

func TestDSYMIsFound(t *testing.T) {
	built := testenv.Build(t, testenv.Fixture{
		Sources: []string{"../examples/shop.swift"}, Target: testenv.MacARM64, Debug: true, Optimize: true, Strip: true,
	})
	const inside = "/Contents/Resources/DWARF/App"
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file := func(path string) *fstest.MapFile {
		data, err := os.ReadFile(path)
		check(err)
		return &fstest.MapFile{Data: data}
	}
	for binary, dSYM := range map[string]string{
		"App":                                   "App.dSYM",
		"App.app/Contents/MacOS/App":            "App.app.dSYM",
		"ios/App.framework/App":                 "ios/dSYMs/App.framework.dSYM",
		"A.xcarchive/Products/Apps/App.app/App": "A.xcarchive/dSYMs/App.app.dSYM",
	} {
		files := fstest.MapFS{binary: file(built), dSYM + inside: file(built + ".dSYM" + inside)}
		folder, zipPath := t.TempDir(), filepath.Join(t.TempDir(), "all.zip")
		check(os.CopyFS(folder, files))
		var zipped bytes.Buffer
		w := zip.NewWriter(&zipped)
		check(w.AddFS(files))
		check(w.Close())
		check(os.WriteFile(zipPath, zipped.Bytes(), 0o600))
		for _, path := range []string{filepath.Join(folder, binary), zipPath} {
			p, err := program.Open(path, image.Options{})
			check(err)
			if p.Image.Kind != image.Executable || p.Image.DebugFile() == nil || p.Image.Stripped() || !p.Image.HasDWARF() {
				t.Errorf("%s in %s did not get %s: %v", binary, path, dSYM, p.IgnoredDebugFiles)
			}
			check(p.Close())
		}
	}
}
