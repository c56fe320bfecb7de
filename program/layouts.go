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

	mu        sync.Mutex
	opened    bool
	libraries Libraries

	// load reads every library's metadata.
	load    func() error
	loading errgroup.Group
}

// Layouts returns an engine for the types of p, and of any objects that are to be
// linked with it. The caller closes it, before them.
func (p *Program) Layouts(search Search, objects ...*Program) *Layouts {
	l := new(Layouts)
	target := layout.TargetOf(p.Image)
	if l.Frozen = frozen.Linux(); target.ObjC {
		l.Frozen = frozen.Apple()
	}
	own := append([]*Program{p}, objects...)
	fromObjC := newObjCLibrary(func() []*Program {
		programs := slices.Clone(own)
		for _, library := range l.open(p, search) {
			if library.Program != nil {
				programs = append(programs, library.Program)
			}
		}
		return programs
	})
	l.Engine = layout.NewEngine(target, func(yield func(layout.Library) bool) {
		for _, program := range own {
			if !yield(program.Swift()) {
				return
			}
		}
		for _, library := range l.open(p, search) {
			if library.Program != nil && !yield(library.Program.Swift()) {
				return
			}
		}
		if yield(l.Frozen) && target.ObjC {
			yield(fromObjC)
		}
	})
	l.load = func() error {
		for _, library := range l.open(p, search) {
			if library.Program != nil {
				library.Program.Swift()
			}
		}
		return nil
	}
	return l
}

// Preload starts reading the libraries in the background, for a caller that will
// need most of them.
func (l *Layouts) Preload() { l.loading.Go(func() error { return memory.Guard(l.load) }) }

func (l *Layouts) open(p *Program, search Search) Libraries {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.opened {
		// Without them, each layout that needs one says so.
		l.libraries, _ = p.Libraries(search)
		l.opened = true
	}
	return l.libraries
}

// Libraries returns those that have been looked for, found or not.
func (l *Layouts) Libraries() Libraries {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.libraries
}

// Close releases the libraries.
func (l *Layouts) Close() error { return errors.Join(l.loading.Wait(), l.Libraries().Close()) }
