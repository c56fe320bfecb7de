package image

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// An nlist is an nlist_64 of <mach-o/nlist.h>, read in place.
type nlist []byte

const nlistSize = 16

func (n nlist) name() uint64          { return uint64(le.Uint32(n)) }
func (n nlist) flags() byte           { return n[4] }
func (n nlist) section() int          { return int(n[5]) - 1 }
func (n nlist) description() uint16   { return le.Uint16(n[6:]) }
func (n nlist) value() memory.Address { return memory.Address(le.Uint64(n[8:])) }

const (
	nlistStab     = 0xe0
	nlistPrivate  = 0x10
	nlistType     = 0x0e
	nlistExternal = 0x01

	nlistUndefined = 0x00
	nlistAbsolute  = 0x02
	nlistInSection = 0x0e

	nlistWeakReference  = 0x40 // In the description.
	nlistWeakDefinition = 0x80
)

func (n nlist) is(kind byte) bool { return n.flags()&(nlistStab|nlistType) == kind }
func (n nlist) exported() bool    { return n.flags()&(nlistPrivate|nlistExternal) == nlistExternal }
func (n nlist) library() int      { return int(n.description() >> 8) }

// sourceName drops the underscore that Mach-O puts before a name.
func sourceName(name string) string {
	if len(name) > 1 && name[0] == '_' {
		return name[1:]
	}
	return name
}

func (f *machOFile) symbolTable() []byte {
	return f.part("the symbol table", uint64(f.symtab.Symoff), uint64(f.symtab.Nsyms)*nlistSize)
}

func (f *machOFile) stringTable() []byte {
	return f.linkEdit("the string table", fileRange{f.symtab.Stroff, f.symtab.Strsize})
}

// isLabel recognises the assembler's own symbols, which the linker drops.
func (f *machOFile) isLabel(name string, entry nlist) bool {
	return f.Kind == Object && entry.is(nlistInSection) && !entry.exported() && (name[0] == 'l' || name[0] == 'L')
}

// eachSymbol visits the named entries of one type.
func (f *machOFile) eachSymbol(kind byte, visit func(name string, entry nlist)) {
	names := newStringTable(f.stringTable())
	unnamed := 0
	for _, record := range records(f.symbolTable(), nlistSize) {
		entry := nlist(record)
		if !entry.is(kind) || entry.name() == 0 {
			continue
		}
		if name, ok := names.at(entry.name()); !ok {
			unnamed++
		} else if name != "" && !f.isLabel(name, entry) {
			visit(sourceName(name), entry)
		}
	}
	f.reportUnnamed("the symbol table", unnamed)
}

func (f *machOFile) countSymbols() (count int) {
	for _, record := range records(f.symbolTable(), nlistSize) {
		if nlist(record).is(nlistInSection) {
			count++
		}
	}
	return count
}

func (f *machOFile) readSymbols() []Symbol {
	set := newSymbolSet(f.countSymbols()) // Most entries of an unstripped file are stabs.
	f.eachSymbol(nlistInSection, func(name string, entry nlist) {
		symbol := Symbol{
			Name: name, Address: entry.value(),
			Exported: entry.exported(), Weak: entry.description()&nlistWeakDefinition != 0,
		}
		if f.Kind == Object {
			symbol.Address += objectBase
		}
		if i := entry.section(); i >= 0 && i < len(f.Sections) {
			symbol.Code = f.Sections[i].Code && f.Sections[i].Contains(symbol.Address)
		}
		set.add(symbol)
	})
	err := f.exports().walk(func(name []byte, offset uint64) {
		symbol := Symbol{Name: sourceName(memory.String(name)), Address: f.Base + memory.Address(offset), Exported: true}
		if added := set.add(symbol); added != nil {
			added.Name = strings.Clone(added.Name)
			section := f.SectionAt(added.Address)
			added.Code = section != nil && section.Code
		}
	})
	if err != nil {
		f.problemf("the exports trie is damaged: %w", err)
	}
	return set.symbols
}

func (f *machOFile) readImports() (imports []Import) {
	f.eachSymbol(nlistUndefined, func(name string, entry nlist) {
		imported := Import{Name: name, Weak: entry.description()&nlistWeakReference != 0}
		if ordinal := entry.library(); ordinal > 0 && ordinal <= len(f.Dependencies) {
			imported.Library = f.Dependencies[ordinal-1].Name
		}
		imports = append(imports, imported)
	})
	return imports
}

func (f *machOFile) stripped() bool {
	for _, record := range records(f.symbolTable(), nlistSize) {
		if entry := nlist(record); entry.is(nlistInSection) && !entry.exported() {
			return false
		}
	}
	return f.Kind != Object
}
