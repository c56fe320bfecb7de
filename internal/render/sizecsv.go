package render

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/size"
)

// SizesCSV writes a record for each innermost row, so that a column adds up to the total.
func SizesCSV(w io.Writer, r *size.Report) error {
	out := csv.NewWriter(w)
	var record []string
	for _, key := range r.By {
		record = append(record, string(key))
	}
	record = append(record, "file_bytes", "memory_bytes", "inferred_bytes")
	_ = out.Write(record) // Error reports it, here and below.
	var write func(rows []*size.Row, level int)
	write = func(rows []*size.Row, level int) {
		for _, row := range rows {
			record[level] = spreadsheetText(row.Name)
			if len(row.Rows) > 0 {
				write(row.Rows, level+1)
				continue
			}
			clear(record[level+1:])
			for i, n := range [...]uint64{row.File, row.Memory, row.Inferred} {
				record[len(r.By)+i] = strconv.FormatUint(n, 10)
			}
			_ = out.Write(record)
		}
	}
	write(r.Rows, 0)
	out.Flush()
	return out.Error()
}

// spreadsheetText puts an apostrophe before what a spreadsheet would take for a formula.
func spreadsheetText(text string) string {
	text = Escape(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
