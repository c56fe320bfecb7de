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
	defer r.ledger.resume(r.ledger.open(c.Address, ForReflection))
	cur := r.at(t.FieldDescriptor)
	cur.skip(2*relativeSize + 2) // the type, its superclass and its kind, all known already
	t.Fields = r.fieldRecords(&cur, int(cur.uint16()), (*cursor).typeName)
	cur.noteSince(t.FieldDescriptor)
	if cur.err != nil {
		r.report(t.FieldDescriptor, "the fields of "+c.String(), cur.err)
	}
	for i := range t.Fields {
		if t.Fields[i].Type == nil && c.Kind != KindEnum {
			t.Fields[i].Type = Unknown("the compiler recorded no type")
		}
	}
}

// fieldRecords reads a count, and that many records of the given size.
func (r *Reader) fieldRecords(cur *cursor, size int, typeName func(*cursor) *demangle.Node) []Field {
	if size < fieldSize {
		cur.fail(fmt.Errorf("its records are %d bytes long", size))
	}
	fields := make([]Field, cur.count(cur.uint32(), size))
	for i := range fields {
		start := cur.addr
		flags := cur.uint32()
		fields[i] = Field{
			Type:         typeName(cur),
			Name:         cur.text(),
			IsVar:        flags&fieldIsVar != 0,
			IsIndirect:   flags&fieldIsIndirect != 0,
			IsArtificial: flags&fieldIsArtificial != 0,
		}
		if cur.err != nil { // the list is there, so the fault is in this name
			r.report(start, "the name of a field", cur.err)
			*cur = r.at(start.Add(fieldSize))
		}
		cur.skip(size - fieldSize)
	}
	return fields
}
