package objects

import (
	"cmp"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// isPlain reports whether a closure holds just its row of fields.
func isPlain(info *closure.Info) bool {
	return info.Type <= infotable.ThunkSelector || info.Plain() && info.Type != infotable.Weak && info.Type != infotable.Whitehole
}

// standsIn reports whether a closure may be counted as another.
func (h *Heap) standsIn(c closure.Closure) bool {
	return c.Type == infotable.Blackhole || c.Type == infotable.Ind || h.hasCompact
}

// resolve returns the object that a pointer stands for: the value behind an indirection, which the next collection
// removes, or the compact region that a closure is part of.
func (h *Heap) resolve(pointer memory.Address) memory.Address {
	start := closure.Untag(pointer)
	addr := start
	for range closure.MaxIndirections {
		block := h.megablockAt(addr)
		if block == nil {
			return addr
		}
		if h.hasCompact {
			if b, ok := h.rt.Block(addr); ok && b.Compact {
				return cmp.Or(h.compactRegion(b), start)
			}
		}
		c, err := block.closureAt(h.rt, addr)
		if err != nil {
			return addr
		}
		next, indirect := c.Indirectee()
		if !indirect {
			return addr
		}
		addr = closure.Untag(next)
	}
	return start
}

// compactRegion returns the COMPACT_NFDATA that a block is part of, or 0 if that is damaged.
func (h *Heap) compactRegion(b closure.Block) memory.Address {
	const ownerOffset = 8 // in the StgCompactNFDataBlock that opens each block
	owner := closure.Untag(h.scheduler.word(b.Start + ownerOffset))
	if c, err := h.rt.At(owner); err != nil || c.Type != infotable.CompactNFData {
		return 0
	}
	// A region owns itself, so that following owners has an end.
	if first, _ := h.rt.Block(owner); h.scheduler.word(first.Start+ownerOffset) != owner {
		return 0
	}
	return owner
}

// eachHeld visits the words by which a closure keeps others alive, and the tables of its frames.
func (h *Heap) eachHeld(c closure.Closure, visit func(word uint64), code func(*closure.Info)) error {
	switch c.Type {
	case infotable.Weak: // Its key holds the rest.
		visit(closure.WeakCFinalizers)
		return nil
	case infotable.APStack:
		function, _ := c.Fields()
		visit(function)
	case infotable.Stack, infotable.Continuation:
	default:
		return c.EachPointer(visit)
	}
	top := c.Top()
	if r, running := h.running[c.Address]; running {
		top = r.sound
	}
	return c.EachFrame(top, func(f closure.Frame) {
		code(f.Info)
		f.EachPointer(visit)
	})
}

// objectAt returns the object that a pointer leads to, past any indirections, or [graph.None].
func (h *Heap) objectAt(pointer memory.Address) graph.Object {
	addr := closure.Untag(pointer)
	block := h.megablockAt(addr)
	if block == nil {
		return graph.None
	}
	if !block.marked(addr) {
		addr = h.resolve(addr)
	}
	return h.objects.At(uint64(addr))
}

// closureOf returns the closure of an object.
func (h *Heap) closureOf(o graph.Object) (closure.Closure, error) {
	addr := memory.Address(h.objects.Address(o))
	return h.megablockAt(addr).closureAt(h.rt, addr)
}

// Scanner implements [graph.Language].
func (h *Heap) Scanner(labels *graph.Labels) func(graph.Object, *graph.Row) {
	byWeak := [...]graph.Label{labels.Intern("(weak pointer)"), labels.Intern("(weak value)"), labels.Intern("(finalizer)")}
	return func(o graph.Object, row *graph.Row) {
		c, err := h.closureOf(o)
		if err != nil {
			return
		}
		// Damage was reported when the closure was marked.
		_ = h.eachHeld(c, func(word uint64) {
			row.Add(h.objectAt(c.Pointer(word)), labelOf(c, word), graph.Strong)
		}, func(*closure.Info) {})
		if c.Type == infotable.Weak {
			row.Add(h.objectAt(c.Pointer(closure.WeakKey)), labelOf(c, closure.WeakKey), graph.Weak)
		}
		for _, weak := range h.weaks[c.Address] {
			for i, held := range heldByKey(weak) {
				if to := h.objectAt(held); to != o {
					row.Add(to, byWeak[i], graph.Strong)
				}
			}
		}
	}
}

// labelOf says where a word lies in its closure. GHC keeps no names of fields, so they go by number, as in a key path.
// The slots of a stack and of the runtime's larger records have only an offset.
func labelOf(c closure.Closure, word uint64) graph.Label {
	switch first, _ := c.Fields(); {
	case isPlain(c.Info):
		return graph.Field(word - first)
	case c.IsArray():
		return graph.Element(word - first)
	}
	return graph.Offset(word * wordSize)
}
