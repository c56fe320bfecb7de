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

// A patch is one relocation, in terms that serve both formats.
type patch struct {
	form
	offset uint64 // Of the field, in its section.
	symbol uint64 // An index, or absolute.
	addend int64
	minus  memory.Address // Is taken from the target.
}

// absolute is the symbol of a patch whose addend is all of its target.
const absolute = 1<<64 - 1

// A form is what a type of relocation does.
type form struct {
	field field
	flags formFlags
}

type formFlags uint8

const (
	fromHere formFlags = 1 << iota // The field holds a distance from its own address.
	viaGOT                         // The target is the symbol's slot.
)

// A patcher relocates one private copy of a section.
type patcher struct {
	*object
	data    []byte
	address memory.Address
	failed  int
}

// admit returns a table of relocations, unless the tables so far add up to more
// than the file, as they can only by overlapping.
func (p *patcher) admit(table []byte) []byte {
	if p.relocationBytes.Add(int64(len(table))) > int64(len(p.img.Data)) {
		p.img.problemf("its tables of relocations overlap, so some were not applied")
		return nil
	}
	return table
}

func (p *patcher) patch(r patch) {
	if r.field == fieldIgnored {
		return
	}
	place, at := clip(p.data, r.offset, r.field.size()), p.address+memory.Address(r.offset)
	if r.field == fieldUnknown || uint64(len(place)) < r.field.size() || r.symbol >= p.symbols && r.symbol != absolute {
		p.failed++
		return
	}
	target, exact := memory.Address(r.addend), true
	switch {
	case r.symbol == absolute:
	case r.flags&viaGOT != 0:
		target += p.slot(r.symbol)
	default:
		target, exact = p.resolve(r.symbol, r.addend)
	}
	if !exact && r.form == (form{field: field64}) && r.minus == 0 {
		p.farPointers.Store(at, memory.Pointer{Symbol: p.format.symbolName(r.symbol), Address: memory.Address(r.addend)})
	}
	switch {
	case r.field == fieldPage:
		target = target&^pageMask - at&^pageMask
	case r.flags&fromHere != 0:
		target -= at
	}
	if !r.field.store(place, int64(target-r.minus)) {
		p.failed++
	}
}

func (p *patcher) reportFailures(section string) {
	if p.failed > 0 {
		p.img.problemf("%d relocations of section %s are damaged or of an unknown type, and were not applied", p.failed, section)
	}
}

// checkCopies refuses an object whose sections would take far more memory to
// relocate than it has bytes, as they can by overlapping.
func (img *Image) checkCopies() error {
	room := 8*uint64(len(img.Data)) + 1<<20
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
