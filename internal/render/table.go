package render

import (
	"strconv"
	"unicode/utf8"
)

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

// Number returns n with its thousands set off: 16,016.
func Number[N ~int | ~int64 | ~uint64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns n with its noun: "1 class", "2 classes".
func Count[N ~int | ~int64 | ~uint64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// Bytes returns a size in binary units: "512 B", "7.8 KiB".
func Bytes[N ~int | ~int64 | ~uint64](n N) string {
	size, unit := float64(n), 0
	units := [...]string{"B", "KiB", "MiB", "GiB", "TiB"}
	for (size >= 1023.95 || size <= -1023.95) && unit < len(units)-1 {
		size, unit = size/1024, unit+1
	}
	return strconv.FormatFloat(size, 'f', min(unit, 1), 64) + " " + units[unit]
}
