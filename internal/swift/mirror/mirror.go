// Package mirror reads Swift values from another process, much as Mirror would
// from inside it, and describes them in the terms of package value.
package mirror

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

const word = memory.WordSize

// A Place is a value that has not been read.
type Place struct {
	Layout  *layout.Layout
	Address memory.Address // 0 if no memory holds it

	// bytes are the value, if it is not as it lies at Address: a payload without its
	// enum's tag bits, or a reference that is nowhere.
	bytes []byte
	key   *Place // of a Dictionary's value
}

// Detached returns the place of a value that is in no memory, such as one from registers.
func Detached(l *layout.Layout, bytes []byte) Place {
	return Place{Layout: l, bytes: append([]byte{}, bytes...)}
}

// A Mirror reads values for one report. It must not be used by two goroutines at once.
type Mirror struct {
	rt      *live.Runtime
	report  value.Walk
	nesting int
	isPart  bool // the root of the report has been opened
	outline bool // other objects, and closures' captures, stay closed
	names   map[*demangle.Node]typeName

	anyObject *layout.Layout
}

type typeName struct{ full, short string }

// New returns a Mirror of rt, whose process must be stopped while it is used.
func New(rt *live.Runtime, limits value.Limits) *Mirror {
	return &Mirror{rt: rt, report: value.NewWalk(limits), names: map[*demangle.Node]typeName{}}
}

// Object returns a reference to the object at addr.
func (m *Mirror) Object(addr memory.Address) Place {
	if m.anyObject == nil {
		m.anyObject = m.rt.Engine.Of(&demangle.Node{Kind: demangle.BuiltinTypeName, Text: "Builtin.NativeObject"})
	}
	return Place{Layout: m.anyObject, bytes: binary.LittleEndian.AppendUint64(nil, uint64(addr))}
}

// Unread returns a value of which nothing but the type is known, and why.
func (m *Mirror) Unread(name string, l *layout.Layout, reason string) *value.Value {
	return m.Read(name, Place{Layout: &layout.Layout{Type: l.Type, Unknown: reason}})
}

// Read returns the value at p, with its parts.
func (m *Mirror) Read(name string, p Place) *value.Value {
	m.isPart = false
	return m.read(name, p, m.report.Start())
}

// Outline returns the object at addr as far as [value.Value.SwiftLine] shows it, without the parts of other objects.
// Each call is a report of its own, so one Mirror serves for many and spells each type once.
func (m *Mirror) Outline(addr memory.Address) *value.Value {
	m.report, m.outline = value.NewWalk(m.report.Limits), true
	defer func() { m.outline = false }()
	return m.Read("", m.Object(addr))
}

func (m *Mirror) read(name string, p Place, depth int) *value.Value {
	v := m.open(p)
	if m.outline && m.isPart && (v.Kind == value.Object || v.Kind == value.Function) {
		v.count = 0
	}
	m.isPart = true
	if v.Name = strings.Clone(name); p.key != nil {
		v.Key = m.read("key", *p.key, depth)
		v.Name = keyName(v.Key, name)
	}
	m.report.Expand(v.Value, v.identity, v.count, depth, func(i uint64) *value.Value {
		name, part := v.part(i)
		return m.read(name, part, depth-1)
	})
	return v.Value
}

// keyName names an entry by its key, if that fits in a subscript.
func keyName(key *value.Value, otherwise string) string {
	switch {
	case key.Value == nil || len(key.Children) > 0 || key.Omitted > 0:
		return otherwise
	case key.Kind == value.Text:
		return "[" + strconv.Quote(*key.Value) + "]"
	}
	return "[" + *key.Value + "]"
}

// A view is a value that has been opened, but whose parts have not been read.
type view struct {
	*value.Value
	count    uint64
	part     func(i uint64) (name string, p Place)
	identity memory.Address // of the object whose parts these are

	place  Place          // what is left when the optionals and existentials around it are opened
	object memory.Address // that it refers to
}

func (v *view) fail(err error) bool {
	if err != nil && v.Error == "" {
		v.Error = err.Error()
	}
	return err != nil
}

func (m *Mirror) nameOf(t *demangle.Node) typeName {
	name, ok := m.names[t]
	if !ok {
		name = typeName{t.String(), strings.Clone(new(source.Scope).Type(t))}
		if strings.Contains(name.short, "/*") { // source cannot spell it, as with a captured closure
			name.short = name.full
		}
		m.names[t] = name
	}
	return name
}

func (m *Mirror) setType(v *view, t *demangle.Node) {
	_, t = source.Ownership(t)
	name := m.nameOf(t)
	v.Type, v.ShortType = name.full, name.short
}

func (m *Mirror) open(p Place) *view {
	v := &view{Value: &value.Value{Address: p.Address, Children: []*value.Value{}}}
	m.setType(v, p.Layout.Type)
	declared := v.Type
	if m.fill(v, p); v.Type != declared && p.Layout.Type.Kind != demangle.BuiltinTypeName {
		v.DeclaredType = declared
	}
	return v
}

// maxWrappers is how many optionals and existentials may be around one value.
const maxWrappers = 256

// fill describes the value at p in v. It is called again for what a wrapper holds.
func (m *Mirror) fill(v *view, p Place) {
	l := p.Layout
	v.place = p
	if m.nesting++; m.nesting > maxWrappers {
		v.Error = "it holds itself"
	}
	defer func() { m.nesting-- }()
	if !l.IsKnown() {
		if v.Unknown = l.Unknown; len(l.Fields) > 0 && p.bytes == nil {
			v.Kind = value.Record
			v.setFields(p, l.Fields)
		}
		return
	}
	data, err := m.bytes(p)
	if v.fail(err) || v.Error != "" || m.standard(v, p, data) {
		return
	}
	switch v.Unknown = l.Partial; {
	case l.Kind == layout.Reference:
		m.reference(v, l, pointerIn(data))
	case l.Kind == layout.Existential:
		m.existential(v, p, data)
	case l.Kind == layout.Function:
		m.function(v, data)
	case l.Kind == layout.Metatype:
		m.metatype(v, l, data)
	case l.Kind == layout.Enum && l.Enum != nil && l.Partial == "":
		m.enum(v, p, data)
	case l.Kind == layout.Array:
		v.setElements(p, l.Fields[0].Layout, l.Count)
	case (l.Kind == layout.Struct || l.Kind == layout.Tuple) && (len(l.Fields) > 0 || l.Partial == ""):
		v.Kind = value.Record
		v.setFields(p, l.Fields)
	default:
		m.bits(v, data)
	}
}

func (m *Mirror) bytes(p Place) ([]byte, error) {
	if p.bytes != nil {
		return p.bytes, nil
	}
	return memory.Bytes(m.rt.Memory, p.Address, p.Layout.Size)
}

func pointerIn(data []byte) memory.Address { return memory.Address(binary.LittleEndian.Uint64(data)) }

// inner returns the part of p that lies at offset.
func (p Place) inner(offset uint64, l *layout.Layout) Place {
	part := Place{Layout: l}
	if p.Address != 0 {
		part.Address = p.Address + memory.Address(offset)
	}
	if p.bytes != nil && l.IsKnown() && offset+l.Size <= uint64(len(p.bytes)) {
		part.bytes = p.bytes[offset : offset+l.Size]
	}
	return part
}

func (v *view) setFields(p Place, fields []layout.Field) {
	v.count = uint64(len(fields))
	v.part = func(i uint64) (string, Place) {
		f := fields[i]
		if !f.HasOffset {
			return f.Name, Place{Layout: &layout.Layout{Type: f.Layout.Type, Unknown: "its offset depends on a field of unknown size"}}
		}
		return f.Name, p.inner(f.Offset, f.Layout)
	}
}

func (v *view) setElements(first Place, element *layout.Layout, count uint64) {
	v.Kind, v.count = value.List, count
	v.part = func(i uint64) (string, Place) { return value.IndexName(i), first.inner(i*element.Stride(), element) }
}
