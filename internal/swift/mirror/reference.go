package mirror

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

// referent returns the object that a reference with the given bits leads to.
func (m *Mirror) referent(l *layout.Layout, bits memory.Address) (memory.Address, error) {
	switch l.Ownership {
	case layout.Weak:
		return m.rt.WeakTarget(bits)
	case layout.Bridged:
		return bits &^ memory.Address(m.rt.Engine.Target().SpareBits), nil
	}
	return bits, nil
}

func (m *Mirror) reference(v *view, l *layout.Layout, bits memory.Address) {
	if l.Ownership != layout.Strong {
		v.Note("reference", string(l.Ownership))
	}
	addr, err := m.referent(l, bits)
	switch {
	case v.fail(err):
	case addr != 0:
		m.object(v, addr, l.Type)
	case l.Ownership == layout.Strong && l.Type.Kind != demangle.BuiltinTypeName:
		v.Error = "the reference is null: it has not been initialised"
	default:
		v.Set(value.Scalar, nilText)
	}
}

func (m *Mirror) object(v *view, addr memory.Address, declared *demangle.Node) {
	v.Kind, v.Address = value.Object, addr
	t, err := m.rt.ObjectType(addr)
	if v.fail(err) {
		return
	}
	v.object = addr
	if _, declared = source.Ownership(declared); source.StdlibName(declared) == "Optional" {
		declared = metadata.Unwrap(declared).Child(1).Child(0)
	}
	if t.Tree == nil {
		v.Type, v.ShortType = t.Name(), t.Name()
	} else if t.Name() != m.nameOf(declared).full {
		m.setType(v, t.Tree)
	}
	if !m.noteCounts(v, addr) {
		return
	}
	if t.Declaration != nil && t.Declaration.Nominal.Class != nil && t.Declaration.Nominal.Class.IsActor {
		v.Note("actor", true)
	}
	if t.HasStorage() {
		m.storageObject(v, t, addr)
		return
	}
	v.setInstance(t, addr)
}

func (v *view) setInstance(t *live.Type, addr memory.Address) {
	l := t.Instance(addr)
	v.identity, v.Unknown = addr, cmp.Or(l.Unknown, l.Partial)
	v.setFields(Place{Address: addr}, slices.DeleteFunc(slices.Clone(l.Fields), isBookkeeping))
}

// isBookkeeping reports whether f is the runtime's, such as the header or an actor's queue.
func isBookkeeping(f layout.Field) bool {
	return strings.HasPrefix(f.Name, "(") || f.Name == "$defaultActor"
}

// noteCounts reports whether the object's fields are still there to be read.
func (m *Mirror) noteCounts(v *view, addr memory.Address) bool {
	counts, err := m.rt.Counts(addr)
	switch {
	case v.fail(err):
	case counts.IsImmortal:
		v.Note("immortal", true)
	default:
		v.Note("strong", counts.Strong)
		v.Note("unowned", counts.Unowned)
		v.Note("weak", counts.Weak)
	}
	if counts.IsDeiniting {
		v.Note("deinitialised", true)
	}
	return !counts.IsDeiniting
}

func (m *Mirror) existential(v *view, p Place, data []byte) {
	if first := p.Layout.Fields[0]; first.Name == layout.ObjectField {
		m.reference(v, first.Layout, pointerIn(data))
		return
	}
	contents, err := m.rt.Open(p.Layout, data)
	if v.fail(err) {
		return
	}
	held := p.inner(0, contents.Type.Layout())
	if contents.Box != 0 {
		held = Place{Layout: held.Layout, Address: contents.Address}
		v.Address = held.Address
		v.Note("boxed", true)
	}
	m.setType(v, contents.Type.Tree)
	m.fill(v, held)
}

func (m *Mirror) metatype(v *view, l *layout.Layout, data []byte) {
	if len(data) == 0 { // it has one value
		v.Set(value.Scalar, l.Type.Find(demangle.Type).String())
	} else if t := m.rt.TypeAt(pointerIn(data)); t != nil {
		v.Set(value.Scalar, t.Name())
	} else {
		v.fail(fmt.Errorf("%s is no known metadata", pointerIn(data)))
	}
}

// function shows a closure as its code, with its captures for parts.
func (m *Mirror) function(v *view, data []byte) {
	code := pointerIn(data)
	v.Set(value.Function, cmp.Or(m.NameAt(code), code.String()))
	if len(data) == word || pointerIn(data[word:]) == 0 {
		return
	}
	addr := pointerIn(data[word:])
	v.Note("context", addr)
	t, err := m.rt.ObjectType(addr)
	switch {
	case err != nil:
		v.Unknown = "its context is no object that can be read"
	case t.Kind != live.Context: // the one thing that it captures serves as its context
		v.count, v.part = 1, func(uint64) (string, Place) { return "0", m.Object(addr) }
	default:
		v.setInstance(t, addr)
	}
}
