package objects

import (
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/swift/live"
)

// The fields of __DataStorage, in Foundation's Data.swift.
const (
	dataBytesOffset       = live.HeaderSize
	dataLengthOffset      = dataBytesOffset + word
	dataCapacityOffset    = dataBytesOffset + 2*word
	dataDeallocatorOffset = dataBytesOffset + 4*word
)

func isDataStorage(t *live.Type) bool {
	return t.Kind == live.Class && t.Declaration.Name == "__DataStorage" && isLibrary(t.Declaration.Module())
}

// claimDataBytes tells the blocks that Data values own from those of C code. As a plain block, each would be alive for
// ever, and shared with every stale word that points into it.
func (h *Heap) claimDataBytes() {
	near := &cursor{source: h.process}
	for o := range h.members(func(c *class) bool { return c.isData }) {
		if block := h.ownedByData(near, o); block != graph.None && h.objects.TypeID(block) == otherBlock {
			h.objects.Retype(block, dataBytes)
		}
	}
}

// ownedByData returns the block that a Data's storage will free, or None. One with a deallocator only borrows its bytes.
func (h *Heap) ownedByData(near *cursor, storage graph.Object) graph.Object {
	addr := h.address(storage)
	block := h.objects.At(near.word(addr + dataBytesOffset))
	if block == graph.None || near.word(addr+dataDeallocatorOffset) != 0 || near.word(addr+dataCapacityOffset) > h.objects.Size(block) {
		return graph.None
	}
	return block
}
