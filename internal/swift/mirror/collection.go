package mirror

import (
	"fmt"
	"strconv"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

// unreadable reports whether a collection's elements cannot be read, and says why in v.
func (m *Mirror) unreadable(v *view, element *layout.Layout, err error) bool {
	v.Unknown = element.Unknown
	return !element.IsKnown() || v.fail(err)
}

// arraySlice reads a _SliceBuffer: its owner, the address that index 0 would have,
// its start, and its end doubled.
func (m *Mirror) arraySlice(v *view, data []byte, element *layout.Layout) {
	start, end := uint64(pointerIn(data[2*word:])), uint64(pointerIn(data[3*word:]))>>1
	var err error
	if start > end {
		err = fmt.Errorf("its bounds, %d and %d, are out of order", start, end)
	}
	if !m.unreadable(v, element, err) {
		v.Note("count", end-start)
		v.Note("start_index", start)
		v.setElements(Place{Address: pointerIn(data[word:]) + memory.Address(start*element.Stride())}, element, end-start)
	}
}

func (m *Mirror) hashed(v *view, addr memory.Address, isDictionary bool) {
	t, err := m.rt.ObjectType(addr)
	if v.fail(err) {
		return
	}
	var s live.Storage
	if name := source.StdlibName(t.Tree); name != "__EmptyDictionarySingleton" && name != "__EmptySetSingleton" {
		if s, err = t.Storage(addr); err == nil && (s.Text != 0 || isDictionary != (len(s.Columns) == 2)) {
			err = fmt.Errorf("its storage is a %s", t.Name())
		}
		if v.fail(err) {
			return
		}
	}
	v.object = addr
	if v.setStorage(s); isDictionary {
		v.Kind = value.Map
	}
}

// storageObject shows a collection's storage that is met on its own.
func (m *Mirror) storageObject(v *view, t *live.Type, addr memory.Address) {
	s, err := t.Storage(addr)
	switch {
	case v.fail(err):
	case s.Text == 0:
		v.setStorage(s)
	default:
		if text, err := memory.Bytes(m.rt.Memory, s.Text, m.report.RoomFor(s.Count)); !v.fail(err) {
			v.Set(value.Text, string(text))
			v.Omitted = s.Count - uint64(len(text))
		}
	}
}

func (v *view) setStorage(s live.Storage) {
	v.Note("count", s.Count)
	v.Note("capacity", s.Capacity)
	if v.Kind, v.count = value.List, s.Count; len(s.Columns) == 2 {
		v.Kind = value.Map
	}
	slot, err := s.Index()
	if v.fail(err) {
		v.count = 0
	}
	v.part = func(i uint64) (string, Place) {
		last := s.Columns[len(s.Columns)-1]
		p := Place{Layout: last.Layout, Address: last.At(slot(i))}
		if len(s.Columns) == 2 {
			p.key = &Place{Layout: s.Columns[0].Layout, Address: s.Columns[0].At(slot(i))}
			return "entry " + strconv.FormatUint(i, 10), p
		}
		return value.IndexName(i), p
	}
}
