package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/memory"
)

// An elfObject is an ELF object file, whose sections are joined by name as a
// linker would join them.
type elfObject struct {
	*elfFile
	pieces         []elfPiece // By section index.
	symtab, strtab []byte
	extendedIndex  []byte // SHT_SYMTAB_SHNDX
}

// An elfPiece is one of the file's sections, within the one that it joined.
type elfPiece struct {
	section     *Section
	offset      uint64
	next        uint32 // The index of the section's next piece; 0 after the last.
	relocations uint32 // The index of its SHT_RELA section, or 0.
}

// Limits on a section of an object, far above real use.
const (
	maxAlignment   = 1 << 21
	maxSectionSize = 1 << 36
)

// joinedName gathers the sections that hold one function or variable each.
func joinedName(name string) string {
	for _, joined := range [...]string{".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".gcc_except_table"} {
		if rest, ok := strings.CutPrefix(name, joined); ok && (rest == "" || rest[0] == '.') {
			return joined
		}
	}
	return name
}

// linkObject replaces the file's sections with joined ones that have addresses.
func (f *elfFile) linkObject() (tables, error) {
	o := &elfObject{elfFile: f, pieces: make([]elfPiece, len(f.headers))}
	if err := o.joinSections(); err != nil {
		return nil, err
	}
	if table := f.staticSymbols(); table.names != nil {
		o.symtab, o.strtab = table.entries, table.names.data
	}
	if header := f.sectionOfType(elf.SHT_SYMTAB_SHNDX); header != nil {
		o.extendedIndex = f.part("the table of section indexes", header.Off, header.Size)
	}
	f.link(o, len(o.symtab)/elf.Sym64Size, &Section{Name: ".got"})
	return o, f.checkCopies()
}

// An elfGroup is a joined section, while it gains pieces.
type elfGroup struct {
	section   *Section
	last      uint32 // The index of its last piece.
	alignment uint64
}

func (o *elfObject) joinSections() error {
	type identity struct {
		name         string
		kind         elf.SectionType
		loaded, code bool
	}
	latest := make(map[identity]*elfGroup)
	var groups []*elfGroup
	for i, s := range o.Sections {
		index, header := uint32(i+1), &o.headers[i+1]
		kind, alignment := elf.SectionType(header.Type), max(header.Addralign, 1)
		switch {
		case kind == elf.SHT_RELA && uint64(header.Info) < uint64(len(o.pieces)):
			o.pieces[header.Info].relocations = index
			continue
		case kind == elf.SHT_GROUP:
			continue
		case kind == elf.SHT_REL:
			o.problemf("the relocations of %s have no addends, and were not applied", s.Name)
		case s.Size > maxSectionSize || alignment > maxAlignment || alignment&(alignment-1) != 0:
			return errors.New("its section " + s.Name + " has an impossible size or alignment")
		}
		s.Name = joinedName(s.Name)
		key := identity{s.Name, kind, s.Loaded, s.Code}
		g := latest[key]
		if g == nil || o.isCompressed(index) || o.isCompressed(g.last) { // Each unpacks by itself.
			g = &elfGroup{section: s}
			latest[key], groups = g, append(groups, g)
			s.Address, s.Size, s.FileSize = 0, 0, 0
			s.relocated = sync.OnceValue(func() []byte { return o.relocate(index) })
		} else {
			o.pieces[g.last].next = index
		}
		o.appendPiece(g, index, alignment)
	}
	o.Sections = placeGroups(groups)
	return nil
}

// appendPiece puts the file's section with an index at the end of g.
func (o *elfObject) appendPiece(g *elfGroup, index uint32, alignment uint64) {
	header, piece, whole := &o.headers[index], &o.pieces[index], g.section
	g.last, g.alignment = index, max(g.alignment, alignment)
	piece.section, piece.offset = whole, uint64(memory.Address(whole.Size).Align(alignment))
	whole.Size = piece.offset + header.Size
	if elf.SectionType(header.Type) == elf.SHT_NOBITS {
		whole.relocated = nil
	} else {
		whole.FileSize = whole.Size
	}
}

// placeGroups returns the joined sections, with the loaded ones laid end to end.
func placeGroups(groups []*elfGroup) (sections []*Section) {
	next := objectBase
	for _, g := range groups {
		s := g.section
		if s.Loaded {
			s.Address = next.Align(g.alignment)
			next = s.Address + memory.Address(s.Size)
		}
		sections = append(sections, s)
	}
	return sections
}

// relocate returns the contents of the section whose first piece is at an index.
func (o *elfObject) relocate(first uint32) []byte {
	s := o.pieces[first].section
	what := "section " + s.Name
	var data []byte
	switch piece := o.pieces[first]; {
	case o.isCompressed(first):
		var err error
		if data, err = o.inflate(int(first)); err != nil {
			o.problemf("%s cannot be unpacked: %w", what, err)
			return nil
		}
	case piece.next == 0 && piece.relocations == 0:
		return o.sectionData(what, first)
	default:
		padding := byte(0)
		if s.Code && o.Arch == AMD64 {
			padding = 0xcc // INT3, as zeros would put a disassembler out of step.
		}
		data = bytes.Repeat([]byte{padding}, int(s.Size))
		for i := first; i != 0; i = o.pieces[i].next {
			copy(data[o.pieces[i].offset:], o.sectionData(what, i))
		}
	}
	p := patcher{object: o.object, data: data, address: s.Address}
	for i := first; i != 0; i = o.pieces[i].next {
		piece := o.pieces[i]
		for _, record := range records(p.admit(o.sectionData("a table of relocations", piece.relocations)), relaSize) {
			r := readRelocation(record)
			p.patch(patch{
				form:   elfForm(o.Arch, elf.R_TYPE64(r.info)),
				offset: piece.offset + r.offset, symbol: r.symbol(), addend: int64(r.addend),
			})
		}
	}
	p.reportFailures(s.Name)
	return data
}

// pieceOf returns the piece that holds a symbol, or nil.
func (o *elfObject) pieceOf(symbol uint64, entry elfSymbol) *elfPiece {
	index := uint64(entry.section())
	if entry.section() == elf.SHN_XINDEX {
		extended, _ := decode[uint32](tail(o.extendedIndex, 4*symbol))
		index = uint64(extended)
	} else if entry.section() >= elf.SHN_LORESERVE {
		return nil
	}
	if index >= uint64(len(o.pieces)) || o.pieces[index].section == nil {
		return nil
	}
	return &o.pieces[index]
}

func (o *elfObject) definition(symbol uint64) (memory.Address, bool) {
	entry := elfSymbol(o.symtab[symbol*elf.Sym64Size:])
	if piece := o.pieceOf(symbol, entry); piece != nil {
		return piece.section.Address + memory.Address(piece.offset) + entry.value(), true
	}
	return entry.value(), symbol == 0 || entry.section() == elf.SHN_ABS
}

func (o *elfObject) symbolName(symbol uint64) string {
	name, _ := newStringTable(o.strtab).at(elfSymbol(o.symtab[symbol*elf.Sym64Size:]).name())
	return name
}

// readSymbols leaves out the assembler's own labels, as a linker does.
func (o *elfObject) readSymbols() []Symbol {
	symbols := make([]Symbol, 0, o.object.symbols)
	o.eachSymbol(o.staticSymbols(), elfSymbol.namesAddress, func(index int, name string, entry elfSymbol) {
		piece := o.pieceOf(uint64(index), entry)
		if piece == nil || !piece.section.Loaded || isMappingSymbol(name) || strings.HasPrefix(name, ".L") {
			return
		}
		symbol := entry.symbol(withoutVersion(name, entry), piece.section, true)
		symbol.Address, _ = o.definition(uint64(index))
		symbols = append(symbols, symbol)
	})
	return symbols
}
