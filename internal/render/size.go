package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/size"
)

// Sizes writes the total, the table of owners, and then any advice.
func Sizes(w *Writer, r *size.Report) {
	w.Styled(Heading, r.Path+": "+Bytes(r.Total.File))
	w.Linef(" (%s), and %s in memory", Count(r.Total.File, "byte", "bytes"), Bytes(r.Total.Memory))
	if r.Covers != size.WholeFile {
		w.Line("The total covers " + r.Covers + ".")
	}
	w.EndLine()
	sizeTable(w, r)
	if code := r.Code; code.File > 0 {
		w.EndLine()
		inferred := ""
		if code.Inferred > 0 {
			inferred = ": " + shareOf(code.Attributed-code.Inferred, code.File) + " by symbols and records, and " +
				shareOf(code.Inferred, code.File) + " by inference"
		}
		w.Linef("Of %s of code, %s has a known owner%s.", Bytes(code.File), shareOf(code.Attributed, code.File), inferred)
	}
	if r.Advice != nil {
		sizeAdvice(w, r.Advice, r.Total.File)
	}
}

func sizeTable(w *Writer, r *size.Report) {
	var keys []string
	for _, key := range r.By {
		keys = append(keys, strings.ToUpper(string(key)))
	}
	columns := []Column{
		{Title: "FILE", Right: true}, {Title: "SHARE", Right: true}, {Title: "MEMORY", Right: true, Style: Faint},
		{Right: true, Style: Warning}, {Title: strings.Join(keys, " > "), Style: Name}, {Style: Faint},
	}
	if r.Total.Inferred > 0 {
		columns[3].Title = "INFERRED"
	}
	var lines [][]string
	var add func(rows []*size.Row, indent string)
	add = func(rows []*size.Row, indent string) {
		for _, row := range rows {
			inferred, unit := "", row.Package
			if row.Inferred > 0 {
				inferred = shareOf(row.Inferred, row.File)
			}
			if slices.Contains(r.By, size.ByPackage) {
				unit = ""
			}
			lines = append(lines, []string{Bytes(row.File), shareOf(row.File, r.Total.File), Bytes(row.Memory), inferred, indent + row.Name, unit})
			if len(row.Rows) != 1 || row.Rows[0].Name != row.Name || len(row.Rows[0].Rows) > 0 {
				add(row.Rows, indent+"  ")
			}
		}
	}
	add(r.Rows, "")
	w.Table(0, columns, lines)
}

// shareOf returns a part as a percentage of the whole.
func shareOf(part, whole uint64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

func sizeAdvice(w *Writer, a *size.Advice, total uint64) {
	for _, topic := range a.Topics {
		if topic.File < total/1000 { // It is not worth anyone's time.
			continue
		}
		w.EndLine()
		w.Styled(Heading, fmt.Sprintf("%s (%s) is %s.", Bytes(topic.File), shareOf(topic.File, total), topic.What))
		w.EndLine()
		w.Styled(Faint, topic.Remedy)
		w.EndLine()
		sizeItems(w, topic)
	}
}

func sizeItems(w *Writer, topic size.Topic) {
	const shown, widest = 5, 130
	var lines [][]string
	for _, item := range topic.Largest[:min(len(topic.Largest), shown)] {
		if topic.AreText {
			item.Name = strconv.Quote(item.Name)
		}
		copies, name := "", []rune(item.Name)
		if item.Copies > 0 {
			copies = Count(item.Copies, "copy", "copies")
		}
		if len(name) > widest {
			name = append(name[:widest], '…')
		}
		lines = append(lines, []string{Bytes(item.File), copies, string(name)})
	}
	w.Table(2, []Column{{Right: true}, {Right: true}, {Style: Name}}, lines)
}
