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
		verdicts = append(verdicts, []string{string(v.Aspect), outcome, prose(v.Reason, codeCell)})
	}
	markdownTable(w, []Column{{Title: "Gate"}, {Title: "Outcome"}, {Title: "Why"}}, verdicts)
	if len(r.Changes) > 0 {
		for _, total := range r.Totals {
			totals = append(totals, []string{prose(total.Name, codeCell), amount(total, total.Old), amount(total, total.New), growthOf(total)})
		}
	}
	markdownTable(w, []Column{{Title: "Total"}, {Title: "Old", Right: true}, {Title: "New", Right: true}, {Title: "Change", Right: true}}, totals)
	for _, section := range diffSections(r) {
		section.writeMarkdown(w)
	}
	for _, note := range slices.Concat(r.Problems, r.Notes) {
		w.EndLine()
		w.Line("> " + prose(note, codeSpan))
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
		columns = append(columns, Column{Title: prose(title, codeCell), Right: true})
	}
	if s.columns == nil {
		columns = append(columns, Column{Title: "Change"})
	}
	var rows [][]string
	for _, c := range s.changes {
		row := []string{"", sizeLevel(c) + codeCell(changeSubject(c)) + prefixed(" at ", codeCell(changeLine(c)))}
		if c.Harms() {
			row[0] = "⚠️"
		}
		if s.columns == nil {
			rows = append(rows, append(row, prose(changeText(c), codeCell)))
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

// prose returns a sentence that may hold a target's text anywhere. Plain words and
// numbers stay as they are. All else, and what is between backticks, goes through code.
func prose(sentence string, code func(string) string) string {
	var parts, run []string
	endRun := func() {
		if text := strings.Join(run, " "); text != "" {
			bare := strings.TrimRight(text, ",;")
			parts = append(parts, code(bare)+text[len(bare):])
		}
		run = nil
	}
	for i, piece := range strings.Split(clipped(sentence), "`") {
		if i%2 == 1 {
			parts = append(parts, code(piece))
			continue
		}
		for word := range strings.FieldsSeq(piece) {
			if isPlainWord(word) {
				endRun()
				parts = append(parts, word)
			} else {
				run = append(run, word)
			}
		}
		endRun()
	}
	return strings.Join(parts, " ")
}

// isPlainWord reports whether GitHub makes nothing of a word, wherever it stands.
func isPlainWord(word string) bool {
	const letters, digits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'", "0123456789"
	word = strings.TrimRight(strings.TrimPrefix(word, "("), "),;:")
	whole, fraction, _ := strings.Cut(strings.TrimSuffix(word, "%"), ".")
	return word == "→" || word != "" && strings.Trim(word, letters) == "" ||
		whole != "" && strings.Trim(whole+fraction, digits) == ""
}

// clipped cuts long text, as a comment's length is limited.
func clipped(text string) string {
	const longest = 300
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

// codeSpan returns a target's text as code: the one place where GitHub makes no
// markup, link, mention or emoji of it.
func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	text = clipped(Escape(text))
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
