package layout

import "bytes"

func (l *Layout) hasKnownCases() bool { return l.Enum != nil && l.IsKnown() && l.Partial == "" }

// Case returns the index in Enum.Cases of the case that value holds. It reports
// false if value is too short, is no valid case, or cannot be decoded.
func (l *Layout) Case(value []byte) (int, bool) {
	en := l.Enum
	if !l.hasKnownCases() || uint64(len(value)) < l.Size {
		return 0, false
	}
	tag := en.tag.get(value)
	index := tag
	switch {
	case tag >= uint64(en.numPayloads):
		empty := (tag-uint64(en.numPayloads))<<len(en.number) | en.number.get(value)
		index = uint64(en.numPayloads) + uint64(en.inhabited) + empty
	case en.inhabited > 0:
		if i, ok := en.inhabitants.index(value, en.inhabited); ok {
			index = 1 + uint64(i)
		}
	}
	return int(index), index < uint64(len(en.Cases))
}

// Pattern returns the bits that mark case i. Those of a single payload are none,
// unless there are tag bytes: it is whatever the other cases are not. It reports
// false if they are unknown.
func (l *Layout) Pattern(i int) (Pattern, bool) {
	en := l.Enum
	if !l.hasKnownCases() || i < 0 || i >= len(en.Cases) {
		return Pattern{}, false
	}
	p := newPattern(l.Size)
	switch empty := i - en.numPayloads; {
	case empty < 0:
		p.put(en.tag, uint64(i))
	case empty < int(en.inhabited):
		p.put(en.tag, 0)
		en.inhabitants.put(p, uint32(empty))
	default:
		n := uint64(empty) - uint64(en.inhabited)
		p.put(en.tag, uint64(en.numPayloads)+n>>len(en.number))
		p.put(en.number, n)
	}
	return p, true
}

// Payload returns the bytes of the payload in value, which holds case i, with
// any tag bits among them cleared. It copies them only in that event.
func (l *Layout) Payload(value []byte, i int) []byte {
	en := l.Enum
	if en.Cases[i].Payload == nil {
		return nil
	}
	payload := value[:en.Cases[i].Payload.Size]
	if tagBits := en.tag[:en.SpareTagBits]; tagBits.get(value) != 0 {
		payload = bytes.Clone(payload)
		tagBits.clear(payload)
	}
	return payload
}
