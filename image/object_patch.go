package image

import "github.com/bonnet/bonnet/memory"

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
