package layout

import (
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A generic parameter that has no argument is laid out all the same if its Text
// is one of these.
const (
	classBound = "class-bound"

	// allClassBound extends that to its associated types. In a type whose layout
	// is the same for all arguments, any that matters can only be class-bound.
	allClassBound = "all class-bound"
)

// Generic returns c applied to its own parameters: the type whose layout holds
// for any arguments, as far as it is known.
func (e *Engine) Generic(c *metadata.Context) *demangle.Node {
	args := c.ParamTypes()
	for _, requirement := range c.Requirements {
		i := metadata.ParamIndex(c.Params, requirement.Child(0))
		switch bound := requirement.Child(1); {
		case i < 0:
		case requirement.Kind == demangle.DependentGenericSameTypeRequirement && !c.Params[i].IsKey:
			args[i] = bound
		case requirement.Kind == demangle.DependentGenericLayoutRequirement,
			requirement.Kind == demangle.DependentGenericConformanceRequirement && e.constrainsToClass(bound):
			args[i] = marked(c.Params[i], classBound)
		}
	}
	return c.Bind(args)
}

func marked(p metadata.Param, mark string) *demangle.Node {
	t := p.Type()
	t.Child(0).Text = mark
	return t
}

func (e *Engine) constrainsToClass(bound *demangle.Node) bool {
	if metadata.Unbound(bound).Kind == demangle.Class {
		return true
	}
	traits, _ := e.protocol(bound)
	return traits.classBound
}

func (e *Engine) parameter(t *demangle.Node) *Layout {
	root := t
	for root != nil && root.Kind == demangle.DependentMemberType {
		root = metadata.Unwrap(root.Child(0))
	}
	switch {
	case root == nil || root.Kind != demangle.DependentGenericParamType:
		return unknown(t, "no conformance in reach gives "+t.String())
	case root.Text == allClassBound || t.Text == classBound:
		return e.reference(t, anyObject)
	}
	return unknown(t, "it depends on the generic argument "+t.String())
}

// bindings are the arguments of the declaration whose fields are being laid out.
type bindings struct {
	params []metadata.Param
	args   []*demangle.Node
}

func (e *Engine) apply(t *demangle.Node, b bindings) *demangle.Node {
	if len(b.args) == 0 {
		return t
	}
	return e.simplify(metadata.Substitute(t, b.params, b.args))
}

// stored returns the layout of a field or a payload, given its declared type.
func (e *Engine) stored(declared *demangle.Node, b bindings) *Layout {
	return e.of(e.apply(e.lower(declared), b))
}

// thin is the Text of a metatype that takes no storage.
const thin = "thin"

// lower marks the thin metatypes in a declared type. The compiler looks for them
// through tuples and optionals, and no further.
func (e *Engine) lower(n *demangle.Node) *demangle.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == demangle.Metatype && hasOneValue(n):
		return &demangle.Node{Kind: n.Kind, Text: thin, Children: n.Children}
	case !isTransparent(n) || !e.descend():
		return n
	}
	lowered := n
	for i, child := range n.Children {
		if child = e.lower(child); child != n.Children[i] {
			if lowered == n {
				lowered = &demangle.Node{Kind: n.Kind, Children: slices.Clone(n.Children)}
			}
			lowered.Children[i] = child
		}
	}
	e.depth--
	return lowered
}

func isTransparent(n *demangle.Node) bool {
	switch n.Kind {
	case demangle.Type, demangle.TypeList, demangle.Tuple, demangle.TupleElement:
		return true
	}
	return n.Kind == demangle.BoundGenericEnum && source.StdlibName(n) == "Optional"
}

// hasOneValue reports whether a metatype needs no storage. That goes by the type
// as it is declared: one that arrives as a generic argument is always a pointer.
func hasOneValue(metatype *demangle.Node) bool {
	switch instance := metadata.Unbound(metatype.Find(demangle.Type)); {
	case instance == nil:
		return false
	case instance.Kind == demangle.Metatype:
		return hasOneValue(instance)
	default:
		return !slices.Contains([]demangle.Kind{
			demangle.Class, demangle.DynamicSelf, demangle.DependentGenericParamType, demangle.DependentMemberType,
		}, instance.Kind)
	}
}

// simplify replaces associated types with what they stand for, and expands packs.
func (e *Engine) simplify(t *demangle.Node) *demangle.Node {
	return metadata.Rewrite(t, func(n *demangle.Node) *demangle.Node {
		switch n.Kind {
		case demangle.DependentMemberType:
			if witness := e.associatedType(n); witness != nil {
				return metadata.Unwrap(witness)
			}
		case demangle.Tuple:
			return expandPacks(n)
		}
		return n
	})
}

func (e *Engine) associatedType(member *demangle.Node) *demangle.Node {
	conformer, name := member.Child(0), metadata.Unwrap(member.Child(1)).Child(0)
	if name == nil || !e.descend() {
		return nil
	}
	defer func() { e.depth-- }()
	// A class inherits its conformances.
	for range MaxDepth {
		if !metadata.IsDeclaration(metadata.Unbound(conformer)) {
			return nil
		}
		c := e.Declaration(conformer)
		if c == nil {
			return nil
		}
		b := bindings{c.Params, metadata.Arguments(conformer)}
		for library := range e.libraries {
			if witness := library.AssociatedType(conformer, name.Text); witness != nil {
				return e.apply(witness, b)
			}
		}
		if c.Nominal == nil || c.Nominal.Class == nil || c.Nominal.Class.Superclass == nil {
			return nil
		}
		conformer = e.apply(c.Nominal.Class.Superclass, b)
	}
	return nil
}

// expandPacks replaces each "repeat" in a tuple, once its packs are known, with
// an element for each of their members.
func expandPacks(tuple *demangle.Node) *demangle.Node {
	var elements []*demangle.Node
	expanded := false
	for _, element := range tuple.Children {
		expansion := metadata.Unwrap(element.Find(demangle.Type))
		count := metadata.Unwrap(expansion.Child(1))
		if count == nil || expansion.Kind != demangle.PackExpansion || count.Kind != demangle.Pack {
			elements = append(elements, element)
			continue
		}
		expanded = true
		for i := range count.Children {
			member := metadata.Rewrite(expansion.Child(0), func(n *demangle.Node) *demangle.Node {
				if n.Kind == demangle.Pack && i < len(n.Children) {
					return metadata.Unwrap(n.Children[i])
				}
				return n
			})
			member = &demangle.Node{Kind: demangle.Type, Children: []*demangle.Node{metadata.Unwrap(member)}}
			elements = append(elements, &demangle.Node{Kind: demangle.TupleElement, Children: []*demangle.Node{member}})
		}
	}
	if !expanded {
		return tuple
	}
	return &demangle.Node{Kind: demangle.Tuple, Children: elements}
}
