package source

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// composition reads "P & Q", or a type on its own.
func (p *parser) composition() *demangle.Node {
	var c composed
	for first := true; first || p.accept("&"); first = false {
		if p.accept("~") {
			c.suppress(p)
			continue
		}
		start := p.at
		t := p.postfix()
		if p.skipSpace(); first && !strings.HasPrefix(p.rest(), "&") {
			return t
		}
		// swift-demangle puts no parentheses in "(P & Q).Type".
		if !first && t.Kind == demangle.ExistentialMetatype && c.add(metadata.Unwrap(t.Child(0))) {
			return node(demangle.ExistentialMetatype, typeOf(c.existential()))
		}
		if !c.add(t) {
			p.at = start
			p.fail("only protocols and one class can be joined by &")
		}
	}
	return c.existential()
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
