package layouts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

const protocolAway = "the protocol's library is not at hand"

// witnessTables returns the program's conformances of a nominal type or, for an
// existential, the requirements of its protocols.
func (b *builder) witnessTables(t *demangle.Node) []*WitnessTable {
	tables, c := []*WitnessTable{}, declarationOf(b.engine.Engine, t)
	switch t = metadata.Unbound(t); t.Kind {
	case demangle.ProtocolList, demangle.ProtocolListWithAnyObject, demangle.ProtocolListWithClass, demangle.ConstrainedExistential:
		for _, protocol := range metadata.Protocols(t) {
			if !layout.IsMarker(protocol) && metadata.ModuleOf(protocol) != metadata.ForeignModule {
				tables = append(tables, b.requirements(protocol))
			}
		}
	}
	// What a program adds to every Optional or Array says little of one of them.
	if metadata.IsDeclaration(t) && (c == nil || len(c.Params) == 0 || b.catalogOf(c) == b.program.Swift()) {
		for _, conformance := range b.program.Swift().ConformancesOf(t) {
			tables = append(tables, b.conformance(conformance))
		}
		slices.SortStableFunc(tables, func(a, b *WitnessTable) int { return cmp.Compare(a.Protocol, b.Protocol) })
	}
	return tables
}

// protocol returns a protocol's declaration, or nil. Thousands of types conform to the same few.
func (b *builder) protocol(name *demangle.Node) *metadata.Context {
	c, seen := b.protocols[name]
	if !seen {
		c = b.engine.Declaration(name)
		b.protocols[name] = c
	}
	return c
}

// requirements returns a protocol's table, with nothing in its entries.
func (b *builder) requirements(protocol *demangle.Node) *WitnessTable {
	table := &WitnessTable{Protocol: b.spell(protocol), Entries: []*Slot{}}
	c := b.protocol(protocol)
	if c == nil || c.Protocol == nil || b.catalogOf(c) == nil {
		table.Unknown = protocolAway
		return table
	}
	slots := slices.Clone(b.slotsOf(c))
	table.Entries = slices.Grow(table.Entries, len(slots))
	for i := 0; i < len(slots) && b.spend(len(slots[i].Name)); i++ {
		table.Entries = append(table.Entries, &slots[i])
	}
	return table
}

func (b *builder) conformance(conformance *metadata.Conformance) *WitnessTable {
	table := b.requirements(conformance.Protocol.Type)
	table.Address = known(conformance.Table, conformance.Table != 0 && !conformance.IsInstantiated)
	for _, condition := range conformance.Conditions {
		table.Conditions = append(table.Conditions, new(source.Scope).Requirement(condition))
	}
	if b.spend(len(table.Protocol)) {
		b.fillIn(table, conformance)
		b.findCode(table.Entries)
	}
	return table
}

// fillIn adds to a table of requirements what a conformance meets them with.
func (b *builder) fillIn(table *WitnessTable, conformance *metadata.Conformance) {
	declared := *conformance
	if table.Unknown == "" {
		declared.Protocol.Context = b.protocol(conformance.Protocol.Type) // a library's, too
	}
	for _, w := range b.program.Swift().Witnesses(&declared) {
		if entry := b.entryFor(table, declared.Protocol.Context, w); entry != nil && metadata.MethodKind(entry.Kind).IsFunction() {
			entry.Address = known(w.Impl.Address, !w.Impl.IsImport() && !w.Impl.IsNil())
		}
	}
	for _, witness := range conformance.AssociatedTypes {
		i := slices.IndexFunc(table.Entries, func(s *Slot) bool {
			return s.Kind == string(metadata.AssociatedType) && s.Name == witness.Name
		})
		if i < 0 {
			i = len(table.Entries)
			entry := &Slot{Kind: string(metadata.AssociatedType), Name: strings.Clone(witness.Name), Named: true}
			table.Entries = append(table.Entries, entry)
		}
		table.Entries[i].Type = b.spell(witness.Type)
		if !b.spend(len(table.Entries[i].Type) + i) {
			return
		}
	}
}

// entryFor returns the entry that a witness fills. A conformance to a resilient
// protocol names its requirements, so they are known even without the protocol.
func (b *builder) entryFor(table *WitnessTable, protocol *metadata.Context, w metadata.Witness) *Slot {
	if w.Slot >= 0 && w.Slot < len(table.Entries) {
		return table.Entries[w.Slot]
	}
	if w.Slot >= 0 || w.Requirement.Kind != demangle.MethodDescriptor {
		return nil
	}
	member := w.Requirement.Child(0)
	if table.Unknown == "" {
		if slot, ok := b.requirementSlots(protocol)[b.spell(member)]; ok && slot < len(table.Entries) {
			return table.Entries[slot]
		}
	}
	method := metadata.MethodOf(member)
	entry := &Slot{Kind: string(method.Kind), Async: method.IsAsync, Name: memberName(member), Named: true}
	if b.spend(len(entry.Name)) {
		table.Entries = append(table.Entries, entry)
	}
	return entry
}

// requirementSlots indexes a protocol's requirements by their demangled names.
func (b *builder) requirementSlots(protocol *metadata.Context) map[string]int {
	index := b.required[protocol]
	if index == nil {
		index = map[string]int{}
		catalog := b.catalogOf(protocol)
		for slot := range protocol.Methods() {
			member, _ := catalog.Member(protocol, slot)
			index[member.String()] = slot
		}
		b.required[protocol] = index
	}
	return index
}

// nameRequirements names the entries that hold no function. Those of each kind
// are in the order of the protocol's signature, or of its associated types.
func nameRequirements(protocol *metadata.Protocol, slots []Slot) {
	if protocol == nil {
		return
	}
	names := map[metadata.MethodKind][]string{metadata.AssociatedType: protocol.AssociatedTypes}
	scope := source.Scope{Params: []string{"Self"}}
	for _, requirement := range protocol.Signature {
		bound := metadata.Unwrap(requirement.Child(1))
		if requirement.Kind != demangle.DependentGenericConformanceRequirement || bound == nil || bound.Kind != demangle.Protocol ||
			layout.IsMarker(bound) || metadata.ModuleOf(bound) == metadata.ForeignModule {
			continue
		}
		kind := metadata.AssociatedConformance
		if metadata.Unwrap(requirement.Child(0)).Kind == demangle.DependentGenericParamType {
			kind = metadata.BaseProtocol
		}
		names[kind] = append(names[kind], scope.Requirement(requirement))
	}
	for kind, list := range names {
		var entries []*Slot
		for i := range slots {
			if slots[i].Kind == string(kind) {
				entries = append(entries, &slots[i])
			}
		}
		for i := 0; len(entries) == len(list) && i < len(list); i++ {
			entries[i].Name, entries[i].Named = strings.Clone(list[i]), true
		}
	}
}
