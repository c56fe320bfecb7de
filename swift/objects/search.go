package objects

import (
	"cmp"
	"encoding/binary"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/heap/graph"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process/malloc"
	"github.com/bonnet/bonnet/swift/live"
)

// How much a goroutine takes on at a time.
const (
	blocksPerJob = 1 << 16
	bytesPerJob  = 1 << 21
)

// A finder recognises objects, for one goroutine.
type finder struct {
	*Heap
	near, far cursor // for headers, and for what they point at
	types     typeCache
}

// search looks at the start of each block, and at every word of the memory that has no known blocks.
func (h *Heap) search() ([]*graph.Batch, error) {
	var batches []*graph.Batch
	var jobs []func(*finder)
	for first := 0; first < h.allocator.Len(); first += blocksPerJob {
		batch := &graph.Batch{}
		batches = append(batches, batch)
		jobs = append(jobs, func(f *finder) {
			for i := first; i < min(first+blocksPerJob, h.allocator.Len()); i++ {
				block := h.allocator.Block(i)
				id, size := f.identify(block)
				batch.Add(uint64(block.Start), size, id)
			}
		})
	}
	var sweeps []*sweep
	for _, a := range h.loose {
		for offset := 0; offset < len(a.data); offset += bytesPerJob {
			s := &sweep{area: area{a.start.Add(int64(offset)), a.data[offset:min(offset+bytesPerJob, len(a.data))], a.place}}
			sweeps, jobs = append(sweeps, s), append(jobs, func(f *finder) { f.sweep(s, s.start) })
		}
	}
	if err := h.run(jobs); err != nil {
		return nil, err
	}

	// A sweep that began inside a large object may have taken its contents for objects.
	slices.SortFunc(sweeps, func(a, b *sweep) int { return cmp.Compare(a.start, b.start) })
	err := memory.Guard(func() error {
		f := h.newFinder()
		var covered memory.Address
		for _, s := range sweeps {
			if s.first != 0 && s.first < covered {
				f.sweep(s, covered)
			}
			batches, covered = append(batches, &s.batch), max(covered, s.covered)
		}
		return nil
	})
	return batches, err
}

func (h *Heap) newFinder() *finder {
	return &finder{Heap: h, near: cursor{source: h.process}, far: cursor{source: h.process}, types: typeCache{heap: h}}
}

func (h *Heap) run(jobs []func(*finder)) error {
	var workers errgroup.Group
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() error {
			return memory.Guard(func() error {
				f := h.newFinder()
				for i := int(next.Add(1) - 1); i < len(jobs); i = int(next.Add(1) - 1) {
					jobs[i](f)
				}
				return nil
			})
		})
	}
	return workers.Wait()
}

// identify returns the type and the size of what a block holds.
func (f *finder) identify(block malloc.Block) (graph.TypeID, uint64) {
	if block.Size < live.HeaderSize {
		return otherBlock, block.Size
	}
	header := f.near.bytes(block.Start, live.HeaderSize)
	if header == nil {
		f.unreadable(block.Start)
		return otherBlock, block.Size
	}
	first := wordAt(header, 0)
	if c := f.types.class(first); c != nil && c.size <= block.Size {
		switch f.stateOf(block.Start, wordAt(header, word)) {
		case mortal, immortal:
			return c.id, c.sizeAt(block.Start, block.Size)
		case dead:
			return deadObject, block.Size
		}
	}
	switch {
	case !isAddress(first):
	case f.isSideTable(block, memory.Address(first)):
		return sideTable, live.SideTableSize
	case f.isSlab(block, memory.Address(first)):
		return taskFrames, block.Size
	}
	return otherBlock, block.Size
}

// A state is what the second word of a header says.
type state uint8

const (
	noObject state = iota
	mortal
	immortal
	dead // being destroyed, freed, or kept by unowned references alone
)

// Bits of the counts, as in SwiftShims' RefCount.h. Package live reads the rare forms.
const (
	// Swift 5.3 and later set this in every object. It tells an object from a class's
	// metadata, whose superclass is followed by flags that would pass for counts.
	isPureSwift = 1 << 0
	unownedBits = 1<<32 - 2
	isDeiniting = 1 << 32
	isSlow      = 1 << 63
)

func mayBeCounts(bits uint64) bool { return bits&(isPureSwift|isSlow) != 0 }

func (f *finder) stateOf(object memory.Address, bits uint64) state {
	if bits&(isPureSwift|isDeiniting|isSlow) == isPureSwift && bits&unownedBits != 0 {
		return mortal
	}
	if !mayBeCounts(bits) {
		return noObject
	}
	switch counts, err := f.runtime.Counts(object); {
	case err != nil:
		return noObject
	case counts.IsImmortal:
		return immortal
	case counts.IsDeiniting:
		return dead
	}
	return mortal
}

// isSideTable reports whether a block that starts with the address of an object holds its counts.
func (f *finder) isSideTable(block malloc.Block, object memory.Address) bool {
	if block.Size < live.SideTableSize || !isRounding(live.SideTableSize, block.Size) || f.far.word(object+word)&isSlow == 0 {
		return false
	}
	counts, err := f.runtime.Counts(object)
	return err == nil && counts.SideTable == block.Start
}

// A task keeps its frames in the slabs of a StackAllocator (runtime/StackAllocator.h).
const (
	slabCapacityOffset = 16
	slabUsedOffset     = 20
	slabHeaderSize     = 32
	leastSlabCapacity  = 900
)

// isSlab reports whether a block that starts with the address of a marker holds a task's frames.
func (f *finder) isSlab(block malloc.Block, marker memory.Address) bool {
	if block.Size < leastSlabCapacity {
		return false
	}
	header := f.near.bytes(block.Start, slabHeaderSize)
	if header == nil {
		return false
	}
	capacity, used := binary.LittleEndian.Uint32(header[slabCapacityOffset:]), binary.LittleEndian.Uint32(header[slabUsedOffset:])
	size := slabHeaderSize + uint64(capacity)
	m := f.runtime.ModuleAt(marker)
	return used <= capacity && size <= block.Size && isRounding(size, block.Size) && m != nil && m.HasSwift && f.far.word(marker) == 0
}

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
