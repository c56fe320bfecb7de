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
	} else {
		for i, l := range r.Layouts {
			if i > 0 {
				w.EndLine()
			}
			typeLayout(w, l)
		}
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
