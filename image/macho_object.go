package image

import (
	"bytes"
	"debug/macho"
	"sync"

	"github.com/bonnet/bonnet/memory"
)

// A machOObject is a Mach-O object file. Its sections have addresses from 0,
// which all move up by objectBase.
type machOObject struct {
	*machOFile
	entries, names []byte
}

// machORelocations says where a section's relocations are.
type machORelocations struct{ offset, count uint64 }

func (f *machOFile) linkObject() error {
	o := &machOObject{f, f.symbolTable(), f.stringTable()}
	f.Segments = nil // Its one segment is only a wrapper.
	for i, s := range f.Sections {
		s.Address += objectBase
		if table := f.relocations[i]; s.FileSize > 0 {
			s.relocated = sync.OnceValue(func() []byte { return o.relocate(s, table) })
		}
	}
	f.link(o, len(o.entries)/nlistSize, &Section{Name: "__got", Segment: "__DATA_CONST"})
	return f.checkCopies()
}

func (o *machOObject) definition(symbol uint64) (memory.Address, bool) {
	entry := nlist(o.entries[symbol*nlistSize:])
	if entry.is(nlistInSection) {
		return entry.value() + objectBase, true
	}
	return entry.value(), entry.is(nlistAbsolute)
}

func (o *machOObject) symbolName(symbol uint64) string {
	name, _ := newStringTable(o.names).at(nlist(o.entries[symbol*nlistSize:]).name())
	return sourceName(name)
}

// A machORelocation is a relocation_info of <mach-o/reloc.h>.
type machORelocation uint64

const machORelocationSize = 8

func (r machORelocation) offset() uint64   { return bitField(uint64(r), 0, 32) }
func (r machORelocation) symbol() uint64   { return bitField(uint64(r), 32, 24) }
func (r machORelocation) isRelative() bool { return bitField(uint64(r), 56, 1) != 0 }
func (r machORelocation) size() uint64     { return 1 << bitField(uint64(r), 57, 2) }
func (r machORelocation) hasSymbol() bool  { return bitField(uint64(r), 59, 1) != 0 }
func (r machORelocation) kind() int        { return int(r >> 60) }

// word returns the field of a relocation that fills a whole word.
func (r machORelocation) word() field {
	switch r.size() {
	case 4:
		return field32
	case 8:
		return field64
	}
	return fieldUnknown
}

func (o *machOObject) relocate(s *Section, table machORelocations) []byte {
	data := o.part("section "+s.Name, s.Offset, s.FileSize)
	if table.count == 0 {
		return data
	}
	p := patcher{object: o.object, data: bytes.Clone(data), address: s.Address}
	// A subtractor or an addend is a record of its own, which modifies the next.
	var pending patch
	list := p.admit(o.part("a table of relocations", table.offset, table.count*machORelocationSize))
	for _, record := range records(list, machORelocationSize) {
		r := machORelocation(le.Uint64(record))
		switch {
		case o.Arch == ARM64 && r.kind() == int(macho.ARM64_RELOC_ADDEND):
			pending.addend = signExtend(r.symbol(), 24)
		case o.Arch == ARM64 && r.kind() == int(macho.ARM64_RELOC_SUBTRACTOR),
			o.Arch == AMD64 && r.kind() == int(macho.X86_64_RELOC_SUBTRACTOR):
			pending.minus = objectBase
			if r.hasSymbol() && r.symbol() < p.symbols {
				pending.minus, _ = p.resolve(r.symbol(), 0)
			}
		default:
			p.patch(o.translate(r, pending, data))
			pending = patch{}
		}
	}
	p.reportFailures(s.Name)
	return p.data
}

// translate completes a patch from a relocation and the section's original bytes.
func (o *machOObject) translate(r machORelocation, p patch, data []byte) patch {
	p.offset, p.symbol = r.offset(), r.symbol()
	c := cursor{rest: tail(data, p.offset)}
	stored := signExtend(c.uint(r.size()), 8*uint(r.size()))
	if o.Arch == AMD64 {
		p.form, p.addend = amd64MachOForm(r, stored)
	} else {
		p.form, p.addend = arm64MachOForm(r, stored, p.addend)
	}
	switch {
	case r.hasSymbol():
	case p.flags == 0 && p.field == r.word(): // The word holds an address from before the move.
		p.symbol, p.addend = absolute, p.addend+int64(objectBase)
	case p.form == form{field32, fromHere}: // Both ends moved alike.
		p.field = fieldIgnored
	default:
		p.field = fieldUnknown
	}
	return p
}

// amd64MachOForm follows <mach-o/x86_64/reloc.h>.
func amd64MachOForm(r machORelocation, stored int64) (_ form, addend int64) {
	const toFieldEnd = 4 // Distances count from there.
	switch macho.RelocTypeX86_64(r.kind()) {
	case macho.X86_64_RELOC_UNSIGNED:
		return form{field: r.word()}, stored
	case macho.X86_64_RELOC_BRANCH, macho.X86_64_RELOC_SIGNED,
		macho.X86_64_RELOC_SIGNED_1, macho.X86_64_RELOC_SIGNED_2, macho.X86_64_RELOC_SIGNED_4:
		return form{r.word(), fromHere}, stored - toFieldEnd
	case macho.X86_64_RELOC_GOT_LOAD, macho.X86_64_RELOC_GOT, macho.X86_64_RELOC_TLV:
		return form{r.word(), fromHere | viaGOT}, stored - toFieldEnd
	}
	return form{}, 0
}

const arm64AuthenticatedPointer macho.RelocTypeARM64 = 11

// arm64MachOForm follows <mach-o/arm64/reloc.h>. An instruction has no room for
// an addend, so it is given by the record before.
func arm64MachOForm(r machORelocation, stored, given int64) (_ form, addend int64) {
	switch macho.RelocTypeARM64(r.kind()) {
	case macho.ARM64_RELOC_UNSIGNED:
		return form{field: r.word()}, stored
	case arm64AuthenticatedPointer: // The upper half says how it is signed.
		return form{field: field64}, int64(int32(stored))
	case macho.ARM64_RELOC_BRANCH26:
		return form{fieldBranch26, fromHere}, given
	case macho.ARM64_RELOC_PAGE21:
		return form{field: fieldPage}, given
	case macho.ARM64_RELOC_PAGEOFF12:
		return form{field: fieldPageOffset}, given
	case macho.ARM64_RELOC_GOT_LOAD_PAGE21, macho.ARM64_RELOC_TLVP_LOAD_PAGE21:
		return form{fieldPage, viaGOT}, 0
	case macho.ARM64_RELOC_GOT_LOAD_PAGEOFF12, macho.ARM64_RELOC_TLVP_LOAD_PAGEOFF12:
		return form{fieldPageOffset, viaGOT}, 0
	case macho.ARM64_RELOC_POINTER_TO_GOT:
		if r.isRelative() {
			return form{r.word(), fromHere | viaGOT}, 0
		}
		return form{r.word(), viaGOT}, 0
	}
	return form{}, 0
}
