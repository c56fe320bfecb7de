package render

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/value"
)

// HaskellValue writes a value as a Haskell expression. One that is too long for a line
// has each of its parts below it, named as in a key path.
func HaskellValue(w *Writer, v *value.Value) { writeHaskell(w, v, v.Name, 0) }

func writeHaskell(w *Writer, v *value.Value, name string, indent int) {
	e := expression{room: widestLine - indent - len(name)}
	e.write(v, false)
	// Instances are listed by address, and what went wrong needs a line to say it on.
	isWhole := len(v.Children) == 0 || e.room >= 0 && !v.IsDamaged() && v.Address != 0
	w.Spaces(indent)
	w.Styled(Name, name)
	if isWhole {
		w.Text(" = " + e.String())
	} else if head := haskellHead(v); head != "" {
		w.Text(" = " + head)
	}
	if remark := haskellRemark(v); remark != "" {
		w.Styled(Faint, "  -- "+remark)
	}
	if v.Error != "" || v.Unknown != "" {
		w.Styled(Warning, "  <"+troubleText(v)+">")
	}
	w.EndLine()
	if isWhole {
		return
	}
	for _, child := range v.Children {
		name := child.Name
		if v.Kind != value.List && name != value.Rest {
			name = "." + name
		}
		writeHaskell(w, child, name, indent+2)
	}
	if v.Omitted > 0 && v.Kind != value.Text {
		w.Spaces(indent + 2)
		w.Styled(Faint, "... "+Number(v.Omitted)+" more")
		w.EndLine()
	}
}

// haskellRemark gives the type where the expression does not, and the facts.
func haskellRemark(v *value.Value) string {
	facts := factsText(v)
	switch {
	case v.Kind != value.Text && v.Kind != value.List && v.Kind != value.Scalar:
		return facts
	case facts == "":
		return v.ShortType
	}
	return v.ShortType + ", " + facts
}

// haskellHead spells a value without its parts.
func haskellHead(v *value.Value) string {
	var text string
	if v.Value != nil {
		text = cmp.Or(v.Literal, *v.Value)
	}
	switch {
	case v.Kind == value.Thunk || v.Kind == value.Function:
		return "<" + strings.TrimSpace(v.ShortType+" "+text) + ">"
	case v.Kind == value.Text && v.Omitted > 0:
		return text + "..."
	case v.Kind == value.Variant && isOperator(text):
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

// An expression is a value on one line. It is abandoned once there is no room left.
type expression struct {
	strings.Builder
	room int
}

func (e *expression) add(text string) {
	e.WriteString(text)
	e.room -= utf8.RuneCountInString(text)
}

func (e *expression) write(v *value.Value, isArgument bool) {
	parts, head := v.Children, haskellHead(v)
	var rest *value.Value
	if last := len(parts) - 1; last >= 0 && parts[last].Name == value.Rest {
		parts, rest = parts[:last], parts[last]
	}
	isApplied := head != "" && v.Kind != value.Text && (len(parts) > 0 || v.Omitted > 0)
	if isArgument && (isApplied || rest != nil || strings.HasPrefix(head, "-")) {
		e.add("(")
		defer e.add(")")
	}
	switch {
	case v.Cycle || v.Repeated:
		e.add("<" + troubleText(v) + ">")
	case v.Kind == value.Text:
		e.add(head)
	case v.Kind == value.List:
		e.sequence(strings.TrimSpace(head+" ["), parts, v.Omitted, "]")
	case v.Kind == value.Record:
		e.sequence("(", parts, v.Omitted, ")")
	case v.Kind == value.Variant && len(parts) == 2 && isOperator(*v.Value):
		e.write(parts[0], true)
		e.add(" " + *v.Value + " ")
		e.write(parts[1], true)
	default:
		e.add(head)
		for i := 0; i < len(parts) && e.room >= 0; i++ {
			e.add(" ")
			e.write(parts[i], true)
		}
		if v.Omitted > 0 {
			e.add(" ...")
		}
	}
	if rest != nil {
		e.add(" ++ ")
		e.write(rest, false)
	}
}

func (e *expression) sequence(opening string, parts []*value.Value, omitted uint64, closing string) {
	e.add(opening)
	separator := ""
	for i := 0; i < len(parts) && e.room >= 0; i++ {
		e.add(separator)
		e.write(parts[i], false)
		separator = ","
	}
	if omitted > 0 {
		e.add(separator + "...")
	}
	e.add(closing)
}
