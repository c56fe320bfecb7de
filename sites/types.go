package sites

import (
	"cmp"
	"iter"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

const stdlib = "Swift"

// spell prints a type in full. It is "" for nil.
func spell(t *demangle.Node) string { return printTree(t, demangle.Options{}) }

// spellShort prints a member without its module or its type.
func spellShort(member *demangle.Node) string {
	return printTree(member, demangle.Options{Simplified: true})
}

func printTree(n *demangle.Node, options demangle.Options) string {
	if n == nil {
		return ""
	}
	text, _ := options.Append(make([]byte, 0, 64), n) // What does not print is unknown.
	return memory.String(text)
}

// typeNamedAt returns the type whose mangled name is at addr, or nil.
func (f *Finder) typeNamedAt(addr memory.Address) *demangle.Node {
	return f.types.get(addr, func() fact { return factAbout(metatype, f.program.Swift().Type(addr)) }).t
}

// declaration returns the image's own record of a type or a protocol, or nil.
func (f *Finder) declaration(t *demangle.Node) *metadata.Context {
	if !metadata.IsDeclaration(metadata.Unbound(t)) {
		return nil
	}
	return f.program.Swift().Declaration(t)
}

// ancestry yields a class and its ancestors, as far as the image declares them.
func (f *Finder) ancestry(class *demangle.Node) iter.Seq[*metadata.Context] {
	return func(yield func(*metadata.Context) bool) {
		for range metadata.MaxNesting {
			c := f.declaration(class)
			if c == nil || c.Nominal == nil || c.Nominal.Class == nil || !yield(c) {
				return
			}
			class = c.Nominal.Class.Superclass
		}
	}
}

// fieldOfClass says what the word at an offset in an object means.
func (f *Finder) fieldOfClass(class *demangle.Node, offset int64) fact {
	for c := range f.ancestry(class) {
		if t, within := f.fieldAt(c, offset); t != nil {
			return f.wordOf(t, within, 0)
		}
	}
	return fact{}
}

// fieldAt returns the type of the last of c's own fields to start at or before an
// offset, and the distance from its start.
func (f *Finder) fieldAt(c *metadata.Context, offset int64) (*demangle.Node, int64) {
	stored := f.program.Swift().StoredLayout(c.Tree)
	if stored == nil || len(stored.FieldOffsets) != len(c.Nominal.Fields) || uint64(offset) >= stored.Size {
		return nil, 0
	}
	for i := len(stored.FieldOffsets) - 1; i >= 0; i-- {
		// An empty field of a class is recorded at 0.
		if start := int64(stored.FieldOffsets[i]); start <= offset && (start > 0 || c.Kind != metadata.KindClass) {
			return c.Nominal.Fields[i].Type, offset - start
		}
	}
	return nil, 0
}

// wordOf says what the word at an offset in a value of type t means.
func (f *Finder) wordOf(t *demangle.Node, offset int64, depth int) fact {
	if t = withoutOptional(t); t == nil || depth > maxNesting {
		return fact{}
	}
	if found := objectFact(t); found.of != meaningless && offset == 0 {
		return found
	}
	if protocol := f.soleProtocol(t); protocol != nil {
		if protocol.Protocol.IsClassBound && offset == word || !protocol.Protocol.IsClassBound && offset == existentialTableAt {
			return factAbout(witnessTable, protocol.Tree)
		}
	} else if c := f.declaration(t); c != nil && c.Kind == metadata.KindStruct {
		field, within := f.fieldAt(c, offset)
		return f.wordOf(field, within, depth+1)
	}
	return fact{}
}

// soleProtocol returns the protocol of an existential that has just one, if the image declares it.
func (f *Finder) soleProtocol(t *demangle.Node) *metadata.Context {
	if t.Kind == demangle.ProtocolList {
		if protocols := metadata.Protocols(t); len(protocols) == 1 {
			if c := f.declaration(protocols[0]); c != nil && c.Protocol != nil && !c.Protocol.IsObjC {
				return c
			}
		}
	}
	return nil
}

// objectFact is the fact of a value of type t, if that is an object or an array of them.
func objectFact(t *demangle.Node) fact {
	if t = withoutOptional(t); isClass(t) {
		return factAbout(instance, t)
	}
	if arguments := metadata.Arguments(t); len(arguments) == 1 && isClass(arguments[0]) {
		if name := standardName(t); name == "Array" || name == "ContiguousArray" {
			return factAbout(elements, arguments[0])
		}
	}
	return fact{}
}

func isClass(t *demangle.Node) bool {
	t = metadata.Unwrap(t)
	return t != nil && (t.Kind == demangle.Class || t.Kind == demangle.BoundGenericClass)
}

func withoutOptional(t *demangle.Node) *demangle.Node {
	if t = metadata.Unwrap(t); t != nil && metadata.IsBound(t) && standardName(t) == "Optional" {
		return metadata.Unwrap(t.Child(1).Child(0))
	}
	return t
}

// standardName returns the name of a top-level type of the standard library, or else "".
func standardName(t *demangle.Node) string {
	if t = metadata.Unwrap(t); t != nil && metadata.IsBound(t) {
		t = metadata.Unwrap(t.Child(0))
	}
	if module := t.Child(0); metadata.IsDeclaration(t) && module.Kind == demangle.Module && module.Text == stdlib {
		return t.Child(1).Text
	}
	return ""
}

func standardType(kind demangle.Kind, name string) *demangle.Node {
	return node(kind, &demangle.Node{Kind: demangle.Module, Text: stdlib}, &demangle.Node{Kind: demangle.Identifier, Text: name})
}

// placeholder stands for a generic argument that is known only at run time.
func placeholder() *demangle.Node {
	return typeNode(&demangle.Node{Kind: demangle.Identifier, Text: "_"})
}

// bind applies a top-level generic type to its arguments.
func bind(t *demangle.Node, arguments ...*demangle.Node) *demangle.Node {
	types := make([]*demangle.Node, len(arguments))
	for i, argument := range arguments {
		types[i] = typeNode(cmp.Or(argument, placeholder()))
	}
	return metadata.Apply(t, nil, types...)
}

func typeNode(t *demangle.Node) *demangle.Node { return node(demangle.Type, metadata.Unwrap(t)) }

func node(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}
