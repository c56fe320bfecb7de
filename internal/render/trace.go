package render

import (
	"fmt"
	"path"

	"github.com/bonnet/bonnet/trace"
)

// Trace writes the counts by type, by site, and by stack if stacks were kept.
func Trace(w *Writer, r *trace.Report) {
	switch {
	case r.Matched != nil && *r.Matched == 0:
		w.Line("Nothing was counted: no function matches --only, in the files that ran. One that was inlined has no frame of its own.")
		return
	case r.Total == trace.Counts{}:
		w.Line("Nothing was counted: no Swift object was allocated, retained or released.")
		return
	}
	w.Linef("%s (%s), %s and %s.", Count(r.Total.Allocations, "allocation", "allocations"), Bytes(r.Total.Bytes),
		Count(r.Total.Retains, "retain", "retains"), Count(r.Total.Releases, "release", "releases"))

	var types, sites [][]string
	for _, t := range r.Types {
		types = append(types, countCells(t.Counts, t.Type))
	}
	for _, s := range r.Sites {
		sites = append(sites, countCells(s.Counts, s.Type, callText(s.Frame)))
	}
	if r.Overflow != (trace.Counts{}) {
		types = append(types, countCells(r.Overflow, "(table full)"))
	}
	countTable(w, types, r.OtherTypes, "type")
	countTable(w, sites, r.OtherSites, "site", Column{Title: "SITE"})

	for _, s := range r.Stacks {
		w.EndLine()
		w.Text(Count(s.Allocations, "allocation", "allocations") + " (" + Bytes(s.Bytes) + ") of ")
		w.Styled(Name, s.Type)
		w.EndLine()
		for _, f := range s.Frames {
			w.Spaces(4)
			w.Line(callText(f))
		}
	}
	if rest := r.OtherStacks; rest.Rows > 0 {
		w.EndLine()
		w.Linef("%s in %s.", Count(rest.Allocations, "allocation", "allocations"), Count(rest.Rows, "more stack", "more stacks"))
	}
}

func countCells(c trace.Counts, more ...string) []string {
	return append([]string{Number(c.Allocations), Bytes(c.Bytes), Number(c.Retains), Number(c.Releases)}, more...)
}

func countTable(w *Writer, rows [][]string, rest trace.Rest, noun string, more ...Column) {
	if rest.Rows > 0 {
		rows = append(rows, countCells(rest.Counts, Count(rest.Rows, "more "+noun, "more "+noun+"s")))
	}
	w.EndLine()
	w.Table(0, append([]Column{
		{Title: "ALLOCATIONS", Right: true}, {Title: "BYTES", Right: true}, {Title: "RETAINS", Right: true},
		{Title: "RELEASES", Right: true}, {Title: "TYPE", Style: Name},
	}, more...), rows)
}

func callText(f trace.Frame) string {
	if f.Line > 0 {
		return fmt.Sprintf("%s at %s:%d", f.Function, path.Base(f.File), f.Line)
	}
	return fmt.Sprintf("%s at %s", f.Function, f.Address)
}
