package source

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

func isExistential(n *demangle.Node) bool {
	switch n.Kind {
	case demangle.ProtocolList, demangle.ProtocolListWithClass, demangle.ProtocolListWithAnyObject,
		demangle.ConstrainedExistential:
		return true
	}
	return false
}

// isBareExistential reports whether n is Any or AnyObject, which take no "any".
func isBareExistential(n *demangle.Node) bool {
	return n != nil && (n.Kind == demangle.ProtocolList || n.Kind == demangle.ProtocolListWithAnyObject) &&
		len(metadata.Protocols(n)) == 0
}

// existential writes an existential type, then suffix, which binds to the whole
// of a composition.
func (p *printer) existential(n *demangle.Node, suffix string) {
	if !isBareExistential(n) {
		p.write("any ")
	}
	var constraints []*demangle.Node
	if n.Kind == demangle.ConstrainedExistential && len(n.Children) == 2 {
		n, constraints = metadata.Unwrap(n.Child(0)), n.Child(1).Children
	}
	if n.Kind == demangle.ExistentialMetatype {
		n, suffix = metadata.Unwrap(n.Find(demangle.Type)), ".Type"+suffix
	}
	parts := p.composition(n, constraints)
	grouped := suffix != "" && len(parts) > 1
	if grouped {
		p.write("(")
	}
	for i, part := range parts {
		if i > 0 {
			p.write(" & ")
		}
		part()
	}
	if grouped {
		p.write(")")
	}
	p.write(suffix)
}

// composition returns a function that writes each member of an existential.
func (p *printer) composition(n *demangle.Node, constraints []*demangle.Node) []func() {
	var parts []func()
	word := func(text string) { parts = append(parts, func() { p.write(text) }) }
	if n != nil && n.Kind == demangle.ProtocolListWithClass {
		parts = append(parts, func() { p.typ(n.Child(1)) })
	}
	var primary []*demangle.Node
	for _, constraint := range constraints {
		if constraint.Kind == demangle.DependentGenericSameTypeRequirement {
			primary = append(primary, constraint)
		}
	}
	for _, protocol := range metadata.Protocols(n) {
		arguments := primary
		primary = nil
		parts = append(parts, func() { p.typ(protocol); p.primaryArguments(arguments) })
	}
	if n != nil && n.Kind == demangle.ProtocolListWithAnyObject {
		word("AnyObject")
	}
	for _, constraint := range constraints {
		if constraint.Kind == demangle.DependentGenericInverseConformanceRequirement {
			parts = append(parts, func() { p.constraint(constraint) })
		}
	}
	if parts == nil {
		word("Any")
	}
	return parts
}

// primaryArguments writes the "<Int>" of "any Collection<Int>". Names sort the
// associated types alphabetically, so where there are several, each is named.
func (p *printer) primaryArguments(constraints []*demangle.Node) {
	if len(constraints) == 0 {
		return
	}
	p.write("<")
	p.list(constraints, ", ", func(constraint *demangle.Node) {
		if len(constraints) > 1 {
			p.write(comment(associatedTypeName(metadata.Unwrap(constraint.Child(0)))) + " ")
		}
		p.typ(constraint.Child(1))
	})
	p.write(">")
}

func (p *printer) existentialMetatype(n *demangle.Node) {
	if instance := metadata.Unwrap(n.Find(demangle.Type)); instance != nil && isExistential(instance) {
		p.existential(instance, ".Type")
	} else {
		p.typ(instance)
		p.write(".Type")
	}
}
