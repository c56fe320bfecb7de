package objects

import (
	"errors"
	"iter"
	"math/bits"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
)

const (
	wordSize       = memory.WordSize
	megablockWords = closure.MegablockSize / wordSize
	// reservedSize is the address space that the runtime sets aside for its heap, unless +RTS -xr says otherwise.
	reservedSize = 1 << 40
)

// megablockGroups yields the start and size of each megablock that has descriptors, with those that a large object
// in it runs on into. It reads only what the runtime has committed of its reservation.
func megablockGroups(rt *closure.Runtime) iter.Seq2[memory.Address, uint64] {
	return func(yield func(memory.Address, uint64) bool) {
		var first, at memory.Address
		for _, m := range rt.Process.Mappings {
			if !m.Write || m.IsFile() || m.Shared || first == 0 && m.Start%closure.MegablockSize != 0 {
				continue
			}
			for at = max(at, m.Start.Align(closure.MegablockSize)); at < m.End; {
				if first != 0 && at-first >= reservedSize || first == 0 && at-m.Start >= reservedSize {
					return
				}
				size := uint64(closure.MegablockSize)
				if b, ok := rt.Block(at + closure.FirstBlock); ok {
					if first == 0 {
						first = at
					}
					// A free group may have been given back and reused in part, so its size is not believed.
					if !b.Unused && b.Size < reservedSize {
						size = uint64(memory.Address(closure.FirstBlock + b.Size).Align(closure.MegablockSize))
					}
					if !yield(at, size) {
						return
					}
				} else if first == 0 {
					break
				}
				at += memory.Address(size)
			}
		}
	}
}

// blocksOf yields the block groups of a megablock.
func blocksOf(rt *closure.Runtime, start memory.Address) iter.Seq[closure.Block] {
	return func(yield func(closure.Block) bool) {
		for at := start + closure.FirstBlock; at-start < closure.MegablockSize; {
			b, ok := rt.Block(at)
			if !ok || b.Start != at || b.Size == 0 || !yield(b) {
				return
			}
			at += memory.Address(b.Size)
		}
	}
}

// A space is the heap's megablocks, indexed by address.
type space struct {
	base       memory.Address
	megablocks []*megablock // nil where no closure can start.

	hasCompact, hasNonMoving bool
}

type megablock struct {
	start memory.Address
	end   memory.Address // Of its group.
	data  []byte         // As much of it as lies in one piece.
	marks [megablockWords / 64]uint64
	inUse [closure.MegablockSize / closure.BlockSize]bool
}

var errNoHeap = errors.New("its GHC runtime has no heap; it may be starting or ending")

func survey(rt *closure.Runtime) (*space, error) {
	s := &space{}
	for start, size := range megablockGroups(rt) {
		if s.megablocks == nil {
			s.base = start
		}
		m := &megablock{start: start, end: start + memory.Address(size)}
		m.data, _ = rt.Process.View(start) // Closures that lie past it are read one by one.
		s.megablocks = append(s.megablocks, make([]*megablock, int((start-s.base)/closure.MegablockSize)-len(s.megablocks))...)
		s.megablocks = append(s.megablocks, m)
		for b := range blocksOf(rt, start) {
			offset := uint64(b.Start - start)
			if b.Unused {
				continue
			}
			s.hasCompact, s.hasNonMoving = s.hasCompact || b.Compact, s.hasNonMoving || b.NonMoving
			for at := offset; at < min(offset+b.Size, closure.MegablockSize); at += closure.BlockSize {
				m.inUse[at/closure.BlockSize] = true
			}
		}
	}
	if s.megablocks == nil {
		return nil, errNoHeap
	}
	return s, nil
}

// megablockAt returns nil for an address outside the heap.
func (s *space) megablockAt(addr memory.Address) *megablock {
	if i := uint64(addr-s.base) / closure.MegablockSize; i < uint64(len(s.megablocks)) {
		return s.megablocks[i]
	}
	return nil
}

func (m *megablock) bit(addr memory.Address) (word *uint64, mask uint64) {
	i := addr % closure.MegablockSize / wordSize
	return &m.marks[i/64], 1 << (i % 64)
}

func (m *megablock) marked(addr memory.Address) bool {
	word, mask := m.bit(addr)
	return *word&mask != 0
}

func (m *megablock) holds(addr memory.Address) bool {
	return m.inUse[addr%closure.MegablockSize/closure.BlockSize]
}

// closureAt spares the search for the bytes at an untagged address.
func (m *megablock) closureAt(rt *closure.Runtime, addr memory.Address) (closure.Closure, error) {
	if offset := uint64(addr - m.start); offset < uint64(len(m.data)) {
		return rt.Decode(addr, m.data[offset:])
	}
	return rt.At(addr)
}

func (m *megablock) eachMarked(yield func(memory.Address) bool) {
	for i, word := range &m.marks {
		for ; word != 0; word &= word - 1 {
			if !yield(m.start + memory.Address((i*64+bits.TrailingZeros64(word))*wordSize)) {
				return
			}
		}
	}
}
