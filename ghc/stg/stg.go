// Package stg reads the machine code that GHC compiles for its STG machine, on x86-64.
//
// Info tables lie in that code, and no frame entries describe it, so an ordinary
// disassembly loses its place. [Find] divides it into procedures without the need for
// symbols, and a [Body] holds the instructions of one, apart from its tables.
package stg

import (
	"sort"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Procedure is the code of a function, thunk or constructor, or a routine of the
// runtime's. It starts after its info table, and includes its continuations.
type Procedure struct {
	image.Function
	Type infotable.Type // Invalid if it has no info table.
	// Local says that it is the code of a closure which the next procedure that is not
	// local builds, directly or through another.
	Local bool
}

// Code is all of an image's code for the STG machine. It is safe for concurrent use.
type Code struct {
	Procedures []Procedure // In order, with no overlap.
	// Foreign holds the other functions that the image records, in order.
	Foreign []image.Function

	image   *image.Image
	linkage *code.Linkage
}

// CanRead reports whether [Find] can read the code of an image.
func CanRead(img *image.Image) bool { return img.Arch == image.AMD64 && img.Format == image.ELF }

// Containing returns the index of the procedure that holds addr.
func (c *Code) Containing(addr memory.Address) (int, bool) {
	i := sort.Search(len(c.Procedures), func(i int) bool { return c.Procedures[i].Address > addr }) - 1
	return i, i >= 0 && addr < c.Procedures[i].End()
}

// StartingAt returns the index of the procedure whose address is addr.
func (c *Code) StartingAt(addr memory.Address) (int, bool) {
	i, ok := c.Containing(addr)
	return i, ok && c.Procedures[i].Address == addr
}

// Owner returns the index of the procedure that procedure i is local to, or else i.
func (c *Code) Owner(i int) int {
	for c.Procedures[i].Local {
		i++
	}
	return i
}

// Locals returns the procedures that are local to procedure i.
func (c *Code) Locals(i int) []Procedure {
	first := i
	for first > 0 && !c.Procedures[i].Local && c.Procedures[first-1].Local {
		first--
	}
	return c.Procedures[first:i]
}
