package mirror

import (
	"strings"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

const nilText = "nil"

func (m *Mirror) enum(v *view, p Place, data []byte) {
	l := p.Layout
	i, ok := l.Case(data)
	if !ok {
		m.bits(v, data)
		v.Error = "its bits are those of no case"
		return
	}
	c := l.Enum.Cases[i]
	var payload Place
	switch {
	case c.Boxed != nil:
		payload.Layout, v.identity = m.rt.Engine.Of(c.Boxed), pointerIn(l.Payload(data, i))
		payload.Address = live.BoxedAddress(v.identity, payload.Layout)
	case c.Payload != nil:
		payload = Place{Layout: c.Payload, Address: p.Address, bytes: l.Payload(data, i)}
	}
	if source.StdlibName(l.Type) == "Optional" {
		m.optional(v, l, c.Name == "some", payload)
		return
	}
	v.Set(value.Variant, strings.Clone(c.Name))
	switch {
	case payload.Layout == nil:
	case payload.Layout.Kind == layout.Tuple:
		v.setFields(payload, payload.Layout.Fields)
	default:
		v.count, v.part = 1, func(uint64) (string, Place) { return "0", payload }
	}
}

// optional shows what an Optional holds in its place.
func (m *Mirror) optional(v *view, l *layout.Layout, isSome bool, payload Place) {
	if !isSome {
		v.Set(value.Scalar, nilText)
		return
	}
	if arguments := metadata.Arguments(l.Type); payload.Layout == nil && len(arguments) == 1 { // it has no size
		payload.Layout = m.rt.Engine.Of(arguments[0])
	}
	if payload.Layout == nil {
		return
	}
	if m.fill(v, payload); v.isNil() && payload.Layout.Kind == layout.Enum {
		v.Set(value.Scalar, "Optional("+*v.Value.Value+")")
	}
}

func (v *view) isNil() bool {
	return v.Kind == value.Scalar && source.StdlibName(v.place.Layout.Type) == "Optional"
}
