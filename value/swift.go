package value

import (
	"cmp"
	"strconv"
)

// SwiftLine spells the contents of a Swift value, with the objects that it refers to
// as their types and addresses. It gives up soon after room characters.
func (v *Value) SwiftLine(room int) (text string, fits bool) {
	l := line{room: room}
	if v.Kind == Object && len(v.Children) > 0 {
		l.swiftParts("", v, "")
	} else {
		l.swift(v)
	}
	return l.String(), l.room >= 0
}

func (l *line) swift(v *Value) {
	switch {
	case v.Kind == Object:
		l.add(v.ShortType + " " + v.Address.String())
	case v.Kind == List || v.Kind == Map:
		l.swiftParts("[", v, "]")
	case v.Kind == Record:
		l.swiftParts("(", v, ")")
	case v.Value == nil:
		l.add("?")
	case v.Kind == Function:
		l.add("{ " + *v.Value + " }")
	case v.Kind == Variant:
		if l.add(cmp.Or(v.Literal, "."+*v.Value)); len(v.Children) > 0 || v.Omitted > 0 {
			l.swiftParts("(", v, ")")
		}
	default:
		text := *v.Value
		if v.Kind == Text {
			text = strconv.Quote(text)
		}
		if l.add(cmp.Or(v.Literal, text)); v.Omitted > 0 {
			l.add("...")
		}
	}
}

func (l *line) swiftParts(opening string, v *Value, closing string) {
	l.add(opening)
	separator := ""
	for i := 0; i < len(v.Children) && l.room >= 0; i++ {
		l.add(separator)
		switch part := v.Children[i]; {
		case part.Key != nil:
			l.swift(part.Key)
			l.add(": ")
		case v.Kind != List && part.Name != strconv.Itoa(i):
			l.add(part.Name + ": ")
		}
		l.swift(v.Children[i])
		separator = ", "
	}
	if v.Omitted > 0 || v.Cycle || v.Repeated {
		l.add(separator + "...")
	} else if v.Kind == Map && len(v.Children) == 0 {
		l.add(":")
	}
	l.add(closing)
}
