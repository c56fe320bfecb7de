package layout

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// The names of the fields of an Existential.
const (
	BufferField = "buffer" // three words that hold the value, or a reference to its box
	TypeField   = "type"
	ObjectField = "object" // of a class-bound existential
	ErrorField  = "box"    // of "any Error"
)

type protocolTraits struct{ classBound, hasWitnessTable bool }

// markerProtocols of the standard library leave nothing at run time.
var markerProtocols = []string{"Sendable", "SendableMetatype", "Copyable", "Escapable", "BitwiseCopyable"}

// IsMarker reports whether t is such a protocol. It has no descriptor and no witness table.
func IsMarker(t *demangle.Node) bool { return slices.Contains(markerProtocols, source.StdlibName(t)) }

// protocol returns what a protocol adds to an existential, or why that is unknown.
func (e *Engine) protocol(t *demangle.Node) (protocolTraits, string) {
	switch {
	case metadata.ModuleOf(t) == metadata.ForeignModule:
		return protocolTraits{classBound: true}, ""
	case IsMarker(t):
		return protocolTraits{}, ""
	}
	c := e.Declaration(t)
	if c == nil || c.Protocol == nil {
		return protocolTraits{}, notFound(t)
	}
	return protocolTraits{classBound: c.Protocol.IsClassBound, hasWitnessTable: !c.Protocol.IsObjC}, ""
}

// A composition is what an existential type requires of its value.
type composition struct {
	tables     []Field
	superclass *demangle.Node
	classBound bool
	isError    bool
	unknown    string
}

func (e *Engine) composition(t *demangle.Node) (c composition) {
	for t != nil && (t.Kind == demangle.ConstrainedExistential || t.Kind == demangle.ExistentialMetatype) {
		t = metadata.Unwrap(t.Find(demangle.Type))
	}
	if t == nil {
		return composition{unknown: "its name is malformed"}
	}
	c.classBound = t.Kind != demangle.ProtocolList
	if t.Kind == demangle.ProtocolListWithClass {
		c.superclass = t.Child(1)
	}
	for _, protocol := range metadata.Protocols(t) {
		traits, reason := e.protocol(protocol)
		if reason != "" {
			c.unknown = reason
		}
		c.classBound = c.classBound || traits.classBound
		if traits.hasWitnessTable {
			table := e.alignedPointer(builtinType("RawPointer"), Builtin)
			table.setInhabitants(inhabitants{})
			name, _ := source.Name(metadata.Unbound(protocol).Child(1))
			c.tables = append(c.tables, Field{Name: fmt.Sprintf("witness table (%s)", name), Layout: table})
			c.isError = source.StdlibName(protocol) == "Error"
		}
	}
	c.isError = c.isError && len(c.tables) == 1 && !c.classBound
	return c
}

func (e *Engine) existential(t *demangle.Node) *Layout {
	c := e.composition(t)
	switch {
	case c.unknown != "":
		return unknown(t, c.unknown)
	case c.isError:
		return record(t, Existential, []Field{{Name: ErrorField, Layout: e.reference(t, native)}})
	case c.classBound:
		object := e.reference(builtinType("UnknownObject"), anyObject)
		if c.superclass != nil && e.isSwiftRooted(c.superclass) {
			object = e.reference(c.superclass, native)
		}
		return record(t, Existential, append([]Field{{Name: ObjectField, Layout: object}}, c.tables...))
	}
	buffer := e.builtin(builtinType("UnsafeValueBuffer"))
	buffer.IsTrivial, buffer.addressOnly, buffer.Retains, buffer.RetainsVary = false, true, 1, true
	return record(t, Existential, append([]Field{{Name: BufferField, Layout: buffer}, e.typeField()}, c.tables...))
}

func (e *Engine) typeField() Field {
	return Field{Name: TypeField, Layout: e.alignedPointer(builtinType("RawPointer"), Metatype)}
}

func (e *Engine) existentialMetatype(t *demangle.Node) *Layout {
	c := e.composition(t)
	if c.unknown != "" {
		return unknown(t, c.unknown)
	}
	return record(t, Metatype, append([]Field{e.typeField()}, c.tables...))
}
