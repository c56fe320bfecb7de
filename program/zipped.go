package program

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
)

// zipped lets the search for libraries reach those in a program's own zip file.
type zipped struct {
	container *container.Container
	binaries  map[string]*container.Binary // By absolute path.
}

func zippedBeside(p *Program) zipped {
	if p.Member == nil {
		return zipped{}
	}
	z := zipped{p.Member.Container, map[string]*container.Binary{}}
	for _, b := range z.container.Binaries {
		if path, err := filepath.Abs(b.Entry.Path()); err == nil && b.Entry.InZip() {
			z.binaries[path] = b
		}
	}
	return z
}

// open opens the image at an absolute path, in the zip file or on disk.
func (z zipped) open(path string, opts image.Options) (*image.Image, error) {
	if b := z.binaries[path]; b != nil {
		return z.container.Image(b, opts)
	}
	img, err := image.Open(path, opts)
	if errors.Is(err, syscall.ENOTDIR) { // The path runs through a zip file.
		return nil, fs.ErrNotExist
	}
	return img, err
}
