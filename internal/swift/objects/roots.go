package objects

import (
	"fmt"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Roots returns the words in globals, stacks, registers and unmanaged memory that
// could point at objects. The Slot of a stack's root is the index of its thread.
func (h *Heap) Roots() (roots []graph.Root) {
	for i := range h.process.Threads {
		h.eachInThread(&h.process.Threads[i], func(to graph.Object) {
			roots = append(roots, graph.Root{Slot: uint64(i), To: to, Place: graph.Stack, Kind: graph.Conservative})
		})
	}
	for _, a := range h.loose {
		for slot := a.start; slot+word <= a.end(); slot += word {
			w := wordAt(a.data, uint64(slot-a.start))
			if w < leastAddress {
				continue
			}
			if inside := h.objects.Around(uint64(slot)); inside != graph.None {
				if a.place == graph.Global && h.address(inside) == slot {
					roots = append(roots, graph.Root{Slot: uint64(slot), To: inside, Place: graph.Global, Kind: graph.Conservative})
				}
				slot = max(slot, (h.address(inside)+memory.Address(h.objects.Size(inside))).Align(word)-word)
			} else if to := h.around(w); to != graph.None && !h.isAllocatorsOwn(slot, memory.Address(w), to) {
				roots = append(roots, graph.Root{Slot: uint64(slot), To: to, Place: a.place, Kind: graph.Conservative})
			}
		}
	}
	return roots
}

// isAllocatorsOwn reports whether a word lies in free memory, or is glibc's pointer to
// a free chunk, whose header overlaps the last word of the object before it.
func (h *Heap) isAllocatorsOwn(slot, target memory.Address, to graph.Object) bool {
	const chunkHeader = 2 * word
	if h.allocator.IsFree(slot) {
		return true
	}
	m := h.runtime.ModuleAt(slot)
	return m != nil && !m.HasSwift && target != h.address(to) &&
		h.allocator.Allocator == "glibc" && h.allocator.IsFree(target+chunkHeader)
}

// RootName returns a root's thread, or its global's symbol, or else where it lies.
func (h *Heap) RootName(r graph.Root) string {
	switch r.Place {
	case graph.Stack:
		t := &h.process.Threads[r.Slot]
		if t.Name == "" {
			return fmt.Sprintf("thread %d", t.ID)
		}
		return fmt.Sprintf("thread %d (%s)", t.ID, t.Name)
	case graph.Global:
		name, offset := h.runtime.SymbolAt(memory.Address(r.Slot))
		switch {
		case name == "":
			return h.process.Place(memory.Address(r.Slot))
		case offset != 0:
			return fmt.Sprintf("%s +%d", name, offset)
		}
		return name
	case graph.Allocation:
		return memory.Address(r.Slot).String()
	}
	return ""
}
