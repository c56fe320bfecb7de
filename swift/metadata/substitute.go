package metadata

import (
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
)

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
	const visitsBeforeRemembering = 256
	if r.visits++; r.visits == visitsBeforeRemembering {
		r.done = map[*demangle.Node]*demangle.Node{}
	}
	result := n
	for i, child := range n.Children {
		result = withChild(result, i, r.visit(child))
	}
	result = r.replace(result)
	if r.done != nil {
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
