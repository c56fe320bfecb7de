package value

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// HaskellLine spells a Haskell value as an expression. It gives up soon after room characters.
func (v *Value) HaskellLine(room int) (text string, fits bool) {
	l := line{room: room}
	l.haskell(v, false)
	return l.String(), l.room >= 0
}

// HaskellHead spells a Haskell value without its parts.
func (v *Value) HaskellHead() string {
	var text string
	if v.Value != nil {
		text = cmp.Or(v.Literal, *v.Value)
	}
	switch {
	case v.Kind == Thunk || v.Kind == Function:
		return "<" + strings.TrimSpace(v.ShortType+" "+text) + ">"
	case v.Kind == Text && v.Omitted > 0:
		return text + "..."
	case v.Kind == Variant && isOperator(text):
		return "(" + text + ")"
	case v.Kind == "":
		return "_"
	}
	return text
}

func isOperator(constructor string) bool {
	first, _ := utf8.DecodeRuneInString(constructor)
	return first != '(' && first != '[' && (unicode.IsSymbol(first) || unicode.IsPunct(first))
}

func (l *line) haskell(v *Value, isArgument bool) {
	parts, head := v.Children, v.HaskellHead()
	var rest *Value
	if last := len(parts) - 1; last >= 0 && parts[last].Name == Rest {
		parts, rest = parts[:last], parts[last]
	}
	isApplied := head != "" && v.Kind != Text && (len(parts) > 0 || v.Omitted > 0)
	if isArgument && (isApplied || rest != nil || strings.HasPrefix(head, "-")) {
		l.add("(")
		defer l.add(")")
	}
	switch {
	case v.Cycle || v.Repeated:
		l.add("<" + v.Trouble() + ">")
	case v.Kind == Text:
		l.add(head)
	case v.Kind == List:
		l.sequence(strings.TrimSpace(head+" ["), parts, v.Omitted, "]")
	case v.Kind == Record:
		l.sequence("(", parts, v.Omitted, ")")
	case v.Kind == Variant && len(parts) == 2 && isOperator(*v.Value):
		l.haskell(parts[0], true)
		l.add(" " + *v.Value + " ")
		l.haskell(parts[1], true)
	default:
		l.add(head)
		for i := 0; i < len(parts) && l.room >= 0; i++ {
			l.add(" ")
			l.haskell(parts[i], true)
		}
		if v.Omitted > 0 {
			l.add(" ...")
		}
	}
	if rest != nil {
		l.add(" ++ ")
		l.haskell(rest, false)
	}
}

func (l *line) sequence(opening string, parts []*Value, omitted uint64, closing string) {
	l.add(opening)
	separator := ""
	for i := 0; i < len(parts) && l.room >= 0; i++ {
		l.add(separator)
		l.haskell(parts[i], false)
		separator = ","
	}
	if omitted > 0 {
		l.add(separator + "...")
	}
	l.add(closing)
}
