package image

import (
	"hash/maphash"
	"math/bits"

	"github.com/bonnet/bonnet/memory"
)

// A Symbol is a name that an image gives to one of its addresses.
type Symbol struct {
	Name     string // Borrowed; without Mach-O's leading underscore or an ELF version.
	Address  memory.Address
	Size     uint64 // 0 if it is not recorded, which in Mach-O it never is.
	Exported bool   // Other images can bind to it.
	Weak     bool   // Another image's definition may take its place.
	Code     bool   // It names instructions, not data.
	Resolver bool   // It is an IFUNC: its code returns the address of the function proper.
}

// An Import is a symbol that another image provides.
type Import struct {
	Name    string // Borrowed, and spelt as a [Symbol]'s.
	Library string // The name of a [Dependency]; empty if any may provide it.
	Weak    bool   // The image runs without it.
}

// A Function is a range of code that the image marks as one function.
type Function struct {
	Address memory.Address
	Size    uint64 // In Mach-O, this includes the padding that follows it.
}

// End returns the address that follows the function.
func (f Function) End() memory.Address { return f.Address + memory.Address(f.Size) }

// Symbols returns the defined symbols of the symbol tables and the exports trie,
// then those of the debug file, once each and in the file's order. Debugging entries are left out, and so are
// symbols whose value is not an address. The slice is shared: do not change it.
//
// Here and in the other tables, damage goes to [Image.Problems], and the only
// error is [memory.ErrFault].
func (img *Image) Symbols() ([]Symbol, error) { return img.symbols() }

// Imports returns the undefined symbols. The slice is shared.
func (img *Image) Imports() ([]Import, error) { return img.imports() }

// Functions returns the bounds of functions by address, from LC_FUNCTION_STARTS
// or .eh_frame, both of which survive stripping. The slice is shared.
func (img *Image) Functions() ([]Function, error) { return img.bounds() }

// Stripped reports whether the image has lost the symbols that it does not
// export, and has no debug file that gives them back.
func (img *Image) Stripped() bool {
	return img.tables.stripped() && (img.debug == nil || img.debug.Stripped())
}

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

// reportUnnamed records that count entries of a table were lost with their names.
func (img *Image) reportUnnamed(table string, count int) {
	if count > 0 {
		img.problemf("%d entries of %s have names that cannot be read", count, table)
	}
}
