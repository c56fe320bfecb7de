package image

import (
	"debug/elf"
	"iter"

	"github.com/bonnet/bonnet/memory"
)

// A SymbolTable says what room each symbol takes in the file.
type SymbolTable struct {
	Offset, NamesOffset uint64 // Of the entries and of their strings, within [Image.Data].
	Entries             iter.Seq[SymbolEntry]
}

// A SymbolEntry is the room that one symbol, or its debugging entries, takes.
type SymbolEntry struct {
	Address  memory.Address // 0 unless the image defines it.
	Size     uint64
	NameSize uint64 // 0 if an earlier entry has the same bytes for its name.
	Needed   bool   // Stripping must keep it.
}

// SymbolTables returns the image's own tables, and none of its debug file's.
func (img *Image) SymbolTables() []SymbolTable { return img.tables.symbolTables() }

// nameSizer returns a function that gives the size of the name at an offset, once.
// Names that share bytes share their end, so that is what it remembers.
func nameSizer(table []byte) func(offset uint64) uint64 {
	names, counted := newStringTable(table), make([]byte, len(table)/8+1)
	return func(offset uint64) uint64 {
		name, ok := names.at(offset)
		end := offset + uint64(len(name))
		if !ok || name == "" || counted[end/8]&(1<<(end%8)) != 0 {
			return 0
		}
		counted[end/8] |= 1 << (end % 8)
		return uint64(len(name)) + 1
	}
}

// The debugging entries of <mach-o/stab.h> that have an address. They share the names of
// the symbols proper.
const (
	stabFunction = 0x24
	stabStatic   = 0x26

	stabsOfFunction = 4 // N_BNSYM, N_FUN for its start and for its size, and N_ENSYM.
)

func (f *machOFile) symbolTables() []SymbolTable {
	entries := func(yield func(SymbolEntry) bool) {
		nameSize := nameSizer(f.stringTable())
		for _, record := range records(f.symbolTable(), nlistSize) {
			n, entry := nlist(record), SymbolEntry{Size: nlistSize}
			switch {
			case n.flags() == stabFunction && n.section() >= 0:
				entry.Address, entry.Size = n.value(), stabsOfFunction*nlistSize
			case n.flags() == stabStatic:
				entry.Address = n.value()
			case n.flags()&nlistStab != 0:
				continue
			default:
				entry.NameSize, entry.Needed = nameSize(n.name()), n.exported()
				if n.is(nlistInSection) {
					entry.Address = n.value()
				}
				if n.is(nlistInSection) && f.Kind == Object {
					entry.Address += objectBase
				}
			}
			if !yield(entry) {
				return
			}
		}
	}
	return []SymbolTable{{Offset: uint64(f.symtab.Symoff), NamesOffset: uint64(f.symtab.Stroff), Entries: entries}}
}

func (f *elfFile) symbolTables() (tables []SymbolTable) {
	for _, kind := range [...]elf.SectionType{elf.SHT_SYMTAB, elf.SHT_DYNSYM} {
		header := f.sectionOfType(kind)
		if header == nil || uint64(header.Link) >= uint64(len(f.headers)) {
			continue
		}
		names, dynamic := f.headers[header.Link], kind == elf.SHT_DYNSYM
		entries := func(yield func(SymbolEntry) bool) {
			nameSize := nameSizer(clip(f.Data, names.Off, names.Size))
			for i, record := range records(clip(f.Data, header.Off, header.Size), elf.Sym64Size) {
				s := elfSymbol(record)
				entry := SymbolEntry{Size: elf.Sym64Size, NameSize: nameSize(s.name()), Needed: dynamic}
				switch {
				case !s.namesAddress():
				case f.object == nil:
					entry.Address = s.value()
				case !dynamic:
					entry.Address, _ = f.object.format.definition(uint64(i))
				}
				if !yield(entry) {
					return
				}
			}
		}
		tables = append(tables, SymbolTable{header.Off, names.Off, entries})
	}
	return tables
}
