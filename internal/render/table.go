package render

import "unicode/utf8"

// A Column describes one column of a table.
type Column struct {
	Title string
	Right bool // aligned to the right, as numbers are
	Style Style
}

// maxColumnWidth keeps one very long cell from pushing a whole table off the screen.
const maxColumnWidth = 60

// Table writes rows in aligned columns, under their titles if any has one.
// Empty cells at the end of a row may be left out.
func (w *Writer) Table(indent int, columns []Column, rows [][]string) {
	widths := make([]int, len(columns))
	titles := make([]string, len(columns))
	titled := false
	for i, column := range columns {
		titles[i], widths[i] = column.Title, cellWidth(column.Title)
		titled = titled || column.Title != ""
	}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(cellWidth(cell), maxColumnWidth))
		}
	}
	writeRow := func(row []string, heading bool) {
		gap := indent // written only before text, so that no line ends in spaces
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			style, slack := columns[i].Style, max(widths[i]-cellWidth(cell), 0)
			if heading {
				style = Heading
			}
			if columns[i].Right {
				gap, slack = gap+slack, 0
			}
			if cell != "" {
				w.Spaces(gap)
				w.Styled(style, cell)
				gap = 0
			}
			gap += slack + 2
		}
		w.EndLine()
	}
	if titled {
		writeRow(titles, true)
	}
	for _, row := range rows {
		writeRow(row, false)
	}
}

func cellWidth(cell string) int { return utf8.RuneCountInString(Escape(cell)) }
