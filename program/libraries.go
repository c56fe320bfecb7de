package program

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bonnet/bonnet/image"
)

// A Search says where libraries are to be found, beyond what images record.
type Search struct {
	// Sysroot is a folder that stands for the root of the target's file system.
	Sysroot string
	// Folders are tried first, as LD_LIBRARY_PATH's would be.
	Folders []string
}

// A Library is one that a program loads, directly or through another.
type Library struct {
	image.Dependency
	NeededBy string   // The path of the first image that asked for it.
	Program  *Program // nil if it was not found.
	Err      error    // Why not: ErrNotFound, ErrSharedCache, or what is wrong with the file.
}

// The usual reasons for a library to be missing.
var (
	ErrNotFound    = errors.New("not found")
	ErrSharedCache = errors.New("part of the operating system, which keeps it in the dyld shared cache")
)

// Libraries are the libraries of one program, in the loader's order.
type Libraries []Library

// Close closes each library that was found.
func (libraries Libraries) Close() (err error) {
	for _, library := range libraries {
		if library.Program != nil {
			err = errors.Join(err, library.Program.Close())
		}
	}
	return err
}

// maxProbes limits the paths that are tried, since a hostile file could list
// thousands of libraries and thousands of folders to look for each in.
const maxProbes = 200_000

// Libraries opens the libraries that the loader would, without running it. The
// caller closes them.
func (p *Program) Libraries(search Search) (Libraries, error) {
	root, err := newSysroot(search.Sysroot)
	if err != nil {
		return nil, err
	}
	main := &loaded{Image: p.Image, path: root.realPath(p.Image.Path)}
	l := &loader{root: root, folders: search.Folders, main: main, zipped: zippedBeside(p), opened: map[string]bool{main.path: true}}
	asked := map[string]bool{p.Image.InstallName: true}
	var libraries Libraries
	for queue := []*loaded{main}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for _, dependency := range parent.Dependencies {
			key := identity(dependency.Name, parent)
			if asked[key] {
				continue
			}
			asked[key] = true
			child, err := l.load(dependency.Name, parent)
			library := Library{Dependency: dependency, NeededBy: parent.Path, Err: err}
			switch {
			case l.probes > maxProbes:
				err = fmt.Errorf("finding the libraries of %s takes more than %d tries", p.Image.Path, maxProbes)
				return nil, errors.Join(err, libraries.Close())
			case child != nil:
				library.Program = New(child.Image)
				library.Program.findDebugFile(root)
				queue = append(queue, child)
			case err == nil:
				continue // It is already loaded, under another name.
			}
			libraries = append(libraries, library)
		}
	}
	return libraries, nil
}

// A loader finds libraries on behalf of one program.
type loader struct {
	root    sysroot
	folders []string
	main    *loaded
	zipped  zipped
	opened  map[string]bool // By real path.
	system  []string        // The default folders of ELF, once they are needed.
	probes  int
}

// A loaded image remembers what loaded it, as run paths are inherited.
type loaded struct {
	*image.Image
	path   string // Without symbolic links.
	parent *loaded
}

func (l *loaded) folder() string { return filepath.Dir(l.path) }

// load opens the first file that fits. It returns neither an image nor an error
// if that file is open already.
func (l *loader) load(name string, parent *loaded) (*loaded, error) {
	candidates, missing := l.elfCandidates, ErrNotFound
	if parent.Format == image.MachO {
		candidates = l.machOCandidates
		if isAppleSystemLibrary(name) {
			missing = ErrSharedCache
		}
	}
	var paths []string
	for _, folder := range l.folders {
		paths = append(paths, filepath.Join(folder, leafName(name)))
	}
	for _, path := range slices.Concat(paths, candidates(name, parent)) {
		if l.probes++; l.probes > maxProbes {
			break
		}
		path = l.root.realPath(path)
		if l.opened[path] {
			return nil, nil
		}
		img, err := l.open(path)
		if err == nil {
			l.opened[path] = true
			return &loaded{img, path, parent}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) && errors.Is(missing, ErrNotFound) {
			missing = err // The loader too goes on past a file that does not fit.
		}
	}
	return nil, missing
}

func (l *loader) open(path string) (*image.Image, error) {
	img, err := l.zipped.open(path, image.Options{Arch: string(l.main.Arch)})
	if err == nil && img.Format != l.main.Format {
		return nil, errors.Join(fmt.Errorf("%s: it is %s, not %s", path, img.Format, l.main.Format), img.Close())
	}
	return img, err
}
