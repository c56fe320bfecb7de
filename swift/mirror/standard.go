package mirror

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/live"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

// standard shows a type of the standard library or Foundation by what it means,
// and not by its fields. It reports whether p is one.
func (m *Mirror) standard(v *view, p Place, data []byte) bool {
	if p.Layout.Kind != layout.Struct {
		return false
	}
	name, size := source.StdlibName(p.Layout.Type), len(data)
	if text, ok := scalar(name, data); ok {
		v.Set(value.Scalar, text)
		return true
	}
	if name == "" {
		name = metadata.Path(p.Layout.Type)
	}
	element := func() *layout.Layout {
		return m.rt.Engine.Of(metadata.Unwrap(p.Layout.Type).Child(1).Child(0))
	}
	switch {
	case (name == "String" || name == "Character") && size == live.StringSize:
		s := live.DecodeString(data)
		m.string(v, s, 0, s.Count)
	case name == "Substring" && size == 2*word+live.StringSize:
		const indexShift = 16 // a String.Index has its flags below its offset
		base := live.DecodeString(data[2*word:])
		m.string(v, base, uint64(pointerIn(data))>>indexShift, uint64(pointerIn(data[word:]))>>indexShift)
		v.Note("base_count", base.Count)
	case name == "Swift.Unicode.Scalar" && size == 4:
		v.Set(value.Text, string(rune(binary.LittleEndian.Uint32(data))))
	case (name == "Array" || name == "ContiguousArray") && size == word:
		if s, err := m.rt.ArrayStorage(pointerIn(data), element()); !m.unreadable(v, element(), err) {
			v.object = pointerIn(data)
			v.setStorage(s)
		}
	case name == "ArraySlice" && size == 4*word:
		m.arraySlice(v, data, element())
	case (name == "Set" || name == "Dictionary") && size == word:
		m.hashed(v, pointerIn(data), name == "Dictionary")
	case lanes(name) > 0 && element().IsKnown():
		v.setElements(p, element(), lanes(name))
	case name == "FoundationEssentials.Data" || name == "Foundation.Data":
		return m.data(v, p)
	case (name == "FoundationEssentials.UUID" || name == "Foundation.UUID") && size == uuidSize:
		v.Set(value.Scalar, fmt.Sprintf("%X-%X-%X-%X-%X", data[:4], data[4:6], data[6:8], data[8:10], data[10:]))
	case (name == "FoundationEssentials.Date" || name == "Foundation.Date") && size == word:
		return v.setDate(math.Float64frombits(binary.LittleEndian.Uint64(data)))
	default:
		return false
	}
	return true
}

const uuidSize = 16

// setDate shows seconds since 2001 as a time in UTC. It reports false for a number that is no date.
func (v *view) setDate(seconds float64) bool {
	const referenceDate, farthest = 978307200, 1e11 // in Unix time; past distantPast and distantFuture
	if math.IsNaN(seconds) || math.Abs(seconds) > farthest {
		return false
	}
	whole, fraction := math.Modf(seconds)
	at := time.Unix(referenceDate+int64(whole), int64(fraction*float64(time.Second)))
	v.Set(value.Scalar, at.Round(time.Microsecond).UTC().Format(time.RFC3339Nano))
	return true
}

// lanes returns the length of a vector such as SIMD4, or 0.
func lanes(name string) uint64 {
	const prefix = "SIMD"
	if len(name) <= len(prefix) || name[:len(prefix)] != prefix {
		return 0
	}
	n, _ := strconv.ParseUint(name[len(prefix):], 10, 8) // 0 for SIMDMask
	return n
}

// unreadable reports whether a collection's elements cannot be read, and says why in v.
func (m *Mirror) unreadable(v *view, element *layout.Layout, err error) bool {
	v.Unknown = element.Unknown
	return !element.IsKnown() || v.fail(err)
}

// string shows the bytes of s from start to end.
func (m *Mirror) string(v *view, s live.String, start, end uint64) {
	v.Kind, v.Storage, v.object = value.Text, string(s.Form), s.Object
	if start > end || end > s.Count {
		v.fail(fmt.Errorf("its bounds, %d and %d, are outside a string of %d bytes", start, end, s.Count))
		return
	}
	v.Note("ascii", s.IsASCII)
	v.Note("nfc", s.IsNFC)
	v.Note("count", end-start)
	capacity, err := m.rt.Capacity(s)
	if v.fail(err) {
		return
	}
	v.Note("capacity", capacity)
	text, err := m.rt.Text(s, start+m.report.RoomFor(end-start))
	if s.Form == live.Bridged {
		v.Unknown = err.Error()
	} else if !v.fail(err) {
		if text = text[start:]; uint64(len(text)) < end-start {
			text = value.WholeRunes(text)
		}
		v.Set(value.Text, string(text))
		v.Omitted = end - start - uint64(len(text))
	}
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

// dataGlance is how many bytes are shown of a Data inside another value, which pages of digits would bury.
const dataGlance = 64

// data shows Foundation's Data in hexadecimal. It goes by the names of private
// fields, and reports false if they have changed.
func (m *Mirror) data(v *view, p Place) bool {
	var failed error
	at := func(p Place, path string) Place {
		steps, _ := value.ParsePath(path) // the paths below are valid
		p, err := m.Follow("Data", p, steps)
		failed = errors.Join(failed, err)
		return p
	}
	number := func(p Place, path string) uint64 {
		if p = at(p, path); failed != nil {
			return 0
		}
		data, err := m.bytes(p)
		failed = err
		return unsigned(data).Uint64()
	}
	if len(p.Layout.Fields) != 1 {
		return false
	}
	representation := p.inner(0, p.Layout.Fields[0].Layout)
	form := m.open(representation)
	if form.Kind != value.Variant {
		return false
	}
	var start memory.Address
	var count uint64
	switch name := *form.Value.Value; name {
	case "empty":
	case "inline":
		start, count = p.Address, number(representation, ".0.length")
	case "slice", "large":
		bounds := ".0.slice"
		if name == "large" {
			bounds += ".range"
		}
		lower := number(representation, bounds+".lowerBound")
		count = number(representation, bounds+".upperBound") - lower
		start = memory.Address(number(representation, ".0.storage._bytes") - number(representation, ".0.storage._offset") + lower)
	default:
		return false
	}
	if failed != nil {
		return false
	}
	v.Storage = *form.Value.Value
	v.Note("count", count)
	shown := count
	if m.isPart && m.report.Limits.Text != 0 {
		shown = min(count, dataGlance)
	}
	if contents, err := memory.Bytes(m.rt.Memory, start, m.report.RoomFor(shown)); !v.fail(err) {
		v.Set(value.Scalar, hex.EncodeToString(contents))
		v.Omitted = count - uint64(len(contents))
	}
	return true
}
