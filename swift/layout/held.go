package layout

import "iter"

// A Held is a place in a value that refers to something outside it.
type Held struct {
	Offset uint64

	// Layout is a Reference, or an Existential whose buffer holds a value of a type
	// that only the running program can tell.
	Layout *Layout

	// Bytes are those at Offset, without the tag bits of any enum around them.
	Bytes []byte

	// Path leads from the value to the place, by fields and cases. It is valid
	// until the next Held.
	Path []string
}

// References yields each reference in value, in the cases that its enums hold.
// Parts that cannot be decoded are passed over: their layout has Retains of -1.
func (l *Layout) References(value []byte) iter.Seq[Held] {
	return func(yield func(Held) bool) {
		if l.IsKnown() && uint64(len(value)) >= l.Size {
			l.walk(value, 0, make([]string, 0, 8), yield)
		}
	}
}

func (l *Layout) walk(value []byte, offset uint64, path []string, yield func(Held) bool) bool {
	switch {
	case l.Retains == 0 || l.Size == 0 || !l.IsKnown():
		return true
	case l.Kind == Reference || l.Kind == Existential && l.Fields[0].Name == BufferField:
		return yield(Held{offset, l, value[:l.Size], path})
	case l.Kind == Enum:
		i, ok := l.Case(value)
		if !ok || l.Enum.Cases[i].Payload == nil {
			return true
		}
		c := &l.Enum.Cases[i]
		return c.Payload.walk(l.Payload(value, i), offset, append(path, c.Name), yield)
	case l.Kind == Array:
		element := l.Fields[0].Layout
		for i := range l.Count {
			if !element.walk(value[i*element.Stride():], offset+i*element.Stride(), path, yield) {
				return false
			}
		}
		return true
	}
	for i := range l.Fields {
		if f := &l.Fields[i]; f.HasOffset && !f.Layout.walk(value[f.Offset:], offset+f.Offset, append(path, f.Name), yield) {
			return false
		}
	}
	return true
}
