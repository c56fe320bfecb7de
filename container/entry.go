package container

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// An Entry is a file or folder, on disk or in a zip file.
type Entry struct {
	path  string
	isDir bool

	files fs.FS
	name  string   // In files.
	zip   *zipTree // nil on disk.
}

// At returns the entry at a path on disk, which need not exist.
func At(path string) Entry {
	info, err := os.Stat(path)
	return Entry{path: path, isDir: err == nil && info.IsDir()}
}

// Path returns where the entry is. It runs through a zip file as through a
// folder: "Shop.ipa/Payload/Shop.app".
func (e Entry) Path() string { return e.path }

// Name returns the last element of the entry's path, with "." and ".." resolved.
func (e Entry) Name() string {
	name := filepath.Base(e.path)
	if name == "." || name == ".." {
		if absolute, err := filepath.Abs(e.path); err == nil {
			return filepath.Base(absolute)
		}
	}
	return name
}

// IsDir reports whether the entry is a folder, or the top of a zip file.
func (e Entry) IsDir() bool { return e.isDir }

// InZip reports whether the entry lies in a zip file, so that its Path is not
// one that the operating system knows.
func (e Entry) InZip() bool { return e.zip != nil }

// Parent returns the folder that holds the entry. Above the top of a zip file
// is the folder that holds that file. The root of a disk has no parent.
func (e Entry) Parent() (parent Entry, ok bool) {
	switch {
	case e.zip == nil:
		absolute, err := filepath.Abs(e.path)
		return Entry{path: filepath.Join(e.path, ".."), isDir: true}, err == nil && filepath.Dir(absolute) != absolute
	case e.name == ".":
		return e.zip.file.Parent()
	}
	return Entry{path: filepath.Dir(e.path), isDir: true, files: e.files, name: path.Dir(e.name), zip: e.zip}, true
}

// List returns the files and folders in a folder, by name. It leaves out
// symbolic links, devices, and the Finder's data that a Mac adds to archives.
func (e Entry) List() ([]Entry, error) {
	if e.zip == nil {
		e.files, e.name = os.DirFS(e.path), "."
	}
	listed, err := fs.ReadDir(e.files, e.name)
	if err != nil {
		return nil, about(e, err)
	}
	entries := make([]Entry, 0, len(listed))
	for _, item := range listed {
		name := item.Name()
		if (item.IsDir() || item.Type().IsRegular()) && name != "__MACOSX" && !strings.HasPrefix(name, "._") {
			entries = append(entries, Entry{filepath.Join(e.path, name), item.IsDir(), e.files, path.Join(e.name, name), e.zip})
		}
	}
	return entries, nil
}

// head returns the first bytes of a file that List returned, up to limit.
func (e Entry) head(limit int64) ([]byte, error) {
	file, err := e.files.Open(e.name)
	if err != nil {
		return nil, about(e, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, about(e, err)
	}
	return data, nil
}
