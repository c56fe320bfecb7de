package asm

import (
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// reference says what data an instruction uses, or returns nil.
func (w *worker) reference(i int) *Reference {
	in, f := &w.decoded[i], w.facts[i]
	switch {
	case !f.refers && f.constant:
		return w.smallString(i)
	case !f.refers, in.Shift != 0: // adrp gives half of an address.
		return nil
	case in.Op != code.Address:
		return w.accessed(f.operand)
	case in.Mem.Base != code.NoReg && in.Mem.Offset == -literalBias:
		return nil // The step before has named the literal.
	}
	if w.becomesString(i) {
		if literal := w.stringAt(f.operand + literalBias); literal != nil {
			return literal
		}
	}
	if literal := w.stringAt(f.operand); literal != nil && w.mayBeString(f.operand) {
		return literal
	}
	return w.accessed(f.operand)
}

// accessed describes the data at addr. A slot stands for what it points at.
func (w *worker) accessed(addr memory.Address) *Reference {
	linkage := w.program.Linkage()
	if p := linkage.Resolve(addr); p.IsImport() {
		return &Reference{Kind: Symbol, Text: w.name(p)}
	}
	section := w.image.SectionAt(addr)
	if section != nil {
		if r := w.objcReference(section.Name, addr); r != nil {
			return r
		}
	}
	// A variable may start out pointing at an import, and still has its own name.
	if p, ok := linkage.Slot(addr); ok && len(w.table.StartingAt(addr)) == 0 {
		return w.pointee(p)
	}
	return w.pointee(memory.Pointer{Address: addr})
}

func (w *worker) pointee(p memory.Pointer) *Reference {
	if p.IsImport() {
		return &Reference{Kind: Symbol, Text: w.name(p)}
	}
	name := w.name(p)
	if name == "" || isLabel(name) {
		if tree := w.typeNamedAt(p.Address); tree != nil {
			return &Reference{Kind: TypeName, Text: tree.String(), Address: p.Address}
		}
	}
	switch section := w.image.SectionAt(p.Address); {
	case name != "" && !isLabel(name):
		return &Reference{Kind: Symbol, Text: name, Address: p.Address}
	case section != nil:
		return &Reference{Kind: Unnamed, Text: section.Name, Address: p.Address}
	}
	return nil
}

// isLabel reports whether a name is one that the assembler made up.
func isLabel(name string) bool {
	return strings.HasPrefix(name, ".L") || strings.HasPrefix(name, "l_") || strings.HasPrefix(name, "ltmp")
}

func (w *worker) objcReference(section string, addr memory.Address) *Reference {
	const cfStringContents = 2 * memory.WordSize // After its class and its flags.
	kind := Selector
	switch section {
	case "__objc_selrefs":
	case "__cfstring":
		kind, addr = ObjCString, addr+cfStringContents
	case "__objc_classrefs", "__objc_superrefs", "__objc_protorefs":
		kind = Symbol
	default:
		return nil
	}
	p, err := w.image.Pointer(addr)
	if err != nil {
		return nil
	} else if kind == Symbol {
		return w.pointee(p)
	}
	if s := w.image.SectionAt(p.Address); p.IsImport() || s == nil || s.Name == "__ustring" {
		return nil
	}
	r := w.stringAt(p.Address)
	if r != nil {
		r.Kind = kind
	}
	return r
}

// typeNamedAt reads a mangled type name, or the record that leads to one.
func (w *worker) typeNamedAt(addr memory.Address) *demangle.Node {
	if section := w.image.SectionAt(addr); section == nil || !strings.HasSuffix(section.Name, "swift5_typeref") {
		return w.types.CachedType(addr)
	}
	if tree := w.types.Type(addr); metadata.Unwrap(tree).Kind != demangle.ErrorType {
		return tree
	}
	return nil
}
