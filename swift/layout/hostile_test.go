package layout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// forged is a library of declarations that no compiler would accept.
type forged struct {
	types      map[string]*metadata.Context
	associated map[string]*demangle.Node
	stored     map[string]*metadata.StoredLayout
}

func (f *forged) Declaration(name *demangle.Node) *metadata.Context {
	return f.types[metadata.Path(name)]
}

func (f *forged) AssociatedType(conformer *demangle.Node, _ string) *demangle.Node {
	return f.associated[metadata.Path(conformer)]
}

func (f *forged) StoredLayout(name *demangle.Node) *metadata.StoredLayout {
	return f.stored[metadata.Path(name)]
}

func newForged() (*forged, *layout.Engine) {
	f := &forged{map[string]*metadata.Context{}, map[string]*demangle.Node{}, map[string]*metadata.StoredLayout{}}
	target := layout.Target{SpareBits: 0xff00_0000_0000_0007, LeastPointer: 4096}
	return f, layout.NewEngine(target, slices.Values([]layout.Library{f}))
}

func node(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}

func text(kind demangle.Kind, s string) *demangle.Node { return &demangle.Node{Kind: kind, Text: s} }

func builtin(name string) *demangle.Node { return text(demangle.BuiltinTypeName, "Builtin."+name) }

func tuple(elements ...*demangle.Node) *demangle.Node {
	t := node(demangle.Tuple)
	for _, element := range elements {
		t.Children = append(t.Children, node(demangle.TupleElement, node(demangle.Type, element)))
	}
	return t
}

func member(base *demangle.Node) *demangle.Node {
	return node(demangle.DependentMemberType, base, node(demangle.DependentAssociatedTypeRef, text(demangle.Identifier, "A")))
}

func (f *forged) declare(kind metadata.Kind, name string, params int) *metadata.Context {
	kinds := map[metadata.Kind]demangle.Kind{
		metadata.KindStruct: demangle.Structure, metadata.KindEnum: demangle.Enum, metadata.KindClass: demangle.Class,
	}
	c := &metadata.Context{
		Kind: kind, Name: name, Nominal: new(metadata.Nominal),
		Parent: &metadata.Context{Kind: metadata.KindModule, Name: "M"},
		Tree:   node(kinds[kind], text(demangle.Module, "M"), text(demangle.Identifier, name)),
	}
	c.Params = make([]metadata.Param, params)
	f.types["M."+name] = c
	return c
}

// holding gives c a field, or a case with a payload, of each type.
func holding(c *metadata.Context, types ...*demangle.Node) *demangle.Node {
	for _, t := range types {
		c.Nominal.Fields = append(c.Nominal.Fields, metadata.Field{Name: "x", Type: t})
	}
	c.Nominal.NumFields, c.Nominal.PayloadCases = len(types), len(types)
	return c.Tree
}

// doubled returns a struct that holds 2ⁿ of t.
func (f *forged) doubled(t *demangle.Node, n int) *demangle.Node {
	for range n {
		t = holding(f.declare(metadata.KindStruct, fmt.Sprint("D", len(f.types)), 0), t, t)
	}
	return t
}

func bound(c *metadata.Context, argument *demangle.Node) *demangle.Node {
	kind := demangle.BoundGenericStructure
	if c.Kind == metadata.KindEnum {
		kind = demangle.BoundGenericEnum
	}
	return node(kind, node(demangle.Type, c.Tree), node(demangle.TypeList, node(demangle.Type, argument)))
}

func TestHostileTypesAreUnknown(t *testing.T) {
	param, word := metadata.Param{}.Type(), builtin("Word")
	tests := []struct {
		name, reason string
		forge        func(f *forged) *demangle.Node
	}{
		{"a struct in itself", "contains itself", func(f *forged) *demangle.Node {
			c := f.declare(metadata.KindStruct, "S", 0)
			return holding(c, word, tuple(c.Tree, c.Tree))
		}},
		{"an enum in itself", "contains itself", func(f *forged) *demangle.Node {
			c := f.declare(metadata.KindEnum, "E", 0)
			return holding(c, c.Tree, c.Tree)
		}},
		{"a huge struct", "larger than", func(f *forged) *demangle.Node { return f.doubled(word, 100) }},
		{"a huge payload", "too large", func(f *forged) *demangle.Node {
			return holding(f.declare(metadata.KindEnum, "E", 0), f.doubled(word, 30), word)
		}},
		{"a huge array", "too large", func(*forged) *demangle.Node {
			return node(demangle.BuiltinFixedArray, &demangle.Node{Kind: demangle.Integer, Index: 1 << 62}, word)
		}},
		{"deep nesting", "limits", func(f *forged) *demangle.Node { return f.doubled(tuple(), 1000) }},
		{"arguments that double", "limits", func(f *forged) *demangle.Node {
			c := f.declare(metadata.KindStruct, "G", 1)
			holding(c, bound(c, tuple(param, param)))
			return bound(c, word)
		}},
		{"arguments that branch", "limits", func(f *forged) *demangle.Node {
			c := f.declare(metadata.KindEnum, "G", 1)
			holding(c, bound(c, tuple(param, word)), bound(c, tuple(word, param)))
			return bound(c, word)
		}},
		{"an associated type made of itself", "", func(f *forged) *demangle.Node {
			c := f.declare(metadata.KindStruct, "G", 1)
			f.associated["M.G"] = tuple(member(bound(c, param)), member(bound(c, tuple(param, word))))
			return member(bound(c, word))
		}},
		{"associated types that double", "", func(f *forged) *demangle.Node {
			c := f.declare(metadata.KindStruct, "G", 1)
			f.associated["M.G"] = tuple(param, param)
			t := word
			for range 100 {
				t = member(bound(c, t))
			}
			return t
		}},
		{"shared tuples of metatypes", "limits", func(f *forged) *demangle.Node {
			t := node(demangle.Metatype, node(demangle.Type, word))
			for range 100 {
				t = tuple(t, t)
			}
			return holding(f.declare(metadata.KindStruct, "S", 0), t)
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f, engine := newForged()
			if l := engine.Of(test.forge(f)); l.IsKnown() || !strings.Contains(l.Unknown, test.reason) {
				t.Errorf("got size %d, unknown because %.200q; want %q", l.Size, l.Unknown, test.reason)
			}
			if l := engine.Of(tuple(builtin("Int8"), builtin("Int16"))); l.Size != 4 {
				t.Errorf("afterwards, a plain tuple has size %d (%s)", l.Size, l.Unknown)
			}
		})
	}
}

func TestClassThatInheritsFromItself(t *testing.T) {
	f, engine := newForged()
	c := f.declare(metadata.KindClass, "C", 0)
	c.Nominal.Class = &metadata.Class{Superclass: c.Tree}
	if l := engine.Instance(c.Tree); !strings.Contains(l.Unknown, "inherits from itself") {
		t.Errorf("got size %d, unknown because %q", l.Size, l.Unknown)
	}
}

func TestCountlessEmptyFieldsAreNotVisited(t *testing.T) {
	f, engine := newForged()
	payload := tuple(f.doubled(tuple(), 200), builtin("NativeObject"))
	l := engine.Of(holding(f.declare(metadata.KindEnum, "E", 0), payload, payload))
	if held := slices.Collect(l.References(make([]byte, 8))); l.Size != 8 || len(held) != 1 {
		t.Errorf("got %d references in %d bytes (%s), want 1 in 8", len(held), l.Size, l.Unknown)
	}
}

func TestStoredFiguresThatLie(t *testing.T) {
	f, engine := newForged()
	object := builtin("NativeObject")
	liar := holding(f.declare(metadata.KindStruct, "S", 0), object, object, object)
	f.stored["M.S"] = &metadata.StoredLayout{
		Size: 9, Alignment: 8, ExtraInhabitants: 7, IsBitwiseTakable: true, FieldOffsets: []uint64{0, 8, 1 << 50},
	}
	l := engine.Of(liar)
	if held := slices.Collect(l.References(make([]byte, 9))); !l.Disagrees || len(held) != 1 {
		t.Errorf("got %d references and Disagrees %t, want only the one that fits, and true", len(held), l.Disagrees)
	}
	if l := engine.Of(holding(f.declare(metadata.KindEnum, "E", 0), liar, object)); l.IsKnown() {
		t.Errorf("an enum around it has size %d, though its spare bits are unknown", l.Size)
	}
}

func TestBytesThatAreNoValue(t *testing.T) {
	f, engine := newForged()
	l := engine.Of(holding(f.declare(metadata.KindEnum, "E", 0), builtin("Word"), builtin("NativeObject")))
	for _, value := range [][]byte{nil, make([]byte, 8), {8: 2}, {8: 0xff}} {
		if i, ok := l.Case(value); ok {
			t.Errorf("%x is case %d", value, i)
		}
		for held := range l.References(value) {
			t.Errorf("%x has a reference at %d", value, held.Offset)
		}
	}
	if _, ok := l.Pattern(2); ok {
		t.Error("a case past the last has a pattern")
	}
}
