package metadata

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// This file measures the tables that descriptors lead to.

// The variables that the runtime fills in.
const (
	privateDataSize    = 16 * memory.WordSize // NumGenericMetadataPrivateDataWords
	singletonCacheSize = 2 * memory.WordSize  // TargetSingletonMetadataCache
)

// noteWitnesses notes a conformance's table, and the data that its witnesses are.
func (c *Catalog) noteWitnesses(conformance *Conformance) {
	c.ledger.open(conformance.Address, ForWitnesses)
	methods := conformance.Protocol.Context.Methods()
	if c.records += uint64(len(methods)); c.records > MaxRecords {
		return
	}
	// The length of a plain table is known only from its protocol. Failing that,
	// it has at least its pointer to the descriptor.
	words := max(1, uint64(conformance.tableWords))
	if !conformance.IsInstantiated {
		words += uint64(len(methods))
	}
	c.ledger.note(conformance.Table, words*memory.WordSize)

	for _, w := range c.Witnesses(conformance) {
		var m Method
		switch {
		case w.Impl.IsImport() || w.Impl.IsNil():
			continue
		case w.Slot >= 0:
			m = methods[w.Slot]
		case w.Requirement.Kind == demangle.MethodDescriptor:
			m = MethodOf(w.Requirement.Child(0))
		default:
			m.Kind = AssociatedType // or a conformance, which is named in the same way
		}
		c.noteWitness(m, w.Impl.Address)
	}
}

// noteWitness notes what fills a slot, unless that is code.
func (c *Catalog) noteWitness(m Method, impl memory.Address) {
	const (
		asyncRecordSize = 8 // AsyncFunctionPointer
		isMangledName   = 1 // ProtocolRequirementFlags::AssociatedTypeMangledNameBit
	)
	switch {
	case m.IsAsync:
		c.ledger.note(impl, asyncRecordSize)
	case !m.Kind.IsFunction() && impl&isMangledName != 0:
		if name, err := c.mangledName(impl - isMangledName); err == nil {
			c.ledger.noteTypeName(impl-isMangledName, len(name))
		}
	}
}

// noteMetadata notes a type's metadata, or the pattern that it is made from.
func (c *Catalog) noteMetadata(t *Context) {
	c.ledger.open(t.Address, ForRuntime)
	for _, m := range t.Methods() {
		c.noteWitness(m, m.Impl)
	}
	if t.pattern != 0 {
		c.notePattern(t)
	}
	addr := c.Metadata(t)
	if addr == 0 {
		return
	}
	if class := t.Nominal.Class; class != nil {
		before := int64(class.negativeWords) * memory.WordSize
		c.ledger.note(addr.Add(-before), uint64(before)+uint64(class.positiveWords)*memory.WordSize)
		return
	}
	end := addr + 2*memory.WordSize // past its kind and its descriptor
	if vector := t.Nominal.FieldOffsetVector; vector != 0 {
		end = addr.Add(int64(vector)*memory.WordSize + 4*int64(t.Nominal.NumFields)).Align(memory.WordSize)
	} else if t.Nominal.HasRuntimePayloadSize {
		end += memory.WordSize
	}
	cur := c.at(addr - memory.WordSize)
	c.ledger.note(cur.addr, uint64(end-cur.addr))
	c.noteValueWitnesses(cur.follow(cur.addr, true))
}

// noteLayoutStrings notes the word that Swift 5.9 put before the metadata of value
// types. It is nearly always null, as an older neighbour's last word may be, so
// it comes after all the metadata.
func (c *Catalog) noteLayoutStrings() {
	for _, t := range c.Types {
		if addr := c.Metadata(t); addr != 0 && t.Kind != KindClass {
			if p, err := c.mem.Pointer(addr - 2*memory.WordSize); err == nil && p.IsNil() {
				c.ledger.open(t.Address, ForRuntime)
				c.ledger.note(addr-2*memory.WordSize, memory.WordSize)
			}
		}
	}
}

// noteValueWitnesses notes a TargetValueWitnessTable or a TargetEnumValueWitnessTable.
func (c *Catalog) noteValueWitnesses(table memory.Pointer) {
	const enumWitnessFunctions = 3
	if table.IsImport() || table.IsNil() {
		return
	}
	cur := c.at(table.Address.Add((valueWitnessFunctions + 2) * memory.WordSize)) // past the size and the stride
	flags := cur.uint32()
	cur.skip(4) // the extra inhabitants
	if flags&witnessIsOfEnum != 0 {
		cur.skip(enumWitnessFunctions * memory.WordSize)
	}
	cur.noteSince(table.Address)
}

// GenericMetadataPatternFlags. Each says that a partial pattern follows.
const (
	patternHasExtraData        = 1 << 0
	patternHasImmediateMembers = 1 << 31 // of a class
)

// notePattern notes a TargetGenericValueMetadataPattern or a
// TargetGenericClassMetadataPattern, and what it has the runtime copy.
func (c *Catalog) notePattern(t *Context) {
	cur := c.at(t.pattern)
	cur.skip(2 * relativeSize) // the functions that allocate and complete
	flags := cur.uint32()
	if t.Kind == KindClass {
		cur.skip(2*relativeSize + 4 + 4*2) // two destructors, flags, and offsets for Objective-C
	} else {
		flags &^= patternHasImmediateMembers
		c.noteValueWitnesses(cur.indirectable())
	}
	for _, part := range []uint32{patternHasExtraData, patternHasImmediateMembers} {
		if flags&part != 0 {
			data := cur.relative()
			cur.skip(2) // where it goes
			c.ledger.note(data, uint64(cur.uint16())*memory.WordSize)
		}
	}
	cur.noteSince(t.pattern)
}
