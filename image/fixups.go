package image

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// Pointer implements [memory.Reader]. A pointer that is bound to a symbol which
// the image itself provides has that symbol's address.
func (img *Image) Pointer(addr memory.Address) (memory.Pointer, error) {
	stored, err := memory.Uint64(img, addr)
	if err != nil {
		return memory.Pointer{}, err
	}
	return img.fixups().apply(addr, stored)
}

func (img *Image) readFixups() fixups {
	if img.object != nil {
		return img.object
	}
	return img.tables.readFixups()
}

// fixups are the changes that the loader makes to pointers.
type fixups interface {
	// apply returns what becomes of the word stored at addr.
	apply(addr memory.Address, stored uint64) (memory.Pointer, error)
}

// A fixupTable lists fixups by address. Those that merely slide the stored word
// (Mach-O rebases, ELF's RELR) are left out, as an image is read unslid.
type fixupTable struct {
	// Linkers write most fixups in order, so only the stragglers are sorted.
	ordered, stragglers []fixup
	imports             []string
}

type fixup struct {
	at     memory.Address
	value  memory.Address // The target, or the offset from an import.
	symbol int32          // One more than an index into imports, or one of the below.
}

const (
	noSymbol      = 0
	runTimeChoice = -1 // The loader calls a function to get the pointer.
)

// addImport returns the number by which fixups refer to an imported symbol.
func (t *fixupTable) addImport(name string) int32 {
	t.imports = append(t.imports, name)
	return int32(len(t.imports))
}

// add records f, in place of any earlier fixup at its address.
func (t *fixupTable) add(f fixup) {
	if n := len(t.ordered); n == 0 || t.ordered[n-1].at < f.at {
		t.ordered = append(t.ordered, f)
	} else {
		t.stragglers = append(t.stragglers, f)
	}
}

func (t *fixupTable) len() int { return len(t.ordered) + len(t.stragglers) }

// finish readies the table for use.
func (t *fixupTable) finish() *fixupTable {
	slices.SortStableFunc(t.stragglers, func(a, b fixup) int { return cmp.Compare(a.at, b.at) })
	return t
}

func (t *fixupTable) apply(addr memory.Address, stored uint64) (memory.Pointer, error) {
	f := lastFixupAt(t.stragglers, addr)
	if f == nil {
		f = lastFixupAt(t.ordered, addr)
	}
	switch {
	case f == nil:
		return memory.Pointer{Address: memory.Address(stored)}, nil
	case f.symbol == noSymbol:
		return memory.Pointer{Address: f.value}, nil
	case f.symbol == runTimeChoice:
		return memory.Pointer{}, fmt.Errorf("the pointer at %s is chosen at run time, by the function at %s", addr, f.value)
	}
	return memory.Pointer{Address: f.value, Symbol: t.imports[f.symbol-1]}, nil
}

func lastFixupAt(sorted []fixup, addr memory.Address) *fixup {
	after := sort.Search(len(sorted), func(i int) bool { return sorted[i].at > addr })
	if after == 0 || sorted[after-1].at != addr {
		return nil
	}
	return &sorted[after-1]
}
