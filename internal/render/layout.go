package render

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/layouts"
)

// Layouts writes each layout of a report in full, or a ranked report as a table.
func Layouts(w *Writer, r *layouts.Report) {
	if r.Summary != nil {
		rankedLayouts(w, r)
	}
	for i := 0; r.Summary == nil && i < len(r.Layouts); i++ {
		if i > 0 {
			w.EndLine()
		}
		typeLayout(w, r.Layouts[i])
	}
	for _, note := range r.Notes {
		w.Styled(Faint, note)
		w.EndLine()
	}
	damage(w, r.Problems)
}

const layoutIndent = 2

func typeLayout(w *Writer, l *layouts.Layout) {
	w.Styled(Keyword, l.Kind+" ")
	w.Styled(Heading, l.Name)
	if l.Class != nil && len(l.Ancestors) > 0 {
		w.Text(": " + strings.Join(l.Ancestors, ": "))
	}
	w.Line("    " + layoutFigures(l))
	if l.Closure != nil {
		closureFacts(w, l.Closure)
	} else {
		remark(w, Plain, layoutCosts(l))
	}
	remark(w, Warning, prefixed("The size is unknown: ", l.Unknown))
	remark(w, Warning, prefixed("Not all of the inside is known: ", l.Partial))
	if l.Generic && l.Unknown != "" {
		remark(w, Faint, "Give it generic arguments for the rest.")
	}
	fieldTable(w, l)
	enumCases(w, l)
	betterOrder(w, l)
	if l.Class != nil {
		classDispatch(w, l)
	}
	for _, table := range l.WitnessTables {
		witnessTable(w, table)
	}
}

func closureFacts(w *Writer, c *layouts.Closure) {
	remark(w, Plain, fmt.Sprintf("tag %d%s, in %s; %s", c.Tag, optional(" of ", c.DataType, ""), c.Package, c.ClosureType))
	remark(w, Plain, prefixed("fields in the source: ", strings.Join(c.FieldTypes, ", ")))
}

// remark writes an indented line, unless it is empty.
func remark(w *Writer, style Style, text string) {
	if text != "" {
		w.Spaces(layoutIndent)
		w.Styled(style, text)
		w.EndLine()
	}
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// figure spells a number that may be unknown.
func figure[N int | uint64](n *N) string {
	if n == nil {
		return "?"
	}
	return Number(*n)
}

func layoutFigures(l *layouts.Layout) string {
	var text string
	switch {
	case l.Class != nil && l.InstanceSize == nil:
		return "instance size unknown"
	case l.Class != nil:
		text = fmt.Sprintf("instance size %d, alignment %d", *l.InstanceSize, *l.InstanceAlignment)
	case l.Size == nil:
		return "size unknown"
	default:
		text = fmt.Sprintf("size %d, stride %d, alignment %d", *l.Size, *l.Stride, *l.Alignment)
	}
	if l.Generic {
		text += ", for any arguments"
	}
	return text
}

func layoutCosts(l *layouts.Layout) string {
	if l.Size == nil {
		return ""
	}
	var copying string
	switch {
	case !*l.Copyable:
		copying = "noncopyable"
	case *l.Trivial:
		copying = "trivial: a copy costs no retains"
	case l.Retains == nil:
		copying = "not trivial, but what a copy costs is unknown"
	default:
		copying = "a copy costs " + upTo(l.RetainsVary) + Count(*l.Retains, "retain", "retains")
	}
	if l.Class != nil {
		copying = fmt.Sprintf("a reference is %d bytes; %s", *l.Size, copying)
	}
	boxing := "inline in `any P`"
	if *l.Boxed {
		boxing = "boxed in `any P`"
	}
	if !*l.BitwiseTakable {
		boxing += ", as it cannot be moved bit by bit"
	}
	if l.Kind == "protocol" || l.Kind == "existential" {
		boxing = existentialStorage(l)
	}
	return copying + "; " + boxing + "; " + Count(uint64(*l.ExtraInhabitants), "extra inhabitant", "extra inhabitants")
}

func existentialStorage(l *layouts.Layout) string {
	if l.RetainsVary {
		return "holds a value of up to 24 bytes inline, and boxes others"
	}
	return "holds a reference"
}

func upTo(varies bool) string {
	if varies {
		return "up to "
	}
	return ""
}

func betterOrder(w *Writer, l *layouts.Layout) {
	better := l.Reordered
	if better == nil {
		return
	}
	w.EndLine()
	text := fmt.Sprintf("Reordering would save %s: size %d", Count(better.Saving, "byte", "bytes"), better.Size)
	switch {
	case l.Class != nil:
	case better.Stride == *l.Stride:
		text += ", with the same stride"
	default:
		text += fmt.Sprintf(", stride %d", better.Stride)
	}
	remark(w, Heading, text)
	const width = 100
	line := " "
	for i, name := range better.Order {
		if i > 0 {
			line += ","
		}
		if i > 0 && len(line)+len(name) > width {
			remark(w, Plain, line)
			line = " "
		}
		line += " " + name
	}
	remark(w, Plain, line)
}

func enumCases(w *Writer, l *layouts.Layout) {
	en := l.Enum
	if en == nil {
		return
	}
	w.EndLine()
	remark(w, Heading, en.Strategy+prefixed(": ", enumStorage(en)))
	var rows [][]string
	for _, c := range en.Cases {
		name, size := "case "+c.Name, ""
		if c.Indirect {
			name = "indirect " + name
		}
		if c.Payload != nil {
			payload := c.Payload.Source
			if !strings.HasPrefix(payload, "(") || !strings.HasSuffix(payload, ")") {
				payload = "(" + payload + ")"
			}
			name, size = name+payload, Count(*c.Payload.Size, "byte", "bytes")
		}
		rows = append(rows, []string{name, size, casePattern(c)})
		if c.Payload != nil {
			for _, row := range fieldRows(c.Payload.Fields, 1, false) {
				rows = append(rows, []string{row.name + prefixed(": ", row.typ), row.size + " at " + row.offset})
			}
		}
	}
	w.Table(layoutIndent, []Column{{Style: Name}, {Right: true}, {}}, rows)
}

func enumStorage(en *layouts.Enum) string {
	var places []string
	if en.SpareTagBits > 0 {
		places = append(places, Count(en.SpareTagBits, "spare bit", "spare bits")+" of the payloads")
	}
	if len(en.Cases) > 1 && en.Cases[0].Otherwise {
		places = append(places, "values that the payload never has")
	}
	switch {
	case en.TagBytes > 0 && en.PayloadSize == 0:
		places = append(places, Count(en.TagBytes, "byte", "bytes"))
	case en.TagBytes > 0:
		places = append(places, Count(en.TagBytes, "byte", "bytes")+" after the payload")
	}
	return prefixed("the case is told by ", strings.Join(places, " and "))
}

func casePattern(c *layouts.Case) string {
	if c.Pattern == nil {
		return "?"
	}
	var parts []string
	for _, run := range c.Pattern {
		parts = append(parts, bitsPlace(run)+" = "+run.ValueText)
	}
	if c.Otherwise {
		parts = append(parts, "any other value")
	}
	return strings.Join(parts, ", ")
}

// bitsPlace spells "byte 8", "bytes 0-7" or "bits 6-7 of byte 7".
func bitsPlace(run layouts.Bits) string {
	bytes := span("byte", run.Offset, run.Offset+(run.Bit+run.Width-1)/8)
	if run.Bit == 0 && run.Width%8 == 0 {
		return bytes
	}
	return span("bit", run.Bit, run.Bit+run.Width-1) + " of " + bytes
}

func span(unit string, first, last uint64) string {
	if first == last {
		return fmt.Sprintf("%s %d", unit, first)
	}
	return fmt.Sprintf("%ss %d-%d", unit, first, last)
}
