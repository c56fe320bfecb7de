package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/heap"
)

// Why writes each path from its root down.
func Why(w *Writer, r *heap.Why) {
	ways := len(r.Paths) + r.Rest.Rows
	if r.Address != nil {
		w.Linef("%s at %v, %s, is reached in %s.", r.Type, *r.Address, Bytes(r.Total.Bytes), Count(ways, "way", "ways"))
	} else {
		w.Linef("%s x %s, %s, reached in %s.", Number(r.Total.Count), r.Type, Bytes(r.Total.Bytes), Count(ways, "way", "ways"))
	}
	uncertain := false
	for _, p := range r.Paths {
		w.EndLine()
		title := "From " + p.Root.String()
		if r.Address == nil {
			title = fmt.Sprintf("%s (%s) from %s", Number(p.Count), Bytes(p.Bytes), p.Root.String())
		}
		w.Styled(Heading, title)
		if p.Root.Kind == "unseen" {
			w.Styled(Warning, ": "+unrooted(p.Fate))
		}
		w.EndLine()
		pathSteps(w, 2, p.Steps)
		uncertain = uncertain || slices.ContainsFunc(p.Steps[1:], func(s heap.Step) bool { return !s.Certain })
	}
	if r.Rest.Rows > 0 {
		w.EndLine()
		w.Line(Count(r.Rest.Rows, "more way", "more ways") + ".")
	}
	if uncertain {
		w.EndLine()
		w.Styled(Faint, "A ? marks a word of unknown type, which may not own what it points to.")
		w.EndLine()
	}
}

func unrooted(fate string) string {
	switch fate {
	case "leaked":
		return "leaked through a retain cycle"
	case "suspected":
		return "a suspected leak"
	}
	return "immortal, or held in a way that cannot be seen"
}

func pathSteps(w *Writer, indent int, steps []heap.Step) {
	var rows [][]string
	for i, s := range steps {
		if s.Skipped > 0 {
			rows = append(rows, []string{"", "... " + Count(s.Skipped, "step", "steps")})
		}
		text := s.Type
		if i > 0 {
			text = arrow(s) + " " + text
		}
		switch {
		case s.Span == 1:
			text += "  (" + Number(s.Repeat) + " times)"
		case s.Span > 1:
			text += fmt.Sprintf("  (the last %d steps, %s times)", s.Span, Number(s.Repeat))
		}
		rows = append(rows, []string{s.Address.String(), text})
	}
	w.Table(indent, []Column{{Style: Faint}, {}}, rows)
}

func arrow(s heap.Step) string {
	if !s.Certain {
		return "--" + s.Field + "?-->"
	}
	return cmp.Or(prefixed("--", s.Field), "-") + "-->"
}
