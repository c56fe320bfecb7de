package objects

import (
	"encoding/binary"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
)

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
