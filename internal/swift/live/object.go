package live

import (
	"encoding/binary"
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
)

// HeaderSize is that of an object's metadata pointer and reference counts.
const HeaderSize = 2 * word

// ObjectType returns the type of the object at addr.
func (rt *Runtime) ObjectType(addr memory.Address) (*Type, error) {
	first, err := memory.Uint64(rt.Memory, addr)
	if err != nil {
		return nil, err
	}
	t := rt.TypeAt(memory.Address(first))
	if t == nil || !t.Kind.IsHeap() {
		return nil, fmt.Errorf("no Swift object is at %s: its first word, %#x, is no known metadata", addr, first)
	}
	return t, nil
}

// Instance returns the layout of the object at addr, which has type t: its header
// and fields, without any tail elements. It is the same for all objects of the type
// unless [Type.Varies].
func (t *Type) Instance(addr memory.Address) *layout.Layout {
	switch {
	case t.Kind == ErrorBox:
		if held, _, err := t.rt.errorIn(addr); err == nil {
			return t.rt.cached(contextKey{t, held.Name()}, func() *layout.Layout {
				pointer := builtin("RawPointer")
				return t.rt.boxOf(held.Layout(), element("(type)", pointer), element("(witness table)", pointer))
			})
		}
	case t.Varies():
		return t.contextAt(addr)
	}
	return t.instance()
}

// Varies reports whether each object of the type says for itself what it holds, as
// an error's box and the context of a generic closure do.
func (t *Type) Varies() bool {
	return t.Kind == ErrorBox || t.Kind == Context && len(t.captures.sources) > 0
}

// errorIn reads a SwiftError: a header, a type, a witness table, and the value.
func (rt *Runtime) errorIn(box memory.Address) (*Type, memory.Address, error) {
	const valueOffset = HeaderSize + 2*word
	r := rt.record(box)
	addr := r.pointer(HeaderSize)
	if r.err != nil {
		return nil, 0, r.err
	}
	t, err := rt.valueType(addr)
	if err != nil {
		return nil, 0, err
	}
	return t, box + memory.Address(alignUp(valueOffset, t.Layout().Alignment)), nil
}

func (rt *Runtime) valueType(addr memory.Address) (*Type, error) {
	if t := rt.TypeAt(addr); t != nil && t.Tree != nil {
		return t, nil
	}
	return nil, fmt.Errorf("its type, %s, is no known metadata", addr)
}

// Contents are what an existential holds.
type Contents struct {
	Type *Type

	// Box is the object that holds the value, at Address. If Box is 0, the value
	// is at the start of the existential's own bytes.
	Box, Address memory.Address
}

// Open returns what is in value, an existential with layout l. It must hold its
// object strongly, if it is class-bound.
func (rt *Runtime) Open(l *layout.Layout, value []byte) (c Contents, err error) {
	first := memory.Address(binary.LittleEndian.Uint64(value))
	switch l.Fields[0].Name {
	case layout.ObjectField:
		c.Type, err = rt.ObjectType(first)
	case layout.ErrorField:
		c.Box = first
		c.Type, c.Address, err = rt.errorIn(first)
	default:
		c.Type, err = rt.valueType(memory.Address(binary.LittleEndian.Uint64(value[l.Fields[1].Offset:])))
		if err == nil && c.Type.Layout().IsBoxed() {
			c.Box, c.Address = first, BoxedAddress(first, c.Type.Layout())
		}
	}
	return c, err
}

// BoxedAddress returns where a box keeps a value with layout l.
func BoxedAddress(box memory.Address, l *layout.Layout) memory.Address {
	return box + memory.Address(alignUp(HeaderSize, l.Alignment))
}
