package metadata

import (
	"github.com/bonnet/bonnet/memory"
)

// Nominal is what the descriptor of a class, a struct or an enum says of it.
type Nominal struct {
	// Fields are the stored properties, or an enum's cases with those that have a
	// payload first. They are nil, though NumFields is not 0, in a program built
	// without reflection metadata.
	Fields       []Field
	NumFields    int
	PayloadCases int

	// IsHidden says that the type is resilient, and that its fields are left out as
	// they may differ in the library that the program will load. No image sets it.
	IsHidden bool

	// HasRuntimePayloadSize says that an enum has several payloads, and that their
	// size depends on generic arguments or on another module.
	HasRuntimePayloadSize bool

	Suppressed []Invertible // ~Copyable and ~Escapable
	Class      *Class       // nil for a struct or an enum

	Accessor        memory.Address // the function that returns the type's metadata
	FieldDescriptor memory.Address

	// FieldOffsetVector is where the type's metadata lists its fields' offsets, in
	// words from its start, or 0 if it does not.
	FieldOffsetVector uint32

	// Completion is the function that finishes metadata that the compiler could
	// not, as its layout depends on another module. It is 0 for other types.
	Completion memory.Address

	// incomplete is the metadata that Completion finishes in place.
	incomplete memory.Address
}

// TypeContextDescriptorFlags, those that all nominal types have.
const (
	typeInitializationMask    = 0b11
	typeHasImportInfo         = 1 << 2
	typeHasPrespecializations = 1 << 3 // means something else unless the type is generic

	singletonInitialization = 1
	foreignInitialization   = 2
)

const payloadCasesMask = 1<<24 - 1

// fixedFieldsSize returns how many bytes lie between a descriptor's name, or
// what it has in its place, and its generic signature.
func fixedFieldsSize(kind Kind) int {
	switch kind {
	case KindClass:
		return 8 * 4
	case KindStruct, KindEnum:
		return 4 * 4
	}
	return 0
}

// readNominal reads a TargetClassDescriptor, TargetStructDescriptor or
// TargetEnumDescriptor, from after its name.
func (r *Reader) readNominal(c *Context, cur *cursor) {
	t := &Nominal{Accessor: cur.relative()}
	c.Nominal = t
	t.FieldDescriptor = cur.relative()
	if c.Kind == KindClass {
		t.Class = readClassHeader(c, cur)
	}
	if c.Kind == KindEnum {
		payloads := cur.uint32()
		t.PayloadCases, t.HasRuntimePayloadSize = int(payloads&payloadCasesMask), payloads&^payloadCasesMask != 0
		t.NumFields = t.PayloadCases + int(cur.uint32())
	} else {
		t.NumFields, t.FieldOffsetVector = int(cur.uint32()), cur.uint32()
	}
	if t.FieldDescriptor != 0 {
		r.readFields(c)
	}
	r.readRequirements(c, cur)

	if t.Class != nil && t.Class.HasResilientSuperclass {
		cur.skip(relativeSize) // the superclass again, without its generic arguments
	}
	switch c.kindFlags() & typeInitializationMask {
	case singletonInitialization:
		r.ledger.note(cur.relative(), singletonCacheSize)
		if metadata := cur.relative(); t.Class == nil || !t.Class.HasResilientSuperclass {
			t.incomplete = metadata
		}
		t.Completion = cur.relative()
	case foreignInitialization:
		t.Completion = cur.relative()
	}
	if t.Class != nil {
		r.readDispatchTables(c, cur)
	}
	skipPrespecializations(c, cur)
	if c.flags&contextInvertsProtocols != 0 {
		t.Suppressed = invertibles(cur.uint16())
	}
}

func skipPrespecializations(c *Context, cur *cursor) {
	if c.flags&contextIsGeneric == 0 || c.kindFlags()&typeHasPrespecializations == 0 {
		return
	}
	size := relativeSize // a pointer to each metadata
	if c.Kind == KindClass {
		size += relativeSize // and to its accessor
	}
	const onceTokenSize = relativeSize
	cur.skip(cur.count(cur.uint32(), size)*size + onceTokenSize)
}
