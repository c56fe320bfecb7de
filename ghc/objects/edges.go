package objects

import (
	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/heap/graph"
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

// compactOwner is the offset of the region in the StgCompactNFDataBlock that opens each of its blocks.
const compactOwner = 8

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
				owner := closure.Untag(h.scheduler.word(b.Start + compactOwner))
				// A region owns itself, so that following owners has an end.
				first, _ := h.rt.Block(owner)
				if c, err := h.rt.At(owner); err == nil && c.Type == infotable.CompactNFData && h.scheduler.word(first.Start+compactOwner) == owner {
					return owner
				}
				return start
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

// Object returns the object that a pointer leads to, past any indirections, or [graph.None].
func (h *Heap) Object(pointer memory.Address) graph.Object {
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

// Closure returns the closure of an object.
func (h *Heap) Closure(o graph.Object) (closure.Closure, error) {
	addr := memory.Address(h.objects.Address(o))
	return h.megablockAt(addr).closureAt(h.rt, addr)
}

// Scanner implements [graph.Language]. Fields have no names in a GHC program, so they go by their offset.
func (h *Heap) Scanner(labels *graph.Labels) func(graph.Object, *graph.Row) {
	byWeak := [...]graph.Label{labels.Intern("(weak pointer)"), labels.Intern("(weak value)"), labels.Intern("(finalizer)")}
	return func(o graph.Object, row *graph.Row) {
		c, err := h.Closure(o)
		if err != nil {
			return
		}
		first, _ := c.Fields()
		array := c.IsArray()
		// Damage was reported when the closure was marked.
		_ = h.eachHeld(c, func(word uint64) {
			label := graph.Offset(word * wordSize)
			if array {
				label = graph.Element(word - first)
			}
			row.Add(h.Object(c.Pointer(word)), label, graph.Strong)
		}, func(*closure.Info) {})
		if c.Type == infotable.Weak {
			row.Add(h.Object(c.Pointer(closure.WeakKey)), graph.Offset(closure.WeakKey*wordSize), graph.Weak)
		}
		for _, weak := range h.weaks[c.Address] {
			for i, held := range heldByKey(weak) {
				if to := h.Object(held); to != o {
					row.Add(to, byWeak[i], graph.Strong)
				}
			}
		}
	}
}
