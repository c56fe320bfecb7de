// Package container finds the images in what developers ship: bundles, folders,
// zip files and static archives, inside one another too. A bare binary is a
// container of one. It knows no programming language.
//
// Nothing is unpacked to disk, and no symbolic link or property list leads out
// of a container: a binary is only ever found by listing folders.
package container

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/mmap"
	"github.com/bonnet/bonnet/memory"
)

// A Container is an opened file or folder. It must not be used by two goroutines
// at once, and its images are valid until it is closed.
type Container struct {
	Path string
	// Binaries are the executables, libraries, objects and static archives in
	// it. There is at least one.
	Binaries []*Binary
	// Problems are the parts that could not be searched.
	Problems []error

	root    Entry // The folder that was searched, if any was.
	options image.Options
	main    choice
	names   []alias
	mapped  []*mmap.File
}

// A Binary is a file that holds code.
type Binary struct {
	Entry Entry
	// Name is its path within the container, with slashes. It is empty if the
	// container is this file itself.
	Name string

	mayBeArchive bool
	data         []byte // Only if it is the container itself.
}

// Open opens the file or folder at path. The options hold for all its images,
// and choose among the libraries of an XCFramework.
func Open(path string, opts image.Options) (*Container, error) { return At(path).Open(opts) }

// Open opens the entry as a container. If it lies in a zip file, the container
// that it came from must stay open.
func (e Entry) Open(opts image.Options) (*Container, error) {
	c := &Container{Path: e.path, options: opts}
	if err := memory.Guard(func() error { return c.search(e) }); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Container) search(root Entry) (err error) {
	if !root.isDir {
		data, err := c.load(root)
		if err != nil {
			return err
		}
		if kindOf(data) != zipFile {
			c.Binaries = []*Binary{{Entry: root, mayBeArchive: true, data: data}}
			c.main = choice{binary: c.Binaries[0]}
			return nil
		}
		if root, err = enterZip(root, data); err != nil {
			return err
		}
	}
	c.root = root
	s := scanner{Container: c}
	c.main = s.folder(root, "", false)
	switch {
	case s.entries > maxEntries:
		return fmt.Errorf("%s: it holds more than %d files; name a folder inside it", c.Path, maxEntries)
	case len(c.Binaries) > 0:
		return nil
	case len(c.Problems) > 0:
		return c.Problems[0]
	case c.main.missing != nil:
		return c.main.missing
	}
	return fmt.Errorf("%s: it is a folder or zip file with no ELF or Mach-O binary in it (symbolic links are not followed)", c.Path)
}

// load returns a file's bytes: mapped if it is on disk, and otherwise inflated.
func (c *Container) load(e Entry) ([]byte, error) {
	if e.zip != nil {
		return e.inflate()
	}
	file, err := mmap.Open(e.path)
	if err != nil {
		return nil, err
	}
	c.mapped = append(c.mapped, file)
	return file.Data, nil
}

// Close releases the files. No image that came from c may be used again.
func (c *Container) Close() (err error) {
	for _, file := range c.mapped {
		err = errors.Join(err, file.Close())
	}
	return err
}

// about names the entry in an error, in place of its name within a file system.
func about(e Entry, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", e.path, err)
}
