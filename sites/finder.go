package sites

import (
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

// A Finder finds the sites of one program. It is safe for concurrent use; each
// goroutine runs under memory.Guard.
type Finder struct {
	program *program.Program
}

// NewFinder returns a Finder for p, which must outlive it.
func NewFinder(p *program.Program) (*Finder, error) { return &Finder{program: p}, nil }

// Sites returns the sites of fn by address, with those of the helpers that it calls.
func (f *Finder) Sites(fn image.Function) []Site { return nil }

// IsHelper reports whether fn is an outlined or merged helper, whose sites are
// also given to its callers. A sum over a program leaves such functions out.
func (f *Finder) IsHelper(fn image.Function) bool { return false }

// Blind says why calls to the runtime cannot be identified, so that only
// indirect calls are found. It is "" if they can.
func (f *Finder) Blind() string { return "" }
