package lookup

import (
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A declaredType is one that a program's records describe, by a name that finds it in a dump or a layout.
type declaredType struct {
	name, base string
	kind       Role
	address    memory.Address // Of its descriptor, or of its first constructor's table.
}

func declaredTypes(p *program.Program) []declaredType {
	return slices.Concat(swiftTypes(p), objcTypes(p), haskellTypes(p))
}

func swiftTypes(p *program.Program) (types []declaredType) {
	kinds := map[demangle.Kind]Role{
		demangle.Class: "class", demangle.Structure: "struct", demangle.Enum: "enum", demangle.Protocol: "protocol",
	}
	add := func(name string, tree *demangle.Node, descriptor memory.Address) {
		if tree = metadata.Unwrap(tree); tree != nil && kinds[tree.Kind] != "" {
			types = append(types, declaredType{name, memberName(tree), kinds[tree.Kind], descriptor})
		}
	}
	catalog := p.Swift()
	for _, named := range source.Names(catalog) {
		add(named.String(), named.Context.Tree, named.Context.Address)
	}
	if legacy := catalog.Legacy(); legacy != nil {
		for _, t := range legacy.Types {
			add(t.Tree.String(), t.Tree, t.Descriptor)
		}
	}
	return types
}

func objcTypes(p *program.Program) (types []declaredType) {
	for _, class := range p.ObjC().Classes {
		if !class.IsSwift {
			types = append(types, declaredType{class.Name, class.Name, "objc class", class.Address})
		}
	}
	return types
}

// haskellTypes lets a constructor stand for its type, where no record names that.
func haskellTypes(p *program.Program) (types []declaredType) {
	if p.Haskell() == nil {
		return nil
	}
	for _, d := range p.Haskell().Declarations() {
		t := declaredType{d.Module + "." + d.Type, d.Type, "data type", d.Table.Info}
		switch {
		case d.Type == "":
			t.name, t.base, t.kind = d.String(), d.Name.Name, "constructor"
		case d.IsDictionary():
			t.kind = "type class"
		}
		if len(types) == 0 || types[len(types)-1].name != t.name {
			types = append(types, t)
		}
	}
	return types
}
