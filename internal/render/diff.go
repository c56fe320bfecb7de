package render

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/diff"
)

// Diff writes a summary and each gate's verdict, and then the changes of each aspect.
func Diff(w *Writer, r *diff.Report) {
	w.Styled(Heading, diffSummary(r))
	w.EndLine()
	if len(r.Changes) > 0 {
		var totals [][]string
		for _, total := range r.Totals {
			totals = append(totals, []string{total.Name, amount(total, total.Old), "→", amount(total, total.New), growthOf(total)})
		}
		w.Table(2, []Column{{}, {Right: true}, {}, {Right: true}, {}}, totals)
	}
	if len(r.Verdicts) > 0 {
		w.EndLine()
	}
	for _, v := range r.Verdicts {
		style := Warning
		if v.Outcome == diff.Passed {
			style = Plain
		}
		w.Styled(style, fmt.Sprintf("%s %s: %s", v.Aspect, v.Outcome, v.Reason))
		w.EndLine()
	}
	for _, section := range diffSections(r) {
		w.EndLine()
		w.Styled(Heading, section.title)
		w.EndLine()
		section.write(w)
		if section.rest != "" {
			w.Line("  " + section.rest)
		}
	}
	if len(r.Notes) > 0 {
		w.EndLine()
	}
	for _, note := range r.Notes {
		w.Styled(Faint, "Note: "+note+".")
		w.EndLine()
	}
}

func diffSummary(r *diff.Report) string {
	changes, regressions := len(r.Changes), 0
	for _, c := range r.Changes {
		if c.Harms() {
			regressions++
		}
	}
	for _, rest := range r.Rest {
		changes, regressions = changes+rest.Changes, regressions+rest.Regressions
	}
	switch {
	case changes == 0 && len(r.Problems) > 0:
		return "No differences in what could be read."
	case changes == 0:
		return "No differences."
	case regressions == 0:
		return Count(changes, "change", "changes") + ", and no regression."
	}
	return Count(changes, "change", "changes") + ", with " + Count(regressions, "regression", "regressions") + "."
}

// A diffSection is the changes under one heading.
type diffSection struct {
	title   string
	changes []diff.Change
	rest    string // What was left out; "" if nothing was.
	// columns has the titles of its figures, if it is a table of them.
	columns []string
}

// diffSections groups the changes by aspect, and a profile's by type and by site.
// The section with the most important change is first.
func diffSections(r *diff.Report) (sections []*diffSection) {
	last := map[diff.Aspect]*diffSection{}
	for _, c := range r.Changes {
		title := diffTitle(r, c)
		i := slices.IndexFunc(sections, func(s *diffSection) bool { return s.title == title })
		if i < 0 {
			i, sections = len(sections), append(sections, &diffSection{title: title, columns: diffColumns(r, c.Aspect)})
			last[c.Aspect] = sections[i]
		}
		sections[i].changes = append(sections[i].changes, c)
	}
	for _, rest := range r.Rest {
		text := "and " + Count(rest.Changes, "more change", "more changes")
		if rest.Regressions > 0 {
			text += ", with " + Count(rest.Regressions, "regression", "regressions")
		}
		last[rest.Aspect].rest = text
	}
	return sections
}

func diffTitle(r *diff.Report, c diff.Change) string {
	switch {
	case r.Profiles && strings.HasPrefix(c.Kind, "site"):
		return "By site"
	case r.Profiles:
		return "By type"
	}
	return map[diff.Aspect]string{
		diff.ABI: "ABI", diff.Layout: "Layouts", diff.Cost: "Hidden costs", diff.Size: "Sizes", diff.Declaration: "Declarations",
	}[c.Aspect]
}

func diffColumns(r *diff.Report, aspect diff.Aspect) (titles []string) {
	if aspect == diff.Size {
		return []string{"change", "old", "new"}
	}
	if r.Profiles {
		for _, total := range r.Totals {
			titles = append(titles, total.Name)
		}
	}
	return titles
}

// figures returns a change's cells under the section's columns.
func (s *diffSection) figures(c diff.Change) []string {
	if c.Aspect == diff.Size {
		return []string{signed(Bytes(*c.New - *c.Old)), Bytes(*c.Old), Bytes(*c.New)}
	}
	cells := make([]string, len(s.columns))
	for _, count := range c.Counts {
		cells[slices.Index(s.columns, count.Name)] = signed(amount(count, count.Growth()))
	}
	return cells
}

func (s *diffSection) write(w *Writer) {
	if s.columns == nil {
		for _, c := range s.changes {
			w.Styled(Warning, fmt.Sprintf("%-2s", harmMark(c)))
			w.Styled(Name, changeSubject(c))
			if c.Aspect == diff.Cost { // Both the name and the text are long.
				w.EndLine()
				w.Spaces(6)
			} else {
				w.Text(": ")
			}
			w.Text(changeText(c))
			w.Styled(Faint, prefixed("  ", changeLine(c)))
			w.EndLine()
		}
		return
	}
	columns := []Column{{Style: Warning}}
	for _, title := range s.columns {
		columns = append(columns, Column{Title: strings.ToUpper(title), Right: true})
	}
	var rows [][]string
	for i, c := range s.changes {
		if i > 0 && sizeLevel(c) != sizeLevel(s.changes[i-1]) {
			rows = append(rows, make([]string, len(columns)+1))
		}
		name := sizeLevel(c) + changeSubject(c) + prefixed("  ", changeLine(c))
		rows = append(rows, slices.Concat([]string{fmt.Sprintf("%-1s", harmMark(c))}, s.figures(c), []string{name}))
	}
	w.Table(0, append(columns, Column{}), rows)
}

func harmMark(c diff.Change) string {
	if c.Harms() {
		return "!"
	}
	return ""
}

// sizeLevel returns "image ", "module ", "type " or "function " for a change in the size of one.
func sizeLevel(c diff.Change) string {
	if level, _, _ := strings.Cut(c.Kind, "_"); c.Aspect == diff.Size && level != "file" && level != "other" {
		return level + " "
	}
	return ""
}

// changeSubject adds the name of the image, in a report of a bundle.
func changeSubject(c diff.Change) string {
	if c.Image == "" {
		return c.Subject
	}
	return c.Subject + " (in " + c.Image + ")"
}

func changeText(c diff.Change) string {
	if c.Breaks && c.Aspect != diff.ABI {
		return c.Text + " (breaks the ABI)"
	}
	return c.Text
}

func changeLine(c diff.Change) string {
	if c.Source == nil {
		return ""
	}
	file := nearPath(c.Source.File)
	if path.IsAbs(file) { // It is a path on the machine that built it.
		file = path.Base(file)
	}
	return fmt.Sprintf("%s:%d", file, c.Source.Line)
}

func amount(c diff.Count, n int64) string {
	if c.Unit == diff.InBytes {
		return Bytes(n)
	}
	return Number(n)
}

// growthOf returns text such as "+1.2 KiB (+0.4%)".
func growthOf(c diff.Count) string {
	if c.Growth() == 0 {
		return "no change"
	}
	text := signed(amount(c, c.Growth()))
	if c.Old > 0 {
		text += fmt.Sprintf(" (%+.2f%%)", float64(c.Growth())*100/float64(c.Old))
	}
	return text
}
