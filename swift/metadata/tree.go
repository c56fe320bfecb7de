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

// Bind returns c applied to an argument for each of its Params.
func (c *Context) Bind(args []*demangle.Node) *demangle.Node {
	switch {
	case len(args) == 0 || c.Parent == nil:
		return c.Tree
	case c.Kind == KindExtension:
		return node(demangle.Extension, c.Parent.Tree, Unwrap(Substitute(c.Extended, c.Params, args)))
	case !c.Kind.IsNominal():
		return c.Tree
	}
	// The anonymous context around a private type repeats that type's parameters.
	scope := c.Scope()
	inherited := min(len(scope.Params), len(args))
	tree := withChild(c.Tree, 0, scope.Bind(args[:inherited]))
	if inherited == len(args) {
		return tree
	}
	return node(kinds[c.Kind].bound, typeNode(tree), node(demangle.TypeList, args[inherited:]...))
}

// Substitute returns the type n with each of params replaced by its argument.
func Substitute(n *demangle.Node, params []Param, args []*demangle.Node) *demangle.Node {
	if len(args) == 0 {
		return n
	}
	return Rewrite(n, func(n *demangle.Node) *demangle.Node {
		if n.Kind == demangle.DependentGenericParamType {
			if i := ParamIndex(params, n); 0 <= i && i < len(args) {
				return Unwrap(args[i])
			}
		}
		return n
	})
}

// Rewrite returns the type n with each node replaced by what replace returns for
// it, children first. It copies only what changes.
func Rewrite(n *demangle.Node, replace func(*demangle.Node) *demangle.Node) *demangle.Node {
	r := rewriter{replace: replace}
	return r.visit(n)
}

type rewriter struct {
	replace func(*demangle.Node) *demangle.Node
	visits  int
	done    map[*demangle.Node]*demangle.Node
}

func (r *rewriter) visit(n *demangle.Node) *demangle.Node {
	// An extension's signature speaks of its own parameters.
	if n == nil || n.Kind == demangle.DependentGenericSignature {
		return n
	}
	if result := r.done[n]; result != nil {
		return result
	}
	// Subtrees are shared, perhaps exponentially often. Most trees are too small to care.
	if r.visits++; r.visits == 256 {
		r.done = map[*demangle.Node]*demangle.Node{}
	}
	result := n
	for i, child := range n.Children {
		result = withChild(result, i, r.visit(child))
	}
	if result = r.replace(result); r.done != nil {
		r.done[n] = result
	}
	return result
}

// ParamIndex returns the index in params of the parameter that the type n is, or -1.
func ParamIndex(params []Param, n *demangle.Node) int {
	if n = Unwrap(n); n == nil || n.Kind != demangle.DependentGenericParamType || len(n.Children) < 2 {
		return -1
	}
	return slices.IndexFunc(params, func(p Param) bool {
		return p.Depth == n.Children[0].Index && p.Index == n.Children[1].Index
	})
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
