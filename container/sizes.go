package container

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Size returns the length of a file, unpacked.
func (e Entry) Size() (uint64, error) {
	stat := func() (fs.FileInfo, error) { return os.Stat(e.path) }
	if e.zip != nil {
		stat = func() (fs.FileInfo, error) { return fs.Stat(e.files, e.name) }
	}
	info, err := stat()
	if err != nil {
		return 0, about(e, err)
	}
	return uint64(info.Size()), nil
}

// Resources returns the number and the unpacked size of the files that hold none of
// c's binaries. On an error it returns those before it too.
func (c *Container) Resources() (files int, size uint64, err error) {
	if !c.root.isDir {
		return 0, 0, nil
	}
	holdsCode := map[string]bool{} // With the folders above, as one may be a zip file.
	for _, b := range c.Binaries {
		for path := b.Entry.path; !holdsCode[path]; path = filepath.Dir(path) {
			holdsCode[path] = true
		}
	}
	var walk func(e Entry, depth int) error
	walk = func(e Entry, depth int) error {
		switch {
		case depth > maxFolderDepth:
			return tooDeep(e)
		case !e.isDir && holdsCode[e.path]:
			return nil
		case !e.isDir:
			n, err := e.Size()
			files, size = files+1, size+n
			return err
		}
		entries, err := e.List()
		for i := 0; i < len(entries) && err == nil; i++ {
			err = walk(entries[i], depth+1)
		}
		return err
	}
	err = walk(c.root, 0)
	return files, size, err
}
