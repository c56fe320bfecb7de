package metadata

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
)

// A Field is a stored property or an enum case.
type Field struct {
	Name string         // "" in a program built without reflection names
	Type *demangle.Node // nil for a case with no payload; may be weak or unowned

	IsVar      bool
	IsIndirect bool

	// IsArtificial marks storage that the compiler added, such as an actor's queue.
	IsArtificial bool
}

// FieldRecord: flags, a type and a name.
const (
	fieldSize         = 12
	fieldIsIndirect   = 1 << 0
	fieldIsVar        = 1 << 1
	fieldIsArtificial = 1 << 2
)

// readFields reads a type's FieldDescriptor.
func (r *Reader) readFields(c *Context) {
	t := c.Nominal
	cur := r.at(t.FieldDescriptor)
	cur.skip(2*relativeSize + 2) // the type, its superclass and its kind, all known already
	size := int(cur.uint16())
	n := cur.uint32()
	if size < fieldSize {
		cur.fail(fmt.Errorf("its records are %d bytes long", size))
	}
	for range cur.count(n, size) {
		flags := cur.uint32()
		field := Field{
			Type:         cur.typeName(),
			Name:         cur.text(),
			IsVar:        flags&fieldIsVar != 0,
			IsIndirect:   flags&fieldIsIndirect != 0,
			IsArtificial: flags&fieldIsArtificial != 0,
		}
		if cur.err != nil { // the list is there, so the fault is in this name
			r.report(cur.addr.Add(-fieldSize), "the name of a field of "+c.String(), cur.err)
			cur = r.at(cur.addr)
		}
		if field.Type == nil && c.Kind != KindEnum {
			field.Type = Unknown("the compiler recorded no type")
		}
		t.Fields = append(t.Fields, field)
		cur.skip(size - fieldSize)
	}
	if cur.err != nil {
		r.report(t.FieldDescriptor, "the fields of "+c.String(), cur.err)
	}
}
