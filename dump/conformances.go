package dump

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// addConformances hands each conformance to the type or extension that declares it.
func (b *builder) addConformances() {
	for _, c := range b.catalog.Conformances {
		conformer := b.byContext[c.Type.Context]
		module := cmp.Or(c.Module, metadata.ModuleOf(c.Type.Type), metadata.ModuleOf(c.Protocol.Type))
		d := b.extension(module, conformer, c.Type.Type, c.Conditions)
		d.conformances = append(d.conformances, c)
	}
	for _, c := range b.catalog.Types {
		for _, conditional := range c.Conditional {
			b.addConditionalInvertible(b.byContext[c], conditional)
		}
	}
}

// addConditionalInvertible adds "extension Box: Copyable where A: Copyable".
// Metadata can say only that a parameter may lack the protocol, so the
// conditions are the parameters of which it no longer says so.
func (b *builder) addConditionalInvertible(d *declaration, conditional metadata.ConditionalInvertible) {
	if d == nil {
		return
	}
	var conditions []*demangle.Node
	for _, requirement := range d.context.Requirements {
		if requirement.Kind != demangle.DependentGenericInverseConformanceRequirement {
			continue
		}
		text := b.name(requirement)
		if slices.ContainsFunc(conditional.Requirements, func(kept *demangle.Node) bool { return b.name(kept) == text }) {
			continue
		}
		conditions = append(conditions, &demangle.Node{
			Kind:     demangle.DependentGenericConformanceRequirement,
			Children: []*demangle.Node{requirement.Child(0), metadata.Invertible(requirement.Child(1).Index).Type()},
		})
	}
	if extension := b.extension(d.Module, d, d.tree, conditions); extension != d {
		extension.inherits = append(extension.inherits, conditional.Protocol.String())
	}
}

// finishConformances adds d's conformances to what it inherits, and reports them.
func (b *builder) finishConformances(d *declaration) []*Conformance {
	d.AssociatedTypes = []AssociatedType{}
	slices.SortStableFunc(d.conformances, func(x, y *metadata.Conformance) int {
		return cmp.Compare(b.name(x.Protocol.Type), b.name(y.Protocol.Type))
	})
	reported := make([]*Conformance, 0, len(d.conformances))
	for _, c := range d.conformances {
		if b.exhausted() {
			break
		}
		out := &Conformance{
			Type: b.name(c.Type.Type), Protocol: b.name(c.Protocol.Type), Module: optional.Of(c.Module),
			Address: c.Address, Retroactive: c.IsRetroactive,
			Conditions: make([]string, len(c.Conditions)), AssociatedTypes: b.typeWitnesses(d, c),
		}
		for i, condition := range c.Conditions {
			out.Conditions[i] = b.name(condition)
		}
		reported = append(reported, out)

		spelled := d.scope.Type(c.Protocol.Type)
		if c.Isolation != nil {
			spelled = "@" + d.scope.Type(c.Isolation) + " " + spelled
		}
		// Each module that uses a C type synthesises its conformances anew.
		if len(d.inherits) == 0 || d.inherits[len(d.inherits)-1] != spelled {
			d.inherits = append(d.inherits, b.spend(spelled))
		}
	}
	slices.SortFunc(d.AssociatedTypes, func(x, y AssociatedType) int { return cmp.Compare(x.Source, y.Source) })
	d.AssociatedTypes = slices.Compact(d.AssociatedTypes)
	return reported
}

// typeWitnesses reports the associated types of c, and gives d a typealias for
// each that source would need one for.
func (b *builder) typeWitnesses(d *declaration, c *metadata.Conformance) []AssociatedType {
	witnesses := make([]AssociatedType, len(c.AssociatedTypes))
	for i, w := range c.AssociatedTypes {
		if b.exhausted() {
			break
		}
		name, spelled := source.TypeIdentifier(w.Name), d.scope.Type(w.Type)
		witnesses[i] = AssociatedType{w.Name, b.name(w.Type), b.spend("typealias " + name + " = " + spelled)}
		nested := b.catalog.Declaration(w.Type)
		isNested := nested != nil && nested.Name == w.Name && nested.Scope() == c.Type.Context
		if !isNested && spelled != name {
			d.AssociatedTypes = append(d.AssociatedTypes, witnesses[i])
		}
	}
	return witnesses
}
