package render

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/heap"
)

const (
	leakIndent = 11  // where the text beside a count starts
	widestLine = 100 // before a cycle takes a line for each step
	shownKept  = 4
	shownLinks = 6
)

// Leaks writes the cycles, the objects that nothing points to, the leaked types, and then the findings.
func Leaks(w *Writer, r *heap.Leaks) {
	w.Line(leakSummary(r))
	for _, c := range r.Cycles {
		cycle(w, c)
	}
	leakRest(w, r.RestCycles, "more kind of cycle", "more kinds of cycle")
	if len(r.Orphans) > 0 {
		w.EndLine()
		w.Line("Suspected: these are retained, but nothing in memory points to them. Look for a retain without its release,")
		w.Line("unless their address was given to the kernel or is kept in disguise.")
	}
	for _, o := range r.Orphans {
		counted(w, o.Count, o.Type)
		detail(w, Faint, fmt.Sprintf("%s in all%s; one is at %v", Bytes(o.Bytes), kept(o.Keeps), o.Example))
	}
	leakRest(w, r.RestOrphans, "more type", "more types")
	if len(r.Types) > 0 {
		types := make([]heap.TypeRow, len(r.Types))
		for i, t := range r.Types {
			if types[i] = t.TypeRow; t.Suspected > 0 {
				types[i].Type += " (" + Number(t.Suspected) + " suspected)"
			}
		}
		w.EndLine()
		typeTable(w, types, r.Rest)
	}
	if len(r.Findings) > 0 {
		w.EndLine()
		w.Line("Reachable, but wasted:")
	}
	for _, f := range r.Findings {
		counted(w, f.Count, f.Summary)
		detail(w, Plain, Bytes(f.Bytes)+" could be freed. "+f.Advice)
		if f.Holder != nil {
			detail(w, Plain, "One is held from "+f.Holder.Root.String())
			pathSteps(w, leakIndent+2, f.Holder.Steps)
		}
	}
	leakRest(w, r.RestFindings, "more finding", "more findings")
}

func leakSummary(r *heap.Leaks) string {
	switch searched := Count(r.Searched, "allocation", "allocations"); {
	case !r.Found():
		return "No leaks among " + searched + "."
	case r.Total.Count == 0:
		return "Nothing is lost among " + searched + ", but some of them waste memory."
	}
	summary := Count(r.Total.Count, "leaked object", "leaked objects") + ", " + Bytes(r.Total.Bytes)
	if kinds := len(r.Cycles) + r.RestCycles.Rows; kinds > 0 {
		summary += ", with " + Count(kinds, "kind of cycle", "kinds of cycle")
	}
	switch r.Suspected.Count {
	case 0:
		return summary + "."
	case r.Total.Count:
		return summary + "; all only suspected."
	}
	return summary + "; " + Number(r.Suspected.Count) + " of the objects only suspected."
}

func cycle(w *Writer, c heap.Cycle) {
	w.EndLine()
	steps := make([]string, len(c.Steps))
	for i, s := range c.Steps {
		steps[i] = arrow(s) + " " + s.Type
		if s.Skipped > 0 {
			steps[i] = "... " + steps[i]
		}
	}
	if line := c.Type + " " + strings.Join(steps, " "); cellWidth(line) <= widestLine {
		counted(w, c.Count, line)
	} else {
		counted(w, c.Count, c.Type)
		for _, step := range steps {
			detail(w, Name, "  "+step)
		}
	}
	for i, l := range c.OtherLinks {
		if i == shownLinks {
			detail(w, Plain, "and "+Count(len(c.OtherLinks)-i, "more link", "more links"))
			break
		}
		detail(w, Plain, "and "+l.From+" "+arrow(heap.Step{Field: l.Field, Certain: true})+" "+l.To)
	}
	size := Count(c.Largest, "object", "objects")
	if c.Smallest < c.Largest {
		size = Number(c.Smallest) + " to " + size
	}
	detail(w, Faint, fmt.Sprintf("%s each, %s in all%s; one is at %v", size, Bytes(c.Bytes), kept(c.Keeps), c.Example))
	if c.Suspected {
		detail(w, Warning, "Suspected: no root reaches it, but its reference counts are not all explained.")
	}
	detail(w, Plain, c.Advice)
}

func kept(types []heap.TypeRow) string {
	var parts []string
	for _, t := range types[:min(len(types), shownKept)] {
		parts = append(parts, Number(t.Count)+" "+t.Type)
	}
	if len(types) > shownKept {
		parts = append(parts, Count(len(types)-shownKept, "more type", "more types"))
	}
	return prefixed("; also keeps ", strings.Join(parts, ", "))
}

func counted(w *Writer, count int, what string) {
	w.Text(fmt.Sprintf("%*s  ", leakIndent-2, Number(count)+" x"))
	w.Styled(Name, what)
	w.EndLine()
}

func detail(w *Writer, style Style, text string) {
	w.Spaces(leakIndent)
	w.Styled(style, text)
	w.EndLine()
}

func leakRest(w *Writer, rest heap.Rest, one, many string) {
	if rest.Rows > 0 {
		detail(w, Plain, Count(rest.Rows, one, many)+", "+Bytes(rest.Bytes))
	}
}
