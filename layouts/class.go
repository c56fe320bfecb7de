package layouts

import (
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

func (b *builder) findSubclasses() {
	b.subclasses = map[*metadata.Context][]*metadata.Context{}
	for _, d := range b.names.own {
		if c := d.context; c.Nominal != nil && c.Nominal.Class != nil {
			if parent := declarationOf(b.engine.Engine, c.Nominal.Class.Superclass); parent != nil {
				b.subclasses[parent] = append(b.subclasses[parent], c)
			}
		}
	}
}

// nameOf returns the name that asks for c.
func (b *builder) nameOf(c *metadata.Context) string {
	name, seen := b.contextNames[c]
	if !seen {
		name = source.PlainPath(c.Tree) + b.names.ordinals[c]
		b.contextNames[c] = name
	}
	b.spend(len(name))
	return name
}

// class describes the class t. Its declaration c may be nil.
func (b *builder) class(t *demangle.Node, c *metadata.Context, instance *layout.Layout) *Class {
	out := &Class{
		InstanceSize: known(instance.Size, instance.IsKnown()), InstanceAlignment: known(instance.Alignment, instance.IsKnown()),
		Header: []*Field{}, Ancestors: []string{}, Subclasses: []string{}, VTable: []*Slot{},
	}
	for _, subclass := range b.subclasses[c] {
		out.Subclasses = append(out.Subclasses, b.nameOf(subclass))
	}
	slices.Sort(out.Subclasses)
	b.judgeFinality(out, c)
	if b.Brief {
		return out
	}

	var lineage []*metadata.Context
	for ancestor, declaration := range b.engine.Ancestry(t) {
		name := ancestor.String()
		if ancestor != t && b.spend(len(name)) {
			out.Ancestors = append(out.Ancestors, name)
		}
		if declaration != nil && b.catalogOf(declaration) != nil {
			lineage = append(lineage, declaration)
		} else if metadata.ModuleOf(ancestor) != metadata.ForeignModule && out.VTableUnknown == "" {
			out.VTableUnknown = "the slots of " + name + " are in a library that is not at hand"
		}
	}
	slices.Reverse(lineage)
	out.VTable = b.vtable(lineage, c)
	return out
}

// judgeFinality speaks only of an executable's own classes, which no other image
// can subclass. A final class has no slot of its own, other than for initialisers.
func (b *builder) judgeFinality(out *Class, c *metadata.Context) {
	switch {
	case c == nil || c.Nominal == nil || c.Nominal.Class == nil || c.Module() == metadata.ForeignModule:
	case len(out.Subclasses) > 0 || c.Nominal.Class.IsActor:
		out.CouldBeFinal = new(false)
	case b.program.Image.Kind == image.Executable && b.catalogOf(c) == b.program.Swift():
		out.Leaf = true
		if slices.ContainsFunc(c.Methods(), func(m metadata.Method) bool { return m.Kind != metadata.Initializer }) {
			out.CouldBeFinal = new(true)
		}
	}
}
