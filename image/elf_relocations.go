package image

import (
	"debug/elf"

	"github.com/bonnet/bonnet/memory"
)

// A relocation is an Elf64_Rela.
type relocation struct{ offset, info, addend uint64 }

const (
	relaSize = 24
	relSize  = 16 // Without the addend, which is then the stored word.
)

func readRelocation(record []byte) relocation {
	return relocation{le.Uint64(record), le.Uint64(record[8:]), le.Uint64(record[16:])}
}

func (r relocation) symbol() uint64 { return uint64(elf.R_SYM64(r.info)) }

// An effect is what a type of relocation does to a pointer.
type effect int

const (
	effectNone     effect = iota // Thread-local storage, copies and the like.
	effectRelative               // The addend is the target.
	effectSymbol                 // The target is a symbol plus the addend.
	effectSlot                   // The same, but the stored word is never an addend.
	effectResolver               // The addend is a function that returns the target.
)

func relocationEffect(arch Arch, r relocation) effect {
	kind := elf.R_TYPE64(r.info)
	if arch == AMD64 {
		switch elf.R_X86_64(kind) {
		case elf.R_X86_64_RELATIVE:
			return effectRelative
		case elf.R_X86_64_64:
			return effectSymbol
		case elf.R_X86_64_GLOB_DAT, elf.R_X86_64_JMP_SLOT:
			return effectSlot
		case elf.R_X86_64_IRELATIVE:
			return effectResolver
		}
		return effectNone
	}
	switch elf.R_AARCH64(kind) {
	case elf.R_AARCH64_RELATIVE:
		return effectRelative
	case elf.R_AARCH64_ABS64:
		return effectSymbol
	case elf.R_AARCH64_GLOB_DAT, elf.R_AARCH64_JUMP_SLOT:
		return effectSlot
	case elf.R_AARCH64_IRELATIVE:
		return effectResolver
	}
	return effectNone
}

func (f *elfFile) readFixups() fixups {
	symbols := f.dynamicSymbols()
	table := &fixupTable{ordered: make([]fixup, 0, len(f.relocationTable(elf.DT_RELA, elf.DT_RELASZ))/relaSize)}
	binder := elfBinder{symbols, table, make([]int32, len(symbols.entries)/elf.Sym64Size)}
	lost := 0
	f.eachRelocation(func(r relocation) {
		fix := fixup{at: memory.Address(r.offset), value: memory.Address(r.addend)}
		switch relocationEffect(f.Arch, r) {
		case effectNone:
			return
		case effectRelative:
		case effectResolver:
			fix.symbol = runTimeChoice
		case effectSymbol, effectSlot:
			if !binder.bind(&fix, r.symbol()) {
				lost++
				return
			}
		}
		table.add(fix)
	})
	if lost > 0 {
		f.problemf("%d relocations name symbols that cannot be read", lost)
	}
	return table.finish()
}

// An elfBinder points fixups at dynamic symbols.
type elfBinder struct {
	symbols elfSymbolTable
	table   *fixupTable
	imports []int32 // The table's number for each symbol, once it has one.
}

// bind adds the symbol with an index to fix, and reports whether it could be read.
func (b *elfBinder) bind(fix *fixup, index uint64) bool {
	if index >= uint64(len(b.imports)) {
		return false
	}
	entry := elfSymbol(b.symbols.entries[index*elf.Sym64Size:])
	if entry.section() != elf.SHN_UNDEF || index == 0 {
		fix.value += entry.value()
		if entry.kind() == elf.STT_GNU_IFUNC {
			fix.symbol = runTimeChoice
		}
		return true
	}
	if b.imports[index] == noSymbol {
		name, ok := b.symbols.names.at(entry.name())
		if !ok || name == "" {
			return false
		}
		b.imports[index] = b.table.addImport(name)
	}
	fix.symbol = b.imports[index]
	return true
}

func (f *elfFile) relocationTable(address, size elf.DynTag) []byte {
	return f.dynamicTable("the table of relocations at "+address.String(), address, f.dynamic[size])
}

// eachRelocation visits the dynamic relocations, apart from those of DT_RELR.
func (f *elfFile) eachRelocation(visit func(relocation)) {
	explicit := func(table []byte) {
		for _, r := range records(table, relaSize) {
			visit(readRelocation(r))
		}
	}
	implicit := func(table []byte) {
		for _, record := range records(table, relSize) {
			r := relocation{offset: le.Uint64(record), info: le.Uint64(record[8:])}
			if relocationEffect(f.Arch, r) != effectSlot {
				r.addend, _ = memory.Uint64(f, memory.Address(r.offset)) // If unmapped, it is never asked for.
			}
			visit(r)
		}
	}
	explicit(f.relocationTable(elf.DT_RELA, elf.DT_RELASZ))
	implicit(f.relocationTable(elf.DT_REL, elf.DT_RELSZ))
	if packed := f.relocationTable(tagAndroidRela, tagAndroidRelaSize); len(packed) > 0 {
		if err := unpackRelocations(packed, uint64(len(f.Data))/memory.WordSize, visit); err != nil {
			f.problemf("the packed relocations are damaged: %w", err)
		}
	}
	if slots := f.relocationTable(elf.DT_JMPREL, elf.DT_PLTRELSZ); elf.DynTag(f.dynamic[elf.DT_PLTREL]) == elf.DT_REL {
		implicit(slots)
	} else {
		explicit(slots)
	}
}
