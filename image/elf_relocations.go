package image

import (
	"debug/elf"
	"errors"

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
	imports := make([]int32, len(symbols.entries)/elf.Sym64Size) // By symbol index.
	table := &fixupTable{ordered: make([]fixup, 0, len(f.relocationTable(elf.DT_RELA, elf.DT_RELASZ))/relaSize)}
	lost := 0
	f.eachRelocation(func(r relocation) {
		fix := fixup{at: memory.Address(r.offset), value: memory.Address(r.addend)}
		switch index := r.symbol(); relocationEffect(f.Arch, r) {
		case effectNone:
			return
		case effectRelative:
		case effectResolver:
			fix.symbol = runTimeChoice
		case effectSymbol, effectSlot:
			if index >= uint64(len(imports)) {
				lost++
				return
			}
			entry := elfSymbol(symbols.entries[index*elf.Sym64Size:])
			if entry.section() != elf.SHN_UNDEF || index == 0 {
				fix.value += entry.value()
				if entry.kind() == elf.STT_GNU_IFUNC {
					fix.symbol = runTimeChoice
				}
				break
			}
			if imports[index] == noSymbol {
				name, ok := symbols.names.at(entry.name())
				if !ok || name == "" {
					lost++
					return
				}
				imports[index] = table.addImport(name)
			}
			fix.symbol = imports[index]
		}
		table.add(fix)
	})
	if lost > 0 {
		f.problemf("%d relocations name symbols that cannot be read", lost)
	}
	return table.finish()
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

// Android's packed relocations ("APS2"), as Bionic's linker defines them: groups
// of signed LEB128 numbers, in which a field is given once if all members share it.
const (
	tagAndroidRela     elf.DynTag = 0x60000011
	tagAndroidRelaSize elf.DynTag = 0x60000012

	packedMagic = "APS2"

	groupSharesInfo   = 1
	groupSharesStep   = 2
	groupSharesAddend = 4
	groupHasAddends   = 8
)

func unpackRelocations(packed []byte, limit uint64, visit func(relocation)) error {
	c := cursor{rest: packed}
	next := func() uint64 { return uint64(c.sleb()) }
	if string(c.take(uint64(len(packedMagic)))) != packedMagic {
		return errors.New("their format is unknown")
	}
	remaining := next()
	if remaining > limit {
		return errors.New("there are more than the file has room for")
	}
	for r := (relocation{offset: next()}); remaining > 0; {
		size, flags := next(), next()
		if c.failed || size == 0 || size > remaining {
			return errors.New("a group has an impossible size")
		}
		remaining -= size
		var step uint64
		// readFields reads the fields that are shared, or those that are not.
		readFields := func(present uint64) {
			if present&groupSharesStep != 0 {
				step = next()
			}
			if present&groupSharesInfo != 0 {
				r.info = next()
			}
			if flags&groupHasAddends == 0 {
				r.addend = 0
			} else if present&groupSharesAddend != 0 {
				r.addend += next()
			}
		}
		readFields(flags)
		for range size {
			if readFields(^flags); c.failed {
				return errors.New("they are cut short")
			}
			r.offset += step
			visit(r)
		}
	}
	return nil
}
