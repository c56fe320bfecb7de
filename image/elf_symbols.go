package image

import (
	"debug/elf"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// An elfSymbol is an Elf64_Sym, read in place.
type elfSymbol []byte

func (s elfSymbol) name() uint64              { return uint64(le.Uint32(s)) }
func (s elfSymbol) kind() elf.SymType         { return elf.ST_TYPE(s[4]) }
func (s elfSymbol) binding() elf.SymBind      { return elf.ST_BIND(s[4]) }
func (s elfSymbol) visibility() elf.SymVis    { return elf.ST_VISIBILITY(s[5]) }
func (s elfSymbol) section() elf.SectionIndex { return elf.SectionIndex(le.Uint16(s[6:])) }
func (s elfSymbol) value() memory.Address     { return memory.Address(le.Uint64(s[8:])) }
func (s elfSymbol) size() uint64              { return le.Uint64(s[16:]) }

func (s elfSymbol) namesAddress() bool {
	switch s.section() {
	case elf.SHN_UNDEF, elf.SHN_ABS, elf.SHN_COMMON:
		return false
	}
	return s.kind() != elf.STT_SECTION && s.kind() != elf.STT_FILE && s.kind() != elf.STT_TLS
}

func (s elfSymbol) visible() bool {
	return s.binding() != elf.STB_LOCAL && (s.visibility() == elf.STV_DEFAULT || s.visibility() == elf.STV_PROTECTED)
}

type elfSymbolTable struct {
	what    string
	entries []byte
	names   *stringTable
}

func (f *elfFile) sectionOfType(kind elf.SectionType) *elf.Section64 {
	for i := range f.headers {
		if elf.SectionType(f.headers[i].Type) == kind {
			return &f.headers[i]
		}
	}
	return nil
}

func (f *elfFile) stripped() bool {
	for _, record := range records(f.staticSymbols().entries, elf.Sym64Size) {
		if entry := elfSymbol(record); entry.namesAddress() && entry.kind() != elf.STT_NOTYPE && !entry.visible() {
			return false
		}
	}
	return f.Kind != Object || f.sectionOfType(elf.SHT_SYMTAB) == nil
}

func (f *elfFile) staticSymbols() elfSymbolTable {
	table := elfSymbolTable{what: "the symbol table"}
	if header := f.sectionOfType(elf.SHT_SYMTAB); header != nil {
		table.entries = f.part(table.what, header.Off, header.Size)
		table.names = newStringTable(f.sectionData("the string table", header.Link))
	}
	return table
}

func (f *elfFile) dynamicSymbols() elfSymbolTable {
	const what = "the dynamic symbol table"
	return elfSymbolTable{what, f.dynamicTable(what, elf.DT_SYMTAB, f.dynamicSymbolCount()*elf.Sym64Size), f.dynamicNames()}
}

// eachSymbol visits the named entries that are wanted.
func (f *elfFile) eachSymbol(table elfSymbolTable, want func(elfSymbol) bool, visit func(index int, name string, entry elfSymbol)) {
	unnamed := 0
	for i, entry := range records(table.entries, elf.Sym64Size) {
		if !want(entry) {
			continue
		}
		if name, ok := table.names.at(elfSymbol(entry).name()); !ok {
			unnamed++
		} else if name != "" {
			visit(i, name, entry)
		}
	}
	f.reportUnnamed(table.what, unnamed)
}

func (f *elfFile) readSymbols() []Symbol {
	static, dynamic := f.staticSymbols(), f.dynamicSymbols()
	set := newSymbolSet(max(len(static.entries), len(dynamic.entries)) / elf.Sym64Size)
	f.eachSymbol(static, elfSymbol.namesAddress, func(_ int, name string, entry elfSymbol) {
		if !isMappingSymbol(name) {
			set.add(entry.symbol(withoutVersion(name, entry), f.sectionOf(entry), false))
		}
	})
	f.eachSymbol(dynamic, elfSymbol.namesAddress, func(_ int, name string, entry elfSymbol) {
		set.add(entry.symbol(name, f.sectionOf(entry), true))
	})
	return set.symbols
}

// sectionOf returns the section that holds a symbol of a linked file, or nil.
func (f *elfFile) sectionOf(entry elfSymbol) *Section {
	if index := entry.section(); index < elf.SHN_LORESERVE && int(index) <= len(f.Sections) {
		return f.Sections[index-1]
	}
	return nil
}

func (s elfSymbol) symbol(name string, section *Section, linkable bool) Symbol {
	isCodeLabel := s.kind() == elf.STT_NOTYPE && section != nil && section.Code
	return Symbol{
		Name: name, Address: s.value(), Size: s.size(), Exported: linkable && s.visible(),
		Code: s.kind() == elf.STT_FUNC || s.kind() == elf.STT_GNU_IFUNC || isCodeLabel,

		Resolver: s.kind() == elf.STT_GNU_IFUNC, Weak: s.binding() == elf.STB_WEAK,
	}
}

func (f *elfFile) countSymbols() int { return len(f.staticSymbols().entries) / elf.Sym64Size }

// withoutVersion drops the "@GLIBC_2.2.5" that linkers add to a global's name.
func withoutVersion(name string, entry elfSymbol) string {
	if entry.binding() != elf.STB_LOCAL {
		if at := strings.IndexByte(name, '@'); at > 0 {
			return name[:at]
		}
	}
	return name
}

// isMappingSymbol recognises the marks that arm64 assemblers leave between code
// and data: $x and $d, perhaps with a dotted suffix.
func isMappingSymbol(name string) bool {
	return (strings.HasPrefix(name, "$x") || strings.HasPrefix(name, "$d")) && (len(name) == 2 || name[2] == '.')
}

func (f *elfFile) readImports() (imports []Import) {
	table := f.dynamicSymbols()
	if f.Kind == Object {
		table = f.staticSymbols()
	}
	libraries, versions := f.versionLibraries(), f.dynamicData(elf.DT_VERSYM)
	undefined := func(s elfSymbol) bool { return s.section() == elf.SHN_UNDEF }
	f.eachSymbol(table, undefined, func(index int, name string, entry elfSymbol) {
		imported := Import{Name: name, Weak: entry.binding() == elf.STB_WEAK}
		if version := tail(versions, 2*uint64(index)); len(version) >= 2 {
			imported.Library = libraries[le.Uint16(version)&versionIndexMask]
		}
		imports = append(imports, imported)
	})
	return imports
}
