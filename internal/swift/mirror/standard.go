package mirror

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/swift/layout"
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

// lanes returns the length of a vector such as SIMD4, or 0.
func lanes(name string) uint64 {
	digits, isVector := strings.CutPrefix(name, "SIMD")
	if !isVector {
		return 0
	}
	n, _ := strconv.ParseUint(digits, 10, 8) // 0 for SIMDMask
	return n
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
