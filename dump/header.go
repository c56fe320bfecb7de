package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// header spells a declaration up to its opening brace.
func (b *builder) header(d *declaration) string {
	c := d.context
	var name string
	var inherits []string
	where := d.where
	switch {
	case d.Kind == Extension:
		name = d.scope.Type(d.tree)
	case c == nil:
		name, _ = source.Name(d.tree.Child(1))
		name = source.TypeIdentifier(name)
		if slices.ContainsFunc(d.members, func(m *member) bool { return m.kind == Deinitializer }) {
			inherits = append(inherits, "~"+metadata.Copyable.String())
		}
	case d.Kind == Protocol:
		name = source.TypeIdentifier(c.Name)
		inherits, where = b.protocolSignature(d)
	default:
		name, where = source.TypeIdentifier(c.Name), b.addedRequirements(&d.scope, c.Requirements, c.Scope())
		for _, suppressed := range c.Nominal.Suppressed {
			inherits = append(inherits, "~"+suppressed.String())
		}
	}
	if d.superclass != nil {
		d.Superclass = b.name(d.superclass)
		inherits = slices.Insert(inherits, 0, d.scope.Type(d.superclass))
	}

	header := d.Kind + " " + name + d.scope.GenericParams(d.params)
	if d.Private && (c == nil || !c.IsLocal()) {
		header = "private " + header
	}
	if inherits = append(inherits, d.inherits...); len(inherits) > 0 {
		header += ": " + strings.Join(inherits, ", ")
	}
	return header + source.Where(where)
}

// protocolSignature sorts a protocol's requirements into what it inherits, what
// its associated types inherit, and a where clause for the rest.
func (b *builder) protocolSignature(d *declaration) (inherits, where []string) {
	protocol := d.context.Protocol
	bounds := map[string][]string{}
	for _, name := range protocol.AssociatedTypes {
		bounds["Self."+source.TypeIdentifier(name)] = nil
	}
	for _, requirement := range protocol.Signature {
		subject, constraint := d.scope.Type(requirement.Child(0)), b.spend(d.scope.Constraint(requirement))
		if b.exhausted() {
			break
		}
		switch _, isAssociated := bounds[subject]; {
		case constraint != "" && subject == "Self":
			inherits = append(inherits, constraint)
		case constraint != "" && isAssociated:
			bounds[subject] = append(bounds[subject], constraint)
		default:
			where = append(where, b.spend(d.scope.Requirement(requirement)))
		}
	}
	for _, name := range protocol.AssociatedTypes {
		text := "associatedtype " + source.TypeIdentifier(name)
		if list := bounds["Self."+source.TypeIdentifier(name)]; list != nil {
			text += ": " + strings.Join(list, ", ")
		}
		d.AssociatedTypes = append(d.AssociatedTypes, AssociatedType{Name: name, Source: b.spend(text)})
	}
	return inherits, where
}

// opaqueConstraints returns the "P" of each "some P" that an opaque type's
// descriptor describes.
func opaqueConstraints(scope *source.Scope, c *metadata.Context) []string {
	own := c.Params[min(len(c.Parent.Params), len(c.Params)):]
	constraints := make([][]string, len(own))
	for _, requirement := range c.Requirements {
		i := metadata.ParamIndex(own, requirement.Child(0))
		if i >= 0 && requirement.Kind != demangle.DependentGenericSameTypeRequirement {
			constraints[i] = append(constraints[i], scope.Constraint(requirement))
		}
	}
	spelled := slices.Repeat([]string{"Any"}, len(own))
	for i, list := range constraints {
		if list != nil {
			spelled[i] = strings.Join(list, " & ")
		}
	}
	return spelled
}
