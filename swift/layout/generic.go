package layout

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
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

// apply gives t the arguments in b.
func (e *Engine) apply(t *demangle.Node, b bindings) *demangle.Node {
	if len(b.args) == 0 {
		return t
	}
	return e.simplify(metadata.Substitute(t, b.params, b.args))
}

// member returns the layout of a field or a payload, given its declared type.
func (e *Engine) member(declared *demangle.Node, b bindings) *Layout {
	return e.of(e.apply(e.markThin(declared), b))
}
