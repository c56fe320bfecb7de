package render

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/layouts"
)

// A fieldRow is a field, or a gap between two.
type fieldRow struct{ key, offset, name, typ, size, note string }

// mapKeys mark the fields in a byte map.
const mapKeys = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// fieldTable lists a type's fields and its padding, and draws them.
func fieldTable(w *Writer, l *layouts.Layout) {
	fields, end := l.Fields, l.Stride
	if l.Class != nil {
		fields, end = slices.Concat(l.Header, fields), l.InstanceSize
	}
	if len(fields) == 0 {
		return
	}
	isWhole := l.Partial == "" && l.Count == 0
	rows := fieldRows(fields, 0, isWhole)
	if used := fieldsEnd(fields); isWhole && end != nil && 0 < used && used < *end {
		rows = append(rows, paddingRow(used, *end, 0))
	}
	const largestMap = 512
	isDrawn := isWhole && end != nil && 0 < *end && *end <= largestMap && (len(fields) > 1 || fieldsEnd(fields) < *end && len(rows) > 1)
	cells := make([][]string, len(rows))
	for i, row := range rows {
		if !isDrawn {
			row.key = ""
		}
		cells[i] = []string{row.offset, row.key, row.name, row.typ, row.size, row.note}
	}
	w.EndLine()
	w.Table(layoutIndent+2, []Column{{Right: true}, {Style: Faint}, {Style: Name}, {}, {Right: true}, {Style: Faint}}, cells)
	if l.Count > 0 {
		remark(w, Plain, "  repeated "+Count(l.Count, "time", "times"))
	}
	if isDrawn {
		w.EndLine()
		byteMap(w, fields, *end)
	}
}

func fieldsEnd(fields []*layouts.Field) (end uint64) {
	for _, f := range fields {
		if f.Offset != nil && f.Size != nil {
			end = max(end, *f.Offset+*f.Size)
		}
	}
	return end
}

// fieldRows lists fields and theirs, with the gaps between them if those are padding.
func fieldRows(fields []*layouts.Field, depth int, padded bool) (rows []fieldRow) {
	var end *uint64
	for i, f := range fields {
		row := fieldRow{
			offset: exact(f.Offset), name: strings.Repeat("  ", depth) + f.Name, typ: f.Source, size: exact(f.Size), note: fieldNote(f),
		}
		if depth == 0 && strings.HasPrefix(row.typ, "Builtin.") && !strings.HasPrefix(f.Name, "_") {
			row.typ = "" // a word of a header or a container, which its name describes
		}
		switch {
		case f.Size != nil && *f.Size == 0:
			row.offset = "-"
		case f.Offset == nil || f.Size == nil:
			end = nil
		default:
			if padded && end != nil && *end < *f.Offset {
				rows = append(rows, paddingRow(*end, *f.Offset, depth))
			}
			if end = new(*f.Offset + *f.Size); depth == 0 {
				row.key = string(mapKeys[i%len(mapKeys)])
			}
		}
		rows = append(append(rows, row), fieldRows(f.Fields, depth+1, padded)...)
	}
	return rows
}

// exact spells an offset or a size that may be unknown, with no separators.
func exact(n *uint64) string {
	if n == nil {
		return "?"
	}
	return strconv.FormatUint(*n, 10)
}

func paddingRow(start, end uint64, depth int) fieldRow {
	row := fieldRow{
		offset: strconv.FormatUint(start, 10), name: strings.Repeat("  ", depth) + "(padding)", size: strconv.FormatUint(end-start, 10),
	}
	if depth == 0 {
		row.key = "."
	}
	return row
}

func fieldNote(f *layouts.Field) string {
	var note string
	switch {
	case f.Unknown != "":
		note = f.Unknown
	case f.Ownership != "" && f.Ownership != "strong" && f.Ownership != "bridge object":
		note = f.Ownership + " reference"
	case f.Retains == nil || *f.Retains == 0:
	case *f.Retains == 1 && f.RetainsVary:
		note = "may hold a reference"
	case *f.Retains == 1:
		note = "reference"
	default:
		note = upTo(f.RetainsVary) + Count(*f.Retains, "reference", "references")
	}
	return strings.TrimPrefix(note+prefixed("; from ", f.InheritedFrom), "; ")
}

// byteMap draws a character for each byte: its field's key, or a dot for padding.
func byteMap(w *Writer, fields []*layouts.Field, size uint64) {
	const perLine, perGroup = 64, 8
	cells := bytes.Repeat([]byte{'.'}, int(size))
	for i, f := range fields {
		if f.Offset == nil || f.Size == nil {
			continue
		}
		for at := *f.Offset; at < min(*f.Offset+*f.Size, size); at++ {
			cells[at] = mapKeys[i%len(mapKeys)]
		}
	}
	digits := len(strconv.FormatUint(size-1, 10))
	for start := 0; start < len(cells); start += perLine {
		groups := slices.Collect(slices.Chunk(cells[start:min(start+perLine, len(cells))], perGroup))
		remark(w, Plain, fmt.Sprintf("  %*d  %s", digits, start, bytes.Join(groups, []byte(" "))))
	}
}
