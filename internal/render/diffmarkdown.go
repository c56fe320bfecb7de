package render

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/diff"
)

// DiffMarkdown writes what Diff does, in GitHub's Markdown. A section with no
// regression starts folded.
func DiffMarkdown(w *Writer, r *diff.Report) {
	w.Line("## " + diffSummary(r))
	w.EndLine()
	w.Linef("Compared %s with %s.", codeSpan(r.Old), codeSpan(r.New))
	var verdicts, totals [][]string
	for _, v := range r.Verdicts {
		outcome := string(v.Outcome)
		if v.Outcome != diff.Passed {
			outcome = "**" + outcome + "**"
		}
		verdicts = append(verdicts, []string{string(v.Aspect), outcome, codeCell(v.Reason)})
	}
	markdownTable(w, []Column{{Title: "Gate"}, {Title: "Outcome"}, {Title: "Why"}}, verdicts)
	if len(r.Changes) > 0 {
		for _, total := range r.Totals {
			totals = append(totals, []string{codeCell(total.Name), amount(total, total.Old), amount(total, total.New), growthOf(total)})
		}
	}
	markdownTable(w, []Column{{Title: "Total"}, {Title: "Old", Right: true}, {Title: "New", Right: true}, {Title: "Change", Right: true}}, totals)
	for _, section := range diffSections(r) {
		section.writeMarkdown(w)
	}
	for _, note := range slices.Concat(r.Problems, r.Notes) {
		w.EndLine()
		w.Line("> " + codeSpan(note))
	}
}

func (s *diffSection) writeMarkdown(w *Writer) {
	w.EndLine()
	if s.changes[0].Harms() {
		w.Line("### " + s.title)
	} else {
		w.Line("<details><summary>" + s.title + "</summary>")
		defer func() { w.EndLine(); w.Line("</details>") }()
	}
	columns := []Column{{}, {Title: "Name"}}
	for _, title := range s.columns {
		columns = append(columns, Column{Title: codeCell(title), Right: true})
	}
	if s.columns == nil {
		columns = append(columns, Column{Title: "Change"})
	}
	var rows [][]string
	for _, c := range s.changes {
		row := []string{"", sizeLevel(c) + codeCell(c.Subject) + prefixed(" at ", codeCell(changeLine(c)))}
		if c.Harms() {
			row[0] = "⚠️"
		}
		if s.columns == nil {
			rows = append(rows, append(row, codeCell(changeText(c))))
		} else {
			rows = append(rows, append(row, s.figures(c)...))
		}
	}
	markdownTable(w, columns, rows)
	if s.rest != "" {
		w.EndLine()
		w.Line("… " + s.rest + ".")
	}
}

func markdownTable(w *Writer, columns []Column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var titles, rules []string
	for _, column := range columns {
		rule := "---"
		if column.Right {
			rule = "--:"
		}
		titles, rules = append(titles, column.Title), append(rules, rule)
	}
	w.EndLine()
	for _, row := range append([][]string{titles, rules}, rows...) {
		w.Line("| " + strings.Join(row, " | ") + " |")
	}
}

// codeSpan returns a target's text as code: the one place where GitHub makes no
// markup, link, mention or emoji of it. Long text is cut, as a comment's length is limited.
func codeSpan(text string) string {
	const longest = 300
	if text == "" {
		return ""
	}
	text = Escape(text)
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// codeCell is codeSpan for a table, whose cells end at a pipe even inside code. A
// backslash before a pipe is doubled, as some parsers would let it undo the escape.
func codeCell(text string) string {
	span := codeSpan(text)
	var out strings.Builder
	for {
		before, after, found := strings.Cut(span, "|")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(before[len(strings.TrimRight(before, `\`)):] + `\|`)
		span = after
	}
}
