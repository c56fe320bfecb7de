package closure

import (
	"iter"

	"github.com/bonnet/bonnet/memory"
)

// The heap is made of megablocks. Each opens with a descriptor for each of its blocks.
const (
	BlockSize     = 4 << 10
	MegablockSize = 1 << 20
	// FirstBlock is the offset in a megablock of the first block that is not descriptors.
	FirstBlock = MegablockSize / BlockSize * descriptorSize

	blockWords = BlockSize / wordSize
)

// Offsets in bdescr, from Block.h.
const (
	descriptorStart      = 0
	descriptorFree       = 8
	descriptorLink       = 16
	descriptorGeneration = 32
	descriptorNumber     = 40
	descriptorFlags      = 46
	descriptorBlocks     = 48
	descriptorSize       = 64
)

// The flags of a block.
const (
	flagLarge     = 2
	flagPinned    = 4
	flagCompact   = 512
	flagNonMoving = 1024
)

// A Block is a group of adjacent blocks, which the runtime allocates as one.
type Block struct {
	Start      memory.Address
	Size       uint64
	Generation int
	Owner      memory.Address // The runtime's record of its generation.

	Unused    bool // It is on a free list, and the rest is out of date.
	Large     bool // It is never copied: it holds one large object, or pinned ones.
	Pinned    bool
	Compact   bool // It is part of a compact region.
	NonMoving bool // It belongs to the non-moving collector.
}

func descriptorOf(addr memory.Address) memory.Address {
	return addr&^(MegablockSize-1) + addr%MegablockSize/BlockSize*descriptorSize
}

// Block returns the group that holds the start of a closure. It reports false outside the heap, as for a static one.
func (r *Runtime) Block(addr memory.Address) (Block, bool) {
	if addr%MegablockSize < FirstBlock {
		return Block{}, false
	}
	d, err := memory.Bytes(r.Process, descriptorOf(addr), descriptorSize)
	if err != nil || memory.Address(le.Uint64(d[descriptorStart:])) != addr&^(BlockSize-1) {
		return Block{}, false
	}
	if le.Uint32(d[descriptorBlocks:]) == 0 { // Not the first of its group, to which it may link.
		head, err := memory.Bytes(r.Process, memory.Address(le.Uint64(d[descriptorLink:])), descriptorSize)
		if err == nil {
			if b := decodeBlock(head); uint64(addr-b.Start) < b.Size {
				return b, true
			}
		}
	}
	return decodeBlock(d), true
}

// Chain yields the groups in the list that starts at a descriptor. A damaged list may have no end.
func (r *Runtime) Chain(descriptor memory.Address) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for {
			d, err := memory.Bytes(r.Process, descriptor, descriptorSize)
			if err != nil {
				return
			}
			if b := decodeBlock(d); descriptorOf(b.Start) != descriptor || !yield(b) {
				return
			}
			descriptor = memory.Address(le.Uint64(d[descriptorLink:]))
		}
	}
}

func decodeBlock(d []byte) Block {
	const freedMark = ^uint64(0) // in place of the first unused byte
	flags := le.Uint16(d[descriptorFlags:])
	return Block{
		Start: memory.Address(le.Uint64(d[descriptorStart:])), Size: uint64(le.Uint32(d[descriptorBlocks:])) * BlockSize,
		Unused:     le.Uint64(d[descriptorFree:]) == freedMark,
		Generation: int(le.Uint16(d[descriptorNumber:])), Owner: memory.Address(le.Uint64(d[descriptorGeneration:])),
		Large: flags&flagLarge != 0, Pinned: flags&flagPinned != 0,
		Compact: flags&flagCompact != 0, NonMoving: flags&flagNonMoving != 0,
	}
}
