package layout

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

func notFound(t *demangle.Node) string {
	name := metadata.Unbound(t)
	if metadata.ModuleOf(name) == metadata.ForeignModule {
		return fmt.Sprintf("the file does not describe %s, which is from C", name)
	}
	return fmt.Sprintf("%s is declared in a library that is not at hand", name)
}

func (e *Engine) nominal(t *demangle.Node) *Layout {
	name := metadata.Unbound(t)
	isForeign := metadata.ModuleOf(name) == metadata.ForeignModule
	if name.Kind == demangle.Class {
		return e.reference(t, referent(!isForeign))
	}
	c := e.Declaration(name)
	stored := e.storedLayout(name)
	var l *Layout
	switch {
	case c == nil && isForeign && e.isForeignObject(name, stored):
		return e.reference(t, anyObject)
	case c == nil:
		l = unknown(t, notFound(t))
	case c.Kind == metadata.KindClass: // one of Core Foundation's
		return e.reference(t, anyObject)
	case c.Nominal == nil:
		return unknown(t, name.String()+" is not a type")
	case isForeign && c.Address != 0: // one from a table lists all of its fields
		l = e.foreign(t, c)
	default:
		l = e.valueType(t, c)
	}
	l.Declaration = c
	e.reconcile(l, stored)
	return l
}

func (e *Engine) storedLayout(name *demangle.Node) *metadata.StoredLayout {
	for library := range e.libraries {
		// A C type is described by each image that uses it; any other, by its own.
		stored := library.StoredLayout(name)
		if stored != nil || library.Declaration(name) != nil {
			return stored
		}
	}
	return nil
}

// bind pairs a declaration's parameters with the arguments in t, or says why
// its fields cannot be laid out.
func bind(t *demangle.Node, c *metadata.Context) (bindings, string) {
	b := bindings{c.Params, metadata.Arguments(t)}
	switch {
	case c.Nominal.IsHidden:
		return b, fmt.Sprintf("%s is resilient, and its library is not at hand", c)
	case len(b.args) != len(b.params):
		return b, fmt.Sprintf("%s takes %d generic arguments, and has %d", c, len(b.params), len(b.args))
	case len(c.Nominal.Fields) != c.Nominal.NumFields:
		return b, fmt.Sprintf("the file does not describe the fields of %s", c)
	}
	return b, ""
}

func (e *Engine) valueType(t *demangle.Node, c *metadata.Context) *Layout {
	b, reason := bind(t, c)
	if reason != "" {
		return unknown(t, reason)
	}
	var l *Layout
	if c.Kind == metadata.KindEnum {
		l = e.enum(t, c, b)
	} else if l = e.rawLayout(t, c, b); l == nil {
		l = record(t, Struct, e.fields(c, b, nil))
	}
	for _, suppressed := range c.Nominal.Suppressed {
		// Where a type is copyable if its arguments are, its fields have decided.
		if suppressed == metadata.Copyable && len(c.Conditional) == 0 {
			l.IsCopyable = false
		}
	}
	return l
}

func (e *Engine) fields(c *metadata.Context, b bindings, owner *demangle.Node) []Field {
	fields := make([]Field, len(c.Nominal.Fields))
	for i, f := range c.Nominal.Fields {
		fields[i] = Field{Name: f.Name, Layout: e.member(f.Type, b), Owner: owner}
	}
	return fields
}

// rawLayout lays out a struct that reserves room like another type's, without a
// stored property: the storage of Atomic and Mutex. It returns nil for any other.
func (e *Engine) rawLayout(t *demangle.Node, c *metadata.Context, b bindings) *Layout {
	if len(b.args) != 1 || c.Module() != "Synchronization" || c.Name != "_Cell" && c.Name != "Atomic" {
		return nil
	}
	like := b.args[0]
	if c.Name == "Atomic" {
		member := &demangle.Node{Kind: demangle.DependentAssociatedTypeRef, Children: []*demangle.Node{
			{Kind: demangle.Identifier, Text: "AtomicRepresentation"},
		}}
		like = e.simplify(&demangle.Node{Kind: demangle.DependentMemberType, Children: []*demangle.Node{like, member}})
	}
	l := record(t, Struct, []Field{{Name: "value", Layout: e.of(like)}})
	l.IsTrivial, l.addressOnly = false, true
	l.setInhabitants(inhabitants{})
	return l
}
