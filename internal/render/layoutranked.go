package render

import (
	"fmt"

	"github.com/bonnet/bonnet/layouts"
)

// rankedLayouts writes a row for each type, and then what holds over all of them.
func rankedLayouts(w *Writer, r *layouts.Report) {
	s := r.Summary
	if s.Types == 0 {
		return
	}
	rows := make([][]string, 0, len(r.Layouts)+1)
	for _, l := range r.Layouts {
		stride := "-"
		if l.Class == nil {
			stride = figure(l.Stride)
		}
		rows = append(rows, []string{figure(l.Footprint()), stride, figure(l.Padding), figure(l.References), l.Kind, l.Name, rankNote(l)})
	}
	if rest := s.Rest; rest.Types > 0 {
		rows = append(rows, []string{
			Number(rest.Size), "", Number(rest.Padding), Number(rest.References), "", Count(rest.Types, "more type", "more types"),
		})
	}
	w.Table(0, []Column{
		{Title: "SIZE", Right: true}, {Title: "STRIDE", Right: true}, {Title: "PADDING", Right: true}, {Title: "REFS", Right: true},
		{Title: "KIND"}, {Title: "TYPE", Style: Name}, {Style: Faint},
	}, rows)

	w.EndLine()
	if len(r.Layouts) > 0 && r.Layouts[0].Closure != nil {
		w.Line(Count(s.Types, "constructor", "constructors") + ". A size is that of one closure, with its header.")
		return
	}
	line := Count(s.Types, "type", "types") + ": " + Number(s.Known) + " with a size"
	if s.Generic > 0 {
		line += ", " + Number(s.Generic) + " generic without one"
	}
	if unknown := s.Types - s.Known - s.Generic; unknown > 0 {
		line += ", " + Number(unknown) + " unknown"
	}
	w.Line(line + ". A class's figures are those of an instance.")
	if s.Reorderable > 0 {
		w.Line(Count(s.Reorderable, "type", "types") + " would be smaller with the fields in another order.")
	}
	if n := len(s.CouldBeFinal); n > 0 {
		w.Line(Count(n, "class", "classes") + " that nothing subclasses could be final: " + someOf(s.CouldBeFinal, "", ""))
	}
}

func rankNote(l *layouts.Layout) string {
	note := l.Unknown
	if l.Reordered != nil {
		note = fmt.Sprintf("reordering saves %d", l.Reordered.Saving)
	}
	if l.Class == nil || l.CouldBeFinal == nil || !*l.CouldBeFinal {
		return note
	}
	return "could be final" + prefixed("; ", note)
}
