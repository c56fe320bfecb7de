package layouts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// describeAll returns the layouts of types. Witness tables are half of the work, and
// depend on no layout, so a second builder makes them meanwhile.
func (b *builder) describeAll(types []*demangle.Node) ([]*Layout, error) {
	layouts, tables := make([]*Layout, 0, len(types)), make([][]*WitnessTable, 0, len(types))
	second := b.fork()
	err := parallel.Together(
		func() error {
			for i := 0; i < len(types) && b.spend(0); i++ {
				layouts = append(layouts, b.describe(types[i]))
			}
			return nil
		},
		func() error {
			for i := 0; i < len(types) && !second.Brief && second.spend(0); i++ {
				tables = append(tables, second.witnessTables(types[i]))
			}
			return nil
		},
	)
	if err != nil {
		return nil, err
	}
	if !b.spend(second.spent) {
		return nil, fmt.Errorf("the layouts would take more than %d MiB of text", MaxText>>20)
	}
	for i := range tables {
		layouts[i].WitnessTables = tables[i]
	}
	return layouts, nil
}

// describe returns the layout of the type t, without its witness tables.
func (b *builder) describe(t *demangle.Node) *Layout {
	value, c := b.engine.Of(t), declarationOf(b.engine.Engine, t)
	ok := value.IsKnown()
	out := &Layout{
		Type: t.String(), Kind: kindOf(value, c), Generic: (c == nil || len(c.Params) > 0) && hasParameters(t),
		Size: known(value.Size, ok), Stride: known(value.Stride(), ok), Alignment: known(value.Alignment, ok),
		ExtraInhabitants: known(value.ExtraInhabitants, ok),
		Trivial:          known(value.IsTrivial, ok), Copyable: known(value.IsCopyable, ok),
		BitwiseTakable: known(value.IsBitwiseTakable, ok), Boxed: known(value.IsBoxed(), ok),
		Retains: retainsOf(value), RetainsVary: ok && value.RetainsVary, Ownership: string(value.Ownership),
		Count: value.Count, Fields: []*Field{}, WitnessTables: []*WitnessTable{},
	}
	out.Name, out.Declaration = b.names.nameOf(out.Type, t, c), b.declarationName(t, c)

	inside := value
	if metadata.Unbound(t).Kind == demangle.Class || c != nil && c.Kind == metadata.KindClass {
		inside = b.engine.Instance(t)
		out.Class = b.class(t, c, inside)
	}
	out.Unknown, out.Partial = strings.Clone(inside.Unknown), strings.Clone(inside.Partial)
	out.Padding, out.References = known(inside.Padding(), inside.IsKnown() && inside.Partial == ""), retainsOf(inside)
	if module := metadata.ModuleOf(t); c == nil || module != metadata.ForeignModule && module != stdlib {
		out.Reordered = reordering(inside)
	}
	if !b.Brief {
		scope := &source.Scope{Module: metadata.ModuleOf(t)}
		b.addFields(out, scope, inside)
		out.Enum = b.enum(scope, value)
	}
	return out
}

// addFields lists the parts of a value, or the header and the fields of an object.
func (b *builder) addFields(out *Layout, scope *source.Scope, inside *layout.Layout) {
	for _, f := range inside.Fields {
		field := b.field(scope, f, 0)
		if out.Class != nil && isHeader(f) {
			out.Header = append(out.Header, field)
			continue
		}
		if f.Owner != nil && f.Owner != inside.Type {
			field.InheritedFrom = b.spell(f.Owner)
		}
		out.Fields = append(out.Fields, field)
	}
}

// declarationName names the nominal type or the one protocol that t is, or gives "".
func (b *builder) declarationName(t *demangle.Node, c *metadata.Context) string {
	if t = metadata.Unbound(t); t.Kind == demangle.ProtocolList && len(metadata.Protocols(t)) == 1 {
		t = metadata.Unwrap(metadata.Protocols(t)[0])
		c = b.protocol(t)
	}
	switch {
	case c != nil:
		return b.nameOf(c)
	case metadata.IsDeclaration(t):
		return source.PlainPath(t)
	}
	return ""
}

func kindOf(l *layout.Layout, c *metadata.Context) string {
	if c != nil && c.Nominal != nil && c.Nominal.Class != nil && c.Nominal.Class.IsActor {
		return "actor"
	}
	if c != nil {
		return c.Kind.String()
	}
	switch t := metadata.Unbound(l.Type); {
	case t.Kind == demangle.Class:
		return "class"
	case t.Kind == demangle.Structure:
		return "struct"
	case t.Kind == demangle.Enum:
		return "enum"
	case t.Kind == demangle.ProtocolList && len(metadata.Protocols(t)) == 1:
		return "protocol"
	}
	return string(l.Kind)
}

func hasParameters(t *demangle.Node) (found bool) {
	metadata.Rewrite(t, func(n *demangle.Node) *demangle.Node {
		found = found || n.Kind == demangle.DependentGenericParamType
		return n
	})
	return found
}

func retainsOf(l *layout.Layout) *int { return known(l.Retains, l.IsKnown() && l.Retains >= 0) }

// spell returns a tree as swift-demangle prints it.
func (b *builder) spell(tree *demangle.Node) string {
	tree = metadata.Unwrap(tree)
	name, seen := b.spelled[tree]
	if !seen {
		name = tree.String()
		b.spelled[tree] = name
	}
	return name
}

// sourceOf spells t as source does, but only where types were named: it is costly.
func (b *builder) sourceOf(scope *source.Scope, t *demangle.Node) string {
	if len(b.Types) == 0 {
		return ""
	}
	return scope.Type(t)
}

// field reports a part of a value that starts at base.
func (b *builder) field(scope *source.Scope, f layout.Field, base uint64) *Field {
	l := f.Layout
	out := &Field{
		Name: strings.Clone(f.Name), Type: b.spell(l.Type), Source: b.sourceOf(scope, l.Type),
		Offset: known(base+f.Offset, f.HasOffset), Size: known(l.Size, l.IsKnown()), Unknown: strings.Clone(l.Unknown),
		Retains: retainsOf(l), RetainsVary: l.IsKnown() && l.RetainsVary, Ownership: string(l.Ownership),
	}
	out.Generic = len(b.Types) > 0 && hasParameters(l.Type)
	if l.Kind == layout.Existential && len(l.Fields) > 0 {
		out.Ownership = string(l.Fields[0].Layout.Ownership)
	}
	if b.spend(len(out.Name)+len(out.Type)+len(out.Unknown)) && b.Expand && f.HasOffset && !isScalar(l) {
		for _, part := range l.Fields {
			out.Fields = append(out.Fields, b.field(scope, part, base+f.Offset))
		}
	}
	return out
}

// isScalar reports whether l only wraps plain bits, as Int does.
func isScalar(l *layout.Layout) bool {
	return l.Kind == layout.Struct && len(l.Fields) == 1 && l.Fields[0].Layout.Kind == layout.Builtin
}

// isHeader reports whether a field of an object is the runtime's.
func isHeader(f layout.Field) bool {
	return f.Owner == nil || f.Name == "$defaultActor" || f.Name == "$nonDefaultDistributedActor"
}

func reordering(l *layout.Layout) *Reordering {
	better := l.Reordered()
	if better == nil {
		return nil
	}
	out := &Reordering{Size: better.Size, Saving: l.Size - better.Size}
	if l.Kind != layout.Object {
		out.Stride = better.Stride()
	}
	for _, f := range better.Fields {
		switch {
		case l.Kind != layout.Object || f.Owner == l.Type && !isHeader(f):
			out.Order = append(out.Order, strings.Clone(f.Name))
		case isHeader(f) && !slices.Contains(l.Fields, f):
			return nil // source cannot move an actor's queue
		}
	}
	return out
}
