package waste

import (
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/view"
	"github.com/bonnet/bonnet/internal/graph"
)

// A role is what the closures of one type are to the findings.
type role uint8

const (
	unclassified role = iota
	other
	byteArray
	owner // of a ByteString's array
	slice
	thunk
)

func (f *finder) role(o graph.Object) role { return f.roles[f.g.TypeID(o)] }

// classify gives each type the role of its first closure.
func (f *finder) classify() {
	f.roles = make([]role, len(f.g.Types))
	for o := range graph.Object(f.g.Len()) {
		r := &f.roles[f.g.TypeID(o)]
		if *r != unclassified {
			continue
		}
		switch c, ok := f.closure(o); {
		case !ok:
		case c.Type == infotable.ArrWords:
			*r = byteArray
		case view.IsBufferOwner(c):
			*r = owner
		case view.IsSlice(c):
			*r = slice
		case c.Type.IsThunk() || c.Type == infotable.AP:
			*r = thunk
		default:
			*r = other
		}
	}
}
