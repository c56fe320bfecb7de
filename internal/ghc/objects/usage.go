package objects

import (
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Usage implements [graph.Language]. It counts the pages that were touched, as the nursery and the free blocks may
// never have been.
func (h *Heap) Usage() []graph.Usage {
	inNursery := h.nurseryBlocks()
	var descriptors, nursery, used, unused, young uint64
	var groupEnd memory.Address // Of the last large object that runs on past its megablock.
	next := 0
	for start, data := range h.rt.Process.Runs() {
		for at := start; at < start+memory.Address(len(data)); at += closure.BlockSize {
			for ; next < len(h.megablocks) && h.base+memory.Address(next)*closure.MegablockSize <= at; next++ {
				if m := h.megablocks[next]; m != nil {
					groupEnd = m.end
				}
			}
			m := h.megablockAt(at)
			switch {
			case m == nil && at < groupEnd:
				used += closure.BlockSize
			case m == nil && uint64(at-h.base) < reservedSize && h.contiguous(at):
				unused += closure.BlockSize
			case m == nil:
			case at-m.start < closure.FirstBlock:
				descriptors += closure.BlockSize
			case inNursery[at]:
				nursery += closure.BlockSize
				young += h.liveIn(m, at)
			case m.holds(at):
				used += closure.BlockSize
			default:
				unused += closure.BlockSize
			}
		}
	}
	young = min(young, nursery, h.live)
	old := min(h.live-young, used)
	return []graph.Usage{
		{Name: "live closures", Bytes: old + young},
		{Name: "garbage not yet collected, and slop", Bytes: used - old},
		{Name: "nursery", Bytes: nursery - young},
		{Name: "free blocks", Bytes: unused},
		{Name: "block descriptors", Bytes: descriptors},
	}
}

// contiguous reports whether an address lies among the megablocks, or in the mapping of the last.
func (h *Heap) contiguous(addr memory.Address) bool {
	last, p := h.megablocks[len(h.megablocks)-1].start, h.rt.Process
	return addr < last || p.MappingAt(addr) == p.MappingAt(last)
}

// liveIn returns the bytes of the live closures that start in a block.
func (h *Heap) liveIn(m *megablock, block memory.Address) (bytes uint64) {
	for at := block; at < block+closure.BlockSize; at += wordSize {
		if m.marked(at) {
			if c, err := m.closureAt(h.rt, at); err == nil {
				bytes += c.Size()
			}
		}
	}
	return bytes
}

// nurseryBlocks returns the blocks in which new closures are made. The nurseries are an array of records, each a list
// of blocks and its length, and every capability points to one.
func (h *Heap) nurseryBlocks() map[memory.Address]bool {
	const nurserySize = 2 * wordSize
	s, blocks := h.scheduler, map[memory.Address]bool{}
	add := func(nursery memory.Address) (isNursery bool) {
		for b := range h.rt.Chain(s.word(nursery)) {
			if blocks[b.Start] || b.Unused || b.Large || b.Owner != s.generations[0] {
				break
			}
			blocks[b.Start], isNursery = true, true
		}
		return isNursery
	}
	for _, capability := range s.capabilities {
		own := s.word(capability + capabilityNursery)
		for at := own; add(at); {
			at += nurserySize
		}
		for at := own - nurserySize; add(at); {
			at -= nurserySize
		}
	}
	return blocks
}
