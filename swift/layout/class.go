package layout

import (
	"iter"
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// The names of the fields of an object's header.
const (
	MetadataField = "(metadata)"
	CountsField   = "(reference counts)"
)

// Instance returns the layout of an instance of a class: its header, the fields
// that it inherits, then its own. Its Size is the instance size.
func (e *Engine) Instance(class *demangle.Node) *Layout {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.instance(e.simplify(class))
}

func (e *Engine) instance(class *demangle.Node) *Layout {
	reference := e.of(class)
	l, seen := e.objects[reference]
	switch {
	case l != nil:
		return l
	case seen || !e.descend():
		return unknown(class, "it inherits from itself, or from too many classes")
	}
	e.objects[reference] = nil // in progress
	l = e.object(reference.Type)
	e.depth--
	e.objects[reference] = l
	return l
}

func (e *Engine) object(t *demangle.Node) *Layout {
	name := metadata.Unbound(t)
	isa := Field{Name: MetadataField, Layout: plain(builtinType("RawPointer"), Metatype, word, word)}
	if metadata.ModuleOf(name) == metadata.ForeignModule {
		return e.objcObject(t, isa)
	}
	c := e.Declaration(name)
	if c == nil {
		return unknown(t, notFound(t))
	}
	if !isClass(c) {
		return unknown(t, name.String()+" is not a class")
	}

	b, reason := bind(t, c)
	l := record(t, Object, []Field{isa, {Name: CountsField, Layout: plain(builtinType("Word"), Builtin, word, word)}})
	if superclass := c.Nominal.Class.Superclass; superclass != nil {
		l = e.instance(e.apply(superclass, b)).subclass(t)
	}
	if reason != "" {
		l.absorb(unknown(t, reason))
	} else {
		for _, f := range e.fields(c, b, t) {
			l.place(f)
		}
	}
	l.Declaration = c
	l.setInhabitants(inhabitants{})
	// A class with an ancestor in Objective-C is compiled for a size that the runtime may change.
	if l.isSlid() {
		if l.Alignment > word {
			l.Unknown = "the runtime realigns its fields, after those of its Objective-C ancestor"
			for i := ivarsIndex + 1; i < len(l.Fields); i++ {
				l.Fields[i].HasOffset = false
			}
		}
	} else if l.IsKnown() || e.isSwiftRooted(t) {
		e.reconcile(l, e.storedLayout(name))
	}
	return l
}

func isClass(c *metadata.Context) bool { return c != nil && c.Nominal != nil && c.Nominal.Class != nil }

// subclass returns the start of the layout of a class that inherits from l.
func (l *Layout) subclass(t *demangle.Node) *Layout {
	sub := l.as(t)
	sub.Kind, sub.Stored, sub.Disagrees = Object, nil, false
	if sub.Fields = slices.Clone(l.Fields); len(sub.Fields) == 0 {
		sub.Fields = []Field{{Name: "(inherited)", HasOffset: true, Layout: l}}
	}
	return sub
}

// Ancestry yields a class and then each of its ancestors, with their generic
// arguments. It ends at the root, or with one whose declaration is nil as it is
// not at hand.
func (e *Engine) Ancestry(class *demangle.Node) iter.Seq2[*demangle.Node, *metadata.Context] {
	return func(yield func(*demangle.Node, *metadata.Context) bool) {
		for range MaxDepth {
			c := e.Declaration(class)
			if !isClass(c) || c.Module() == metadata.ForeignModule {
				yield(class, nil)
				return
			}
			if !yield(class, c) || c.Nominal.Class.Superclass == nil {
				return
			}
			class = metadata.Substitute(c.Nominal.Class.Superclass, c.Params, metadata.Arguments(class))
		}
	}
}

// isSwiftRooted reports whether class is known to have no ancestor in Objective-C.
func (e *Engine) isSwiftRooted(class *demangle.Node) bool {
	if !e.target.ObjC {
		return true
	}
	for _, c := range e.Ancestry(class) {
		if c == nil {
			return false
		}
	}
	return true
}
