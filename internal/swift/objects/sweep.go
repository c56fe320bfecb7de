package objects

import (
	"cmp"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
)

// A sweep is the search of one area.
type sweep struct {
	area
	batch          graph.Batch
	first, covered memory.Address // the start of its first object, and the end of its last
}

// sweep finds the objects that start in an area, at or after from.
func (f *finder) sweep(s *sweep, from memory.Address) {
	*s = sweep{area: s.area}
	length := uint64(len(s.data))
	for offset := uint64(from - s.start); offset+word <= length; offset += word {
		first := wordAt(s.data, offset)
		if !isAddress(first) {
			continue
		}
		addr := s.start + memory.Address(offset)
		var bits uint64
		if offset+live.HeaderSize <= length {
			bits = wordAt(s.data, offset+word)
		} else {
			bits = f.near.word(addr + word)
		}
		if !mayBeCounts(bits) {
			continue
		}
		c := f.types.class(first)
		if c == nil || !f.belongs(c, f.stateOf(addr, bits), addr, s.place) {
			continue
		}
		size := c.sizeAt(addr, 0)
		if _, err := f.process.View(addr + memory.Address(size) - 1); err != nil {
			continue
		}
		s.batch.Add(uint64(addr), size, c.id)
		s.first, s.covered = cmp.Or(s.first, addr), (addr + memory.Address(size)).Align(word)
		offset = uint64(s.covered-s.start) - word
	}
}

// belongs reports whether a header that was found outside all blocks is that of an object to count.
func (f *finder) belongs(c *class, s state, addr memory.Address, place graph.RootKind) bool {
	if place == graph.Global {
		// The libraries' own constants are the same in every process.
		return s == immortal && (c.Kind != live.Class || c.tail == storedTail || !isLibrary(c.Declaration.Module()))
	}
	// An immortal task is an "async let", which lies in its parent's frames.
	if s != mortal && (s != immortal || c.Kind == live.Task) || f.allocator.IsFree(addr) {
		return false
	}
	_, inBlock := f.allocator.Index(addr)
	return !inBlock
}
