package render

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/sites"
)

// Costs writes a ranked table, or each function's sites if the report has them, and
// then what each kind that occurs costs.
func Costs(w *Writer, r *cost.Report) {
	if r.Searched == 0 {
		return
	}
	var shown []cost.Kind
	for _, kind := range r.Kinds {
		if n, _ := r.Total.Costs.Of(kind.Name); n > 0 {
			shown = append(shown, kind)
		}
	}
	switch {
	case len(r.Functions) > 0 && len(r.Functions[0].Sites) > 0:
		costSites(w, r)
	case len(r.Functions)+len(r.Groups) > 0:
		costTable(w, r, shown)
	}
	w.Linef("%s in %s, %s in loops.", Count(r.Total.Count, "site", "sites"),
		Count(r.Searched, "function", "functions"), Number(r.Total.InLoops))
	for _, note := range r.Notes {
		w.Line(note)
	}
	if r.Blind != "" {
		w.Styled(Warning, "Only indirect calls are counted, and the other kinds are unknown: "+r.Blind+".")
		w.EndLine()
	}
	var rows [][]string
	for _, kind := range shown {
		rows = append(rows, []string{string(kind.Name), kind.Why}, []string{"", kind.Remedy})
	}
	if len(rows) > 0 {
		w.EndLine()
		w.Table(0, []Column{{Style: Keyword}, {Style: Faint}}, rows)
	}
}

func costTable(w *Writer, r *cost.Report, shown []cost.Kind) {
	columns := []Column{{Title: "SCORE", Right: true}, {Title: "LOOP", Right: true}}
	for _, kind := range shown {
		columns = append(columns, Column{Title: kindTitle(kind.Name), Right: true})
	}
	allocated, hasBytes := r.Total.Costs.Bytes()
	if hasBytes = hasBytes && allocated > 0; hasBytes {
		columns = append(columns, Column{Title: "BYTES", Right: true})
	}
	columns = append(columns, Column{Title: strings.ToUpper(string(r.By)), Style: Name})
	var rows [][]string
	add := func(t *cost.Tally, name string) {
		row := append(make([]string, 0, len(columns)), Number(t.Score), dashIfZero(t.InLoops))
		for _, kind := range shown {
			n, _ := t.Costs.Of(kind.Name)
			row = append(row, dashIfZero(n))
		}
		if bytes, _ := t.Costs.Bytes(); hasBytes {
			row = append(row, dashIfZero(int(bytes)))
		}
		rows = append(rows, append(row, name))
	}
	for _, f := range r.Functions {
		add(&f.Tally, withAliases(f))
	}
	for _, g := range r.Groups {
		if g.Source == nil {
			add(&g.Tally, g.Name)
		} else {
			add(&g.Tally, fmt.Sprintf("%s:%d", nearPath(g.Source.File), g.Source.Line))
		}
	}
	if r.Rest.Rows > 0 {
		add(&r.Rest.Tally, moreRows(r))
	}
	w.Table(0, columns, rows)
	w.EndLine()
}

func costSites(w *Writer, r *cost.Report) {
	for _, f := range r.Functions {
		w.Styled(Name, withAliases(f))
		w.Line("    score " + Number(f.Score))
		var rows [][]string
		for _, site := range f.Sites {
			line := ""
			if site.Source != nil {
				line = fmt.Sprintf("%s:%d", path.Base(site.Source.File), site.Source.Line)
			}
			rows = append(rows, []string{site.Address.String(), line, loopMark(site.LoopDepth), site.Text + prefixed(", through ", site.Via)})
		}
		w.Table(2, []Column{{Style: Faint}, {}, {Style: Warning}, {}}, rows)
		w.EndLine()
	}
	if r.Rest.Rows > 0 {
		w.Linef("%s, with %s.", moreRows(r), Count(r.Rest.Count, "site", "sites"))
	}
}

func moreRows(r *cost.Report) string {
	return Count(r.Rest.Rows, "more "+string(r.By), "more "+string(r.By)+"s")
}

func withAliases(f *cost.Function) string {
	if f.Unnamed && f.Package != nil {
		return f.Display + ", in " + optional("", cmp.Or(f.Module, f.Package), "")
	}
	if len(f.Aliases) == 0 {
		return f.Display
	}
	return f.Display + " (and " + Number(len(f.Aliases)) + " identical)"
}

func loopMark(depth int) string {
	switch depth {
	case 0:
		return ""
	case 1:
		return "in a loop"
	}
	return "in " + Number(depth) + " loops"
}

func dashIfZero(n int) string {
	if n == 0 {
		return "-"
	}
	return Number(n)
}

// kindTitle is short, as a table may have a column for every kind.
func kindTitle(kind sites.Kind) string {
	switch kind {
	case sites.Exclusivity:
		return "EXCL"
	case sites.Metadata:
		return "META"
	}
	word, _, _ := strings.Cut(string(kind), "_")
	return strings.ToUpper(word)
}
