package image

import (
	"cmp"
	"debug/elf"
	"debug/macho"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// The names of those parts, other than sections, that callers single out.
const (
	PartPadding     = "padding"
	PartSymbolTable = "symbol table"
	PartStringTable = "string table"
	PartSignature   = "code signature"
)

// Parts divides [Image.Data] among its headers, sections, linker tables and the
// padding between them, in the file's order. Their FileSizes add up to its length,
// even if it is damaged. Only a section is Loaded, and has an address.
func (img *Image) Parts() []Section { return tile(img.tables.parts(), uint64(len(img.Data))) }

// FatParts returns the rest of a fat file: its header, its padding and its other slices.
func (img *Image) FatParts() []Section {
	if img.Slices == nil {
		return nil
	}
	held, _ := readFatSlices(img.whole) // Opening has checked it.
	entrySize := binary.Size(macho.FatArchHeader{})
	if string(img.whole[:len(fatMagic64)]) == fatMagic64 {
		entrySize = binary.Size(fatSlice{})
	}
	rest := uint64(len(img.whole) - len(img.Data))
	var parts []Section
	add := func(name string, size uint64) {
		size = min(size, rest)
		parts, rest = append(parts, Section{Name: name, FileSize: size}), rest-size
	}
	add("fat header", uint64(fatHeaderSize+len(held)*entrySize))
	for i, s := range held {
		if data := clip(img.whole, s.Offset, s.Size); len(data) > 0 && &data[0] != &img.Data[0] {
			add(img.Slices[i]+" slice", uint64(len(data)))
		}
	}
	add(PartPadding, rest)
	return parts
}

// tile cuts parts to fit a file of the given size without overlap, and fills the gaps.
func tile(parts []Section, size uint64) (tiled []Section) {
	slices.SortStableFunc(parts, func(a, b Section) int { return cmp.Compare(a.Offset, b.Offset) })
	var at uint64
	padTo := func(offset uint64) {
		if offset > at {
			tiled, at = append(tiled, Section{Name: PartPadding, Offset: at, FileSize: offset - at}), offset
		}
	}
	for _, p := range parts {
		if p.FileSize > 0 {
			padTo(min(p.Offset, size))
			taken := min(at-min(p.Offset, at), p.FileSize)
			p.Address, p.Size = p.Address.Add(int64(taken)), p.Size-min(taken, p.Size)
			p.Offset, p.FileSize = at, min(p.FileSize-taken, size-at)
			at += p.FileSize
		}
		p.Size, p.relocated = min(p.Size, math.MaxUint64-uint64(p.Address)), nil
		if p.FileSize > 0 || p.Loaded && p.Size > 0 {
			tiled = append(tiled, p)
		}
	}
	padTo(size)
	return tiled
}

func (f *elfFile) parts() []Section {
	parts := f.headerParts()
	for _, s := range f.Sections {
		parts = append(parts, *s)
	}
	if len(f.Sections) == 0 {
		for i, s := range f.Segments {
			parts = append(parts, Section{
				Name: fmt.Sprint("segment ", i), Address: s.Address, Size: s.Size,
				Offset: s.Offset, FileSize: s.FileSize, Loaded: true, Code: s.Executable,
			})
		}
	}
	return parts
}

func (f *elfFile) headerParts() []Section {
	header, _ := decode[elf.Header64](f.Data) // Opening has checked it.
	return []Section{
		{Name: "ELF header", FileSize: uint64(binary.Size(header))},
		{Name: "program headers", Offset: header.Phoff, FileSize: uint64(header.Phnum) * uint64(header.Phentsize)},
		{Name: "section headers", Offset: header.Shoff, FileSize: uint64(len(f.headers)) * uint64(header.Shentsize)},
	}
}

// parts gives each of the file's own sections the name and place that joining gave it.
func (o *elfObject) parts() []Section {
	parts := o.headerParts()
	for i := 1; i < len(o.headers); i++ {
		part := *elfSection("", o.headers[i])
		if piece := o.pieces[i]; piece.section != nil {
			part.Name, part.Address = piece.section.Name, piece.section.Address.Add(int64(piece.offset))
		} else {
			part.Name, part.Loaded = elfTableName(elf.SectionType(o.headers[i].Type)), false
		}
		parts = append(parts, part)
	}
	return parts
}

func elfTableName(kind elf.SectionType) string {
	switch kind {
	case elf.SHT_RELA, elf.SHT_REL:
		return "relocations"
	case elf.SHT_SYMTAB:
		return ".symtab"
	case elf.SHT_STRTAB:
		return ".strtab"
	case elf.SHT_GROUP:
		return ".group"
	}
	return "other sections"
}

func (f *machOFile) parts() []Section {
	header := Section{Name: "Mach-O header and load commands", FileSize: machOHeaderSize}
	var parts []Section
	add := func(name string, offset uint32, size uint64) {
		part := Section{Name: name, Offset: uint64(offset), FileSize: size}
		if f.Kind != Object {
			part.Segment = "__LINKEDIT"
		}
		parts = append(parts, part)
	}
	addRange := func(name string, r fileRange) { add(name, r.Offset, uint64(r.Size)) }
	for _, command := range f.commands {
		header.FileSize += uint64(len(command))
		kind := macho.LoadCmd(le.Uint32(command))
		if name := linkEditName(kind); name != "" {
			r, _ := decode[fileRange](command[commandHeaderSize:])
			addRange(name, r)
		} else if kind == macho.LoadCmdDysymtab {
			const indexSize = 4
			c, _ := decode[macho.DysymtabCmd](command)
			add("indirect symbols", c.Indirectsymoff, uint64(c.Nindirectsyms)*indexSize)
			add("relocations", c.Extreloff, uint64(c.Nextrel)*machORelocationSize)
			add("relocations", c.Locreloff, uint64(c.Nlocrel)*machORelocationSize)
		}
	}
	add(PartSymbolTable, f.symtab.Symoff, uint64(f.symtab.Nsyms)*nlistSize)
	add(PartStringTable, f.symtab.Stroff, uint64(f.symtab.Strsize))
	addRange("exports", f.dyld.Exports)
	for _, r := range [...]fileRange{f.chained, f.dyld.Rebases, f.dyld.Binds, f.dyld.WeakBinds, f.dyld.LazyBinds} {
		addRange("fixups", r)
	}
	for i, table := range f.relocations { // This leaves out the GOT that linking an object adds.
		parts = append(parts, *f.Sections[i])
		add("relocations", uint32(table.offset), table.count*machORelocationSize)
	}
	return append([]Section{header}, parts...)
}

// linkEditName names the table that a linkedit_data_command points at.
func linkEditName(kind macho.LoadCmd) string {
	switch kind {
	case cmdSignature:
		return PartSignature
	case cmdFunctions:
		return "function starts"
	case cmdSplitInfo:
		return "split info"
	case cmdDataInCode:
		return "data in code"
	case cmdLinkerHints:
		return "linker hints"
	}
	return ""
}
