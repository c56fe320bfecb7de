package objects

import (
	"encoding/binary"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

var le = binary.LittleEndian

// A shape is all that the walk needs of closures whose table says everything. Nearly all are such, and with their
// shape at hand they are not decoded.
type shape struct {
	header     uint64
	first, end uint32 // Their pointers, in bytes.
	size       uint32 // 0 in an empty entry.
	id         graph.TypeID
}

const shapeBits = 12

// shapes caches them by info pointer.
type shapes [1 << shapeBits]shape

func (s *shapes) entry(header uint64) *shape {
	const golden = 0x9e3779b97f4a7c15
	return &s[header*golden>>(64-shapeBits)]
}

// at returns the shape and the bytes of a closure, or nil if it must be decoded.
func (s *shapes) at(block *megablock, addr memory.Address) (*shape, []byte) {
	if offset := uint64(addr - block.start); offset+wordSize <= uint64(len(block.data)) {
		data := block.data[offset:]
		header := le.Uint64(data)
		if e := s.entry(header); e.header == header && uint(e.size)-1 < uint(len(data)) {
			return e, data
		}
	}
	return nil, nil
}

func (s *shapes) learn(c closure.Closure, id graph.TypeID) {
	if size := c.Size(); isPlain(c.Info) && size <= closure.BlockSize {
		first, count := c.Fields()
		*s.entry(c.Word(0)) = shape{c.Word(0), uint32(first * wordSize), uint32((first + count) * wordSize), uint32(size), id}
	}
}
