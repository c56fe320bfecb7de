package image

import (
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
)

// An object file is read as if it had been linked on its own:
//
//	objectBase  its sections, relocated in private copies when first read
//	            a global offset table (GOT), with a slot for each symbol
//	            an unmapped range, with an address for each undefined symbol
//
// Slots and addresses go by a symbol's index, so nothing is read to place them.
const (
	// objectBase keeps the first function from looking like a null pointer.
	objectBase memory.Address = 0x10000

	// Undefined symbols lie apart, so that an address near one still names it,
	// but all within reach of an arm64 branch.
	importsSize                      = 64 << 20
	minImportStride, maxImportStride = 16, 4096
)

// An objectFormat reads the parts of an object file that depend on its format.
type objectFormat interface {
	// definition returns the address of the symbol at an index, if it has one.
	definition(symbol uint64) (addr memory.Address, defined bool)
	symbolName(symbol uint64) string
}

// An object is what linking adds to an object file.
type object struct {
	img     *Image
	format  objectFormat
	symbols uint64
	got     memory.Address
	imports memory.Address
	stride  uint64

	relocationBytes atomic.Int64 // Of the tables that have been applied.

	// farPointers holds, by address, each pointer that leads too far from an
	// undefined symbol for its value to name that symbol.
	farPointers sync.Map
}

// link adds a GOT and the undefined symbols' addresses after the sections.
func (img *Image) link(format objectFormat, symbols int, got *Section) {
	end := objectBase
	for _, s := range img.Sections {
		if s.Loaded {
			end = max(end, s.Address+memory.Address(s.Size))
		}
	}
	o := &object{img: img, format: format, symbols: uint64(symbols), got: end.Align(memory.WordSize)}
	o.stride = min(max(uint64(importsSize)>>bits.Len64(o.symbols), minImportStride), maxImportStride)
	got.Address, got.Size, got.Loaded = o.got, o.symbols*memory.WordSize, true
	got.relocated = sync.OnceValue(o.fillGOT)
	o.imports = (o.got + memory.Address(got.Size+o.stride)).Align(o.stride)
	img.Base, img.object, img.Sections = objectBase, o, append(img.Sections, got)
}

func (o *object) fillGOT() []byte {
	slots := make([]byte, 0, o.symbols*memory.WordSize)
	for symbol := range o.symbols {
		addr, _ := o.resolve(symbol, 0)
		slots = le.AppendUint64(slots, uint64(addr))
	}
	return slots
}

func (o *object) slot(symbol uint64) memory.Address {
	return o.got + memory.Address(symbol*memory.WordSize)
}

// resolve returns the address of a symbol plus an addend. If that would seem to
// be another undefined symbol's, it returns one that names none, and false.
func (o *object) resolve(symbol uint64, addend int64) (addr memory.Address, exact bool) {
	if addr, defined := o.format.definition(symbol); defined {
		return addr.Add(addend), true
	}
	if uint64(addend)+o.stride/2 >= o.stride {
		return o.imports + memory.Address(o.symbols*o.stride), false
	}
	return o.imports.Add(addend) + memory.Address(symbol*o.stride), true
}

// ImportAt returns the undefined symbol that an address stands for, and the
// offset from it. Only an object file has such addresses: they are where its
// calls and relative pointers to other files lead.
func (img *Image) ImportAt(addr memory.Address) (memory.Pointer, bool) {
	o := img.object
	if o == nil {
		return memory.Pointer{}, false
	}
	symbol := (uint64(addr-o.imports) + o.stride/2) / o.stride
	if symbol >= o.symbols {
		return memory.Pointer{}, false
	}
	if _, defined := o.format.definition(symbol); defined {
		return memory.Pointer{}, false
	}
	p := memory.Pointer{Symbol: o.format.symbolName(symbol), Address: addr - o.imports - memory.Address(symbol*o.stride)}
	return p, p.IsImport()
}

// apply implements fixups. The stored word has already been relocated.
func (o *object) apply(addr memory.Address, stored uint64) (memory.Pointer, error) {
	target := memory.Address(stored)
	if target < o.got {
		return memory.Pointer{Address: target}, nil
	}
	if p, ok := o.img.ImportAt(target); ok {
		return p, nil
	}
	if p, ok := o.farPointers.Load(addr); ok {
		return p.(memory.Pointer), nil
	}
	return memory.Pointer{Address: target}, nil
}

// checkCopies refuses an object whose sections would take far more memory to
// relocate than it has bytes, as they can by overlapping.
func (img *Image) checkCopies() error {
	const maxGrowth, freeGrowth = 8, 1 << 20
	room := maxGrowth*uint64(len(img.Data)) + freeGrowth
	for _, s := range img.Sections {
		size := s.FileSize
		if img.Format == MachO { // It is not padded, so it costs only what the file holds.
			size = uint64(len(clip(img.Data, s.Offset, size)))
		}
		if size > room {
			return fmt.Errorf("its sections, up to %s, are much larger than the file", s.Name)
		}
		room -= size
	}
	return nil
}
