package render

import "github.com/bonnet/bonnet/value"

// HaskellValue writes a value as a Haskell expression. One that is too long for a line
// has each of its parts below it, named as in a key path.
func HaskellValue(w *Writer, v *value.Value) { writeHaskell(w, v, v.Name, 0) }

func writeHaskell(w *Writer, v *value.Value, name string, indent int) {
	line, fits := v.HaskellLine(widestLine - indent - len(name))
	// Instances are listed by address, and what went wrong needs a line to say it on.
	isWhole := len(v.Children) == 0 || fits && !v.IsDamaged() && v.Address != 0
	w.Spaces(indent)
	w.Styled(Name, name)
	if isWhole {
		w.Text(" = " + line)
	} else if head := v.HaskellHead(); head != "" {
		w.Text(" = " + head)
	}
	if remark := haskellRemark(v); remark != "" {
		w.Styled(Faint, "  -- "+remark)
	}
	if v.Error != "" || v.Unknown != "" {
		w.Styled(Warning, "  <"+v.Trouble()+">")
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
