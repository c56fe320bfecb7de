package dump

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

func declarationKind(kind demangle.Kind) string {
	switch kind {
	case demangle.Class:
		return Class
	case demangle.Structure:
		return Struct
	case demangle.Enum:
		return Enum
	case demangle.Protocol:
		return Protocol
	}
	return ""
}

// declarationNamed returns the declaration that a symbol's tree names, or nil if
// it belongs to another image. The linker drops the record of a type whose
// metadata nothing asks for, so one that has none is declared on the symbol's word.
func (b *builder) declarationNamed(tree *demangle.Node) *declaration {
	tree = metadata.Unbound(tree)
	path := b.spend(metadata.Path(tree))
	if d := b.byPath[path]; d != nil || !metadata.IsDeclaration(tree) {
		return d
	}
	module := metadata.ModuleOf(tree)
	if declarationKind(tree.Kind) == "" || b.importedModules()[module] && !b.isLegacyModule(module) {
		return nil
	}
	m := b.module(module)
	name, private := source.Name(tree.Child(1))
	m.scope.Declared[name]++
	d := &declaration{
		Declaration: Declaration{
			Name: b.name(tree), Kind: declarationKind(tree.Kind), Module: module, Private: private,
			Note: "known from symbols only",
		},
		tree: tree, scope: m.scopeIn(tree, nil), sortKey: path,
	}
	b.byPath[path] = d
	if context := tree.Child(0); context.Kind == demangle.Extension || metadata.IsDeclaration(context) {
		parent := b.placeIn(context)
		parent.nested = append(parent.nested, d)
	} else {
		m.declarations = append(m.declarations, d)
	}
	return d
}

// placeIn returns the declaration that holds what a symbol puts in context.
func (b *builder) placeIn(context *demangle.Node) *declaration {
	module := metadata.ModuleOf(context)
	switch context.Kind {
	case demangle.Module:
		return &b.module(module).globals
	case demangle.Extension:
		extended := context.Child(1)
		return b.extension(module, b.declarationNamed(extended), extended, source.Requirements(context.Child(2)))
	}
	if d := b.declarationNamed(context); d != nil {
		return d
	}
	return b.extension(module, nil, context, nil)
}
