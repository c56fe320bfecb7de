package program

import (
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
)

// Layouts lays out the types of a program. It opens the libraries that the
// program loads when a type first needs one.
type Layouts struct {
	*layout.Engine

	// Frozen stands in for the system's libraries, where they are not on disk.
	Frozen *frozen.Table

	program *Program
	search  Search
	loading errgroup.Group

	mu        sync.Mutex // Guards the rest.
	opened    bool
	libraries Libraries
	found     []*Program // The programs of those libraries that were found.
}

// Layouts returns an engine for the types of p, and of any objects that are to be
// linked with it. The caller closes it, before them.
func (p *Program) Layouts(search Search, objects ...*Program) *Layouts {
	l := &Layouts{program: p, search: search, Frozen: frozen.Linux()}
	target := layout.TargetOf(p.Image)
	if target.ObjC {
		l.Frozen = frozen.Apple()
	}
	own := append([]*Program{p}, objects...)
	fromObjC := newObjCLibrary(func() []*Program { return slices.Concat(own, l.loaded()) })
	l.Engine = layout.NewEngine(target, func(yield func(layout.Library) bool) {
		for _, program := range own {
			if !yield(program.Swift()) {
				return
			}
		}
		for _, program := range l.loaded() {
			if !yield(program.Swift()) {
				return
			}
		}
		if yield(l.Frozen) && target.ObjC {
			yield(fromObjC)
		}
	})
	return l
}

// Preload starts reading the libraries in the background, for a caller that will
// need most of them.
func (l *Layouts) Preload() {
	l.loading.Go(func() error {
		return memory.Guard(func() error {
			for _, program := range l.loaded() {
				program.Swift()
			}
			return nil
		})
	})
}

// loaded returns the libraries that can be found, which its first call opens.
func (l *Layouts) loaded() []*Program {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.opened {
		return l.found
	}
	l.libraries, _ = l.program.Libraries(l.search) // Without them, each layout that needs one says so.
	l.opened = true
	for _, library := range l.libraries {
		if library.Program != nil {
			l.found = append(l.found, library.Program)
		}
	}
	return l.found
}

// Libraries returns those that have been looked for, found or not.
func (l *Layouts) Libraries() Libraries {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.libraries
}

// Close releases the libraries.
func (l *Layouts) Close() error { return errors.Join(l.loading.Wait(), l.Libraries().Close()) }
