package render

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/layouts"
)

func enumCases(w *Writer, l *layouts.Layout) {
	en := l.Enum
	if en == nil {
		return
	}
	w.EndLine()
	remark(w, Heading, en.Strategy+prefixed(": ", enumStorage(en)))
	var rows [][]string
	for _, c := range en.Cases {
		name, size := "case "+c.Name, ""
		if c.Indirect {
			name = "indirect " + name
		}
		if c.Payload != nil {
			payload := c.Payload.Source
			if !strings.HasPrefix(payload, "(") || !strings.HasSuffix(payload, ")") {
				payload = "(" + payload + ")"
			}
			name, size = name+payload, Count(*c.Payload.Size, "byte", "bytes")
		}
		rows = append(rows, []string{name, size, casePattern(c)})
		if c.Payload != nil {
			for _, row := range fieldRows(c.Payload.Fields, 1, false) {
				rows = append(rows, []string{row.name + prefixed(": ", row.typ), row.size + " at " + row.offset})
			}
		}
	}
	w.Table(layoutIndent, []Column{{Style: Name}, {Right: true}, {}}, rows)
}

func enumStorage(en *layouts.Enum) string {
	var places []string
	if en.SpareTagBits > 0 {
		places = append(places, Count(en.SpareTagBits, "spare bit", "spare bits")+" of the payloads")
	}
	if len(en.Cases) > 1 && en.Cases[0].Otherwise {
		places = append(places, "values that the payload never has")
	}
	switch {
	case en.TagBytes > 0 && en.PayloadSize == 0:
		places = append(places, Count(en.TagBytes, "byte", "bytes"))
	case en.TagBytes > 0:
		places = append(places, Count(en.TagBytes, "byte", "bytes")+" after the payload")
	}
	return prefixed("the case is told by ", strings.Join(places, " and "))
}

func casePattern(c *layouts.Case) string {
	if c.Pattern == nil {
		return "?"
	}
	var parts []string
	for _, run := range c.Pattern {
		parts = append(parts, bitsPlace(run)+" = "+run.ValueText)
	}
	if c.Otherwise {
		parts = append(parts, "any other value")
	}
	return strings.Join(parts, ", ")
}

// bitsPlace spells "byte 8", "bytes 0-7" or "bits 6-7 of byte 7".
func bitsPlace(run layouts.Bits) string {
	bytes := span("byte", run.Offset, run.Offset+(run.Bit+run.Width-1)/8)
	if run.Bit == 0 && run.Width%8 == 0 {
		return bytes
	}
	return span("bit", run.Bit, run.Bit+run.Width-1) + " of " + bytes
}

func span(unit string, first, last uint64) string {
	if first == last {
		return fmt.Sprintf("%s %d", unit, first)
	}
	return fmt.Sprintf("%ss %d-%d", unit, first, last)
}
