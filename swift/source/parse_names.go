package source

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// named reads a dotted name, up to and with its first generic arguments.
func (p *parser) named() *demangle.Node {
	p.skipSpace()
	start := p.at
	path := p.path()
	name := strings.Join(path, ".")
	switch strings.TrimPrefix(name, "Swift.") {
	case "Any":
		return new(composed).existential()
	case "AnyObject":
		return (&composed{anyObject: true}).existential()
	case "AnyClass":
		return node(demangle.ExistentialMetatype, typeOf((&composed{anyObject: true}).existential()))
	case "Void":
		return node(demangle.Tuple)
	case "Builtin.FixedArray":
		p.expect("<")
		return node(demangle.BuiltinFixedArray, p.arguments()...)
	}
	if len(path) == 2 && path[0] == "Builtin" {
		return leaf(demangle.BuiltinTypeName, name)
	}
	t, err := p.lookUp(name)
	if err == nil {
		return p.applied(t)
	}
	if root, _ := p.lookUp(path[0]); len(path) > 1 && root != nil && !metadata.IsDeclaration(root) {
		return p.members(root, path[0], path[1:])
	}
	p.at = start
	p.failWith(err)
	return node(demangle.ErrorType)
}

func (p *parser) lookUp(name string) (*demangle.Node, error) {
	if p.err != nil {
		return nil, p.err
	}
	t, err := p.resolve(name)
	if err != nil {
		return nil, err
	}
	return metadata.Unwrap(t), nil
}

// path reads names joined by dots, stopping before ".Type" and ".Protocol".
func (p *parser) path() []string {
	path := []string{p.component()}
	for {
		before := p.at
		if !p.acceptDot() || p.keyword("Type") || p.keyword("Protocol") {
			p.at = before
			return path
		}
		if path = append(path, p.component()); len(path) > MaxTypeDepth {
			p.fail("the name has more than %d parts", MaxTypeDepth)
		}
	}
}

// members applies path to base, which is called name. Each step is a nested type
// if there is one, and otherwise an associated type.
func (p *parser) members(base *demangle.Node, name string, path []string) *demangle.Node {
	for ; len(path) > 0; path = path[1:] {
		p.nest()
		if metadata.IsDeclaration(metadata.Unbound(base)) {
			name += "." + path[0]
			if nested, _ := p.lookUp(name); metadata.IsDeclaration(nested) {
				base = within(base, nested)
				continue
			}
		}
		member := node(demangle.DependentAssociatedTypeRef, leaf(demangle.Identifier, path[0]))
		// swift-demangle names the protocol too: "A.Swift.Sequence.Element".
		if len(path) > 2 {
			if protocol, _ := p.lookUp(path[0] + "." + path[1]); protocol != nil && protocol.Kind == demangle.Protocol {
				path = path[2:]
				member.Children = []*demangle.Node{leaf(demangle.Identifier, path[0]), typeOf(protocol)}
			}
		}
		base = node(demangle.DependentMemberType, typeOf(base), member)
	}
	return p.applied(base)
}

// within returns the declaration nested with outer, which may have generic
// arguments, as its context.
func within(outer, nested *demangle.Node) *demangle.Node {
	if context := nested.Child(0); context.Kind == demangle.Extension {
		outer = node(demangle.Extension, context.Child(0), outer)
	}
	return node(nested.Kind, outer, nested.Child(1))
}

// applied gives t the generic arguments that follow, if any. A protocol becomes
// its existential.
func (p *parser) applied(t *demangle.Node) *demangle.Node {
	switch {
	case t.Kind == demangle.Protocol:
		c := composed{protocols: []*demangle.Node{typeOf(t)}}
		if p.accept("<") {
			p.list(">", func() { c.constraints = append(c.constraints, p.primaryArgument()) })
		}
		return c.existential()
	case metadata.IsDeclaration(t) && p.accept("<"):
		return bind(t, p.arguments())
	}
	return t
}

func (p *parser) arguments() (args []*demangle.Node) {
	p.list(">", func() { args = append(args, typeOf(p.typ())) })
	return args
}

func bind(declaration *demangle.Node, args []*demangle.Node) *demangle.Node {
	kind := demangle.BoundGenericOtherNominalType
	switch declaration.Kind {
	case demangle.Class:
		kind = demangle.BoundGenericClass
	case demangle.Structure:
		kind = demangle.BoundGenericStructure
	case demangle.Enum:
		kind = demangle.BoundGenericEnum
	case demangle.TypeAlias:
		kind = demangle.BoundGenericTypeAlias
	}
	return node(kind, typeOf(declaration), node(demangle.TypeList, args...))
}

// standard returns a generic type of the standard library.
func standard(kind demangle.Kind, name string, args ...*demangle.Node) *demangle.Node {
	for i, arg := range args {
		args[i] = typeOf(arg)
	}
	return bind(node(kind, leaf(demangle.Module, "Swift"), leaf(demangle.Identifier, name)), args)
}

// primaryArgument reads the "Int" of "any Collection<Int>", which swift-demangle
// writes "Self.Element == Int". Source does not name the associated type.
func (p *parser) primaryArgument() *demangle.Node {
	name, start := "_", p.at
	if p.keyword("Self") && p.acceptDot() {
		path := p.path()
		name = path[len(path)-1]
	}
	if !p.accept("==") {
		name, p.at = "_", start
	}
	member := node(demangle.DependentMemberType, typeOf(node(demangle.ConstrainedExistentialSelf)),
		node(demangle.DependentAssociatedTypeRef, leaf(demangle.Identifier, name)))
	return node(demangle.DependentGenericSameTypeRequirement, typeOf(member), typeOf(p.typ()))
}

// composed gathers the members of an existential type.
type composed struct {
	protocols, constraints []*demangle.Node
	superclass             *demangle.Node
	anyObject              bool
}

// add reports false if t cannot be a member.
func (c *composed) add(t *demangle.Node) bool {
	if t.Kind == demangle.ConstrainedExistential {
		c.constraints = append(c.constraints, t.Child(1).Children...)
		t = metadata.Unwrap(t.Child(0))
	}
	if !isExistential(t) {
		ok := c.superclass == nil && metadata.Unbound(t).Kind == demangle.Class
		c.superclass = t
		return ok
	}
	for _, protocol := range metadata.Protocols(t) {
		same := func(other *demangle.Node) bool { return metadata.Unwrap(other) == metadata.Unwrap(protocol) }
		if !slices.ContainsFunc(c.protocols, same) {
			c.protocols = append(c.protocols, protocol)
		}
	}
	c.anyObject = c.anyObject || t.Kind == demangle.ProtocolListWithAnyObject
	return t.Kind != demangle.ProtocolListWithClass || c.add(metadata.Unwrap(t.Child(1)))
}

// suppress reads what follows "~".
func (c *composed) suppress(p *parser) {
	p.accept("Swift.")
	for _, protocol := range []metadata.Invertible{metadata.Copyable, metadata.Escapable} {
		if p.keyword(protocol.String()) {
			c.constraints = append(c.constraints, node(demangle.DependentGenericInverseConformanceRequirement,
				typeOf(node(demangle.ConstrainedExistentialSelf)), &demangle.Node{Kind: demangle.Index, Index: uint64(protocol)}))
			return
		}
	}
	p.expected("Copyable or Escapable")
}

func (c *composed) existential() *demangle.Node {
	t := node(demangle.ProtocolList, node(demangle.TypeList, c.protocols...))
	if c.superclass != nil {
		t = node(demangle.ProtocolListWithClass, t, typeOf(c.superclass))
	} else if c.anyObject {
		t = node(demangle.ProtocolListWithAnyObject, t)
	}
	if len(c.constraints) == 0 {
		return t
	}
	return node(demangle.ConstrainedExistential, typeOf(t), node(demangle.ConstrainedExistentialRequirementList, c.constraints...))
}
