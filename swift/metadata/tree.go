package metadata

import (
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

func node(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}

func typeNode(n *demangle.Node) *demangle.Node { return node(demangle.Type, n) }

func moduleNode(name string) *demangle.Node {
	return &demangle.Node{Kind: demangle.Module, Text: name}
}

func identifier(text string) *demangle.Node {
	return &demangle.Node{Kind: demangle.Identifier, Text: text}
}

func index(i uint64) *demangle.Node { return &demangle.Node{Kind: demangle.Index, Index: i} }

// Unknown returns a type that stands for one that cannot be known: an ErrorType
// node with the reason as its Text.
func Unknown(reason string) *demangle.Node {
	return typeNode(&demangle.Node{Kind: demangle.ErrorType, Text: reason})
}

// Unwrap returns what is inside the Type nodes around n.
func Unwrap(n *demangle.Node) *demangle.Node {
	for n != nil && n.Kind == demangle.Type && len(n.Children) > 0 {
		n = n.Children[0]
	}
	return n
}

// IsDeclaration reports whether n names a type or a protocol. Its children are
// then its context and its name.
func IsDeclaration(n *demangle.Node) bool {
	if n == nil || len(n.Children) < 2 {
		return false
	}
	switch n.Kind {
	case demangle.Class, demangle.Structure, demangle.Enum, demangle.Protocol, demangle.TypeAlias,
		demangle.OtherNominalType:
		return true
	}
	return false
}

// IsBound reports whether n applies a declaration, its first child, to the
// generic arguments under its second.
func IsBound(n *demangle.Node) bool {
	if n == nil || len(n.Children) < 2 {
		return false
	}
	switch n.Kind {
	case demangle.BoundGenericClass, demangle.BoundGenericStructure, demangle.BoundGenericEnum,
		demangle.BoundGenericProtocol, demangle.BoundGenericTypeAlias, demangle.BoundGenericOtherNominalType,
		demangle.BoundGenericFunction:
		return true
	}
	return false
}

// ModuleOf returns the module that declares n, which for a member of an
// extension is the extension's. It is "" for a type that has no name.
func ModuleOf(n *demangle.Node) string {
	if module := firstOfKind(n, demangle.Module); module != nil {
		return module.Text
	}
	return ""
}

// Unbound returns the declaration that a type names, with no generic arguments
// at any level. Other types are returned unwrapped.
func Unbound(n *demangle.Node) *demangle.Node {
	n = Unwrap(n)
	switch {
	case IsBound(n):
		return Unbound(n.Child(0))
	case IsDeclaration(n):
		return withChild(n, 0, Unbound(n.Child(0)))
	case n != nil && n.Kind == demangle.Extension && len(n.Children) > 1:
		return withChild(n, 1, Unbound(n.Child(1)))
	}
	return n
}

// withChild returns n, or a copy of it, whose i'th child is child.
func withChild(n *demangle.Node, i int, child *demangle.Node) *demangle.Node {
	if n.Children[i] == child {
		return n
	}
	changed := *n
	changed.Children = slices.Clone(n.Children)
	changed.Children[i] = child
	return &changed
}

// Arguments returns the generic arguments of a type and of the contexts around
// it, in the order of its [Generics].Params.
func Arguments(n *demangle.Node) []*demangle.Node { return slices.Concat(argumentLevels(n)...) }

func argumentLevels(n *demangle.Node) [][]*demangle.Node {
	n = Unwrap(n)
	switch {
	case IsBound(n):
		return append(argumentLevels(n.Child(0)), n.Child(1).Children)
	case IsDeclaration(n):
		return argumentLevels(n.Child(0))
	case n != nil && n.Kind == demangle.Extension:
		return argumentLevels(n.Child(1))
	}
	return nil
}

// DescriptorOf returns the address of the descriptor of the declaration that a
// type names, if a [Reader] reached it through that descriptor, or else 0.
// Private types are told apart by this alone.
func DescriptorOf(n *demangle.Node) memory.Address {
	for n = Unwrap(n); IsBound(n); {
		n = Unwrap(n.Child(0))
	}
	if !IsDeclaration(n) {
		return 0
	}
	return memory.Address(n.Child(1).Index)
}

// Path returns the dotted name of a declaration, with no generic arguments and
// no mention of extensions, so that it is the same however a name reaches it.
// The discriminators of private and local declarations stay in.
func Path(n *demangle.Node) string { return string(AppendPath(nil, n)) }

// AppendPath appends the [Path] of n to dst.
func AppendPath(dst []byte, n *demangle.Node) []byte {
	switch n = Unwrap(n); {
	case n == nil:
		return dst
	case n.Kind == demangle.Module || n.Kind == demangle.Identifier:
		return append(dst, n.Text...)
	case IsBound(n):
		return AppendPath(dst, n.Child(0))
	case n.Kind == demangle.Extension:
		return AppendPath(dst, n.Child(1))
	case IsDeclaration(n):
		return AppendPath(append(AppendPath(dst, n.Child(0)), '.'), n.Child(1))
	}
	dst, _ = demangle.Options{}.Append(dst, n) // what cannot be printed adds nothing
	return dst
}

// Protocols returns the protocols that an existential type lists.
func Protocols(existential *demangle.Node) []*demangle.Node {
	if list := firstOfKind(existential, demangle.TypeList); list != nil {
		return list.Children
	}
	return nil
}

// firstOfKind follows first children down to a node of the given kind.
func firstOfKind(n *demangle.Node, kind demangle.Kind) *demangle.Node {
	for n != nil && n.Kind != kind {
		n = n.Child(0)
	}
	return n
}
