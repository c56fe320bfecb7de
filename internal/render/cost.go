package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/sites"
)

// Costs writes a ranked table, or each function's sites if the report has them.
func Costs(w *Writer, r *cost.Report) {
	if r.Searched == 0 {
		return
	}
	switch {
	case len(r.Functions) > 0 && len(r.Functions[0].Sites) > 0:
		costSites(w, r)
	case len(r.Functions)+len(r.Groups) > 0:
		costTable(w, r, kindsFound(r))
	}
	w.Linef("%s in %s, %s in loops.", Count(r.Total.Count, "site", "sites"),
		Count(r.Searched, "function", "functions"), Number(r.Total.InLoops))
	if r.Blind != "" {
		w.Styled(Warning, "Only indirect calls are counted, and the other kinds are unknown: "+r.Blind+".")
		w.EndLine()
	}
}

func kindsFound(r *cost.Report) []cost.Kind {
	return slices.DeleteFunc(slices.Clone(r.Kinds), func(kind cost.Kind) bool {
		n, _ := r.Total.Costs.Of(kind.Name)
		return n == 0
	})
}

// A CostLegend gathers the notes of one or more reports, and the kinds that occur in
// them. The zero value is ready to use.
type CostLegend struct {
	notes []string
	kinds []cost.Kind
}

// Add takes what a report has that the legend lacks.
func (l *CostLegend) Add(r *cost.Report) {
	if r.Searched > 0 {
		l.notes, l.kinds = appendNew(l.notes, r.Notes), appendNew(l.kinds, kindsFound(r))
	}
}

func appendNew[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Write writes the notes, and then why each kind costs and what removes it.
func (l *CostLegend) Write(w *Writer) {
	for _, note := range l.notes {
		w.Line(note)
	}
	var rows [][]string
	for _, kind := range l.kinds {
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
			text := site.Text + prefixed(", through ", site.Via)
			rows = append(rows, []string{site.Address.String(), line, loopMark(site.LoopDepth), text})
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
