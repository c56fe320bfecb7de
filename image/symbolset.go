package image

import (
	"hash/maphash"
	"math/bits"

	"github.com/bonnet/bonnet/memory"
)

// A symbolSet collects symbols, once for each name and address. It is a hash
// table of indexes, since a map would cost more than reading the symbols does.
type symbolSet struct {
	symbols []Symbol
	slots   []uint32 // One more than an index into symbols; 0 if free.
	seed    maphash.Seed
}

func newSymbolSet(capacity int) *symbolSet {
	s := &symbolSet{symbols: make([]Symbol, 0, capacity), seed: maphash.MakeSeed()}
	s.rehash(capacity)
	return s
}

func (s *symbolSet) rehash(capacity int) {
	s.slots = make([]uint32, 2<<bits.Len(uint(capacity)))
	for i, symbol := range s.symbols {
		*s.slot(symbol) = uint32(i + 1)
	}
}

// slot returns the slot that holds symbol, or the free one where it belongs.
// Symbols come largely in order of address, so starting from the address keeps
// to the cache. The name is hashed only to step past a collision.
func (s *symbolSet) slot(symbol Symbol) *uint32 {
	mask := uint64(len(s.slots) - 1)
	for i, step := uint64(symbol.Address)/memory.WordSize, uint64(0); ; i += step {
		slot := &s.slots[i&mask]
		if *slot == 0 {
			return slot
		}
		if known := &s.symbols[*slot-1]; known.Address == symbol.Address && known.Name == symbol.Name {
			return slot
		}
		if step == 0 { // An odd step reaches every slot.
			step = maphash.String(s.seed, symbol.Name) ^ maphash.Comparable(s.seed, symbol.Address) | 1
		}
	}
}

// add merges symbol into the set. It returns the set's copy if that is new.
func (s *symbolSet) add(symbol Symbol) *Symbol {
	if 2*len(s.symbols) >= len(s.slots) {
		s.rehash(len(s.symbols))
	}
	slot := s.slot(symbol)
	if *slot != 0 {
		known := &s.symbols[*slot-1]
		known.Exported = known.Exported || symbol.Exported
		return nil
	}
	s.symbols = append(s.symbols, symbol)
	*slot = uint32(len(s.symbols))
	return &s.symbols[*slot-1]
}
