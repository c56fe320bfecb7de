package metadata

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Conformance records that a type conforms to a protocol.
type Conformance struct {
	Address  memory.Address // of its descriptor
	Type     Reference
	Protocol Reference

	// Module declares the conformance. It is "" if that could be the type's module
	// or the protocol's: the record says only that it is one of the two.
	Module        string
	IsRetroactive bool // neither the type nor the protocol is from Module

	// IsSynthesized says that the importer of C made it, in each module that needs it.
	IsSynthesized bool

	// Conditions is the where clause, in the form of [Generics].Requirements.
	Conditions []*demangle.Node

	Isolation *demangle.Node // the global actor that it is isolated to, or nil

	// AssociatedTypes come from reflection metadata, which only [Read] looks at.
	AssociatedTypes []TypeWitness

	// Table is the witness table, or if IsInstantiated, what the runtime copies to
	// make one. It is 0 if all the witnesses are listed one by one.
	Table          memory.Address
	IsInstantiated bool

	listedWitnesses    memory.Address
	numListedWitnesses uint32
	tableWords         uint16 // the length of Table, if IsInstantiated
}

// A Witness is a function or other value that meets one requirement.
type Witness struct {
	// Slot is the index of the requirement in the protocol's Methods, or -1 if
	// the protocol is in another image. Requirement then names the descriptor.
	Slot        int
	Requirement *demangle.Node

	Impl memory.Pointer
}

// ConformanceFlags.
const (
	conformanceTypeKindShift   = 3
	conformanceTypeKindMask    = 0b111
	conformanceIsRetroactive   = 1 << 6
	conformanceIsSynthesized   = 1 << 7
	conformanceConditionsShift = 8
	conformanceListsWitnesses  = 1 << 16
	conformanceHasGenericTable = 1 << 17
	conformanceIsIsolated      = 1 << 19
	conformancePackShapesShift = 24
)

const listedWitnessSize = 2 * relativeSize // TargetResilientWitness

// conformance reads a TargetProtocolConformanceDescriptor.
func (r *Reader) conformance(addr memory.Address) (*Conformance, error) {
	defer r.ledger.resume(r.ledger.open(addr, ForWitnesses))
	cur := r.at(addr)
	c := &Conformance{Address: addr, Protocol: r.reference(&cur, cur.indirectable())}
	typeField := cur
	cur.skip(relativeSize)
	c.Table = cur.relative()
	flags := cur.uint32()
	c.Type = r.typeReference(&typeField, flags>>conformanceTypeKindShift&conformanceTypeKindMask)
	cur.fail(typeField.err)
	c.Module = conformingModule(c.Type, c.Protocol)
	c.IsSynthesized = flags&conformanceIsSynthesized != 0

	if flags&conformanceIsRetroactive != 0 {
		c.IsRetroactive = true
		if module := r.reference(&cur, cur.indirectable()).Context; module != nil {
			c.Module = module.Module()
		}
	}
	c.Conditions = r.requirements(&cur, uint32(uint8(flags>>conformanceConditionsShift)))
	cur.skip(int(flags>>conformancePackShapesShift) * packShapeSize)
	if flags&conformanceListsWitnesses != 0 {
		c.numListedWitnesses = uint32(cur.count(cur.uint32(), listedWitnessSize))
		c.listedWitnesses = cur.addr
		cur.skip(int(c.numListedWitnesses) * listedWitnessSize)
	}
	if flags&conformanceHasGenericTable != 0 {
		c.IsInstantiated = true
		c.tableWords = cur.uint16()
		cur.skip(2 + relativeSize) // the length of its private part, and what fills that
		r.ledger.note(cur.relative(), privateDataSize)
	}
	if flags&conformanceIsIsolated != 0 {
		c.Isolation = cur.typeName()
		cur.skip(relativeSize) // its conformance to GlobalActor
	}
	if cur.err != nil {
		return nil, cur.err
	}
	r.ledger.identify(Subject{Conformance: c})
	cur.noteSince(addr)
	r.makeWhole(c.Type)
	r.makeWhole(c.Protocol)
	return c, nil
}

func conformingModule(conformer, protocol Reference) string {
	first, second := ModuleOf(conformer.Type), ModuleOf(protocol.Type)
	// The conformance is in this image, and in a module that can see both sides.
	// In an object file, both may be in other files.
	bothAway := conformer.Context == nil && protocol.Context == nil
	canDeclare := func(ref Reference, module string) bool {
		return (ref.Context != nil || bothAway) && module != ForeignModule && module != "Swift"
	}
	switch byType, byProtocol := canDeclare(conformer, first), canDeclare(protocol, second); {
	case first == second || byType && !byProtocol:
		return first
	case byProtocol && !byType:
		return second
	}
	return ""
}

// Witnesses returns the witnesses of c that can be tied to a requirement. The
// table of a protocol in another image cannot be, unless that is resilient.
func (r *Reader) Witnesses(c *Conformance) []Witness {
	r.mu.Lock()
	defer r.mu.Unlock()
	protocol := c.Protocol.Context
	witnesses := make([]Witness, 0, max(int(c.numListedWitnesses), len(protocol.Methods())))
	cur := r.at(c.listedWitnesses)
	for range c.numListedWitnesses {
		requirement := cur.indirectable()
		w := Witness{Slot: -1, Impl: cur.follow(cur.relative(), false)}
		if slot, ok := protocol.Slot(requirement); ok {
			w.Slot = slot
		} else if requirement.IsImport() {
			w.Requirement, _ = r.imported(requirement.Symbol) // nil leaves the witness out
		}
		if cur.err == nil && (w.Slot >= 0 || w.Requirement != nil) {
			witnesses = append(witnesses, w)
		}
	}
	if c.numListedWitnesses > 0 || c.Table == 0 || protocol == nil || protocol.Protocol == nil ||
		protocol.Protocol.IsResilient && c.IsInstantiated {
		return witnesses
	}
	for slot := range protocol.Methods() {
		// The table's first word points back at the descriptor.
		impl, err := r.mem.Pointer(c.Table.Add(int64(slot+1) * memory.WordSize))
		if err != nil {
			break
		}
		witnesses = append(witnesses, Witness{Slot: slot, Impl: impl})
	}
	return witnesses
}
