package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
)

// JSON writes a report as JSON: indented on a terminal, and compact for scripts.
func JSON(w io.Writer, report any) error {
	if IsTerminal(w) {
		return encodeJSON(w, report, "  ")
	}
	return streamJSON(w, report)
}

func encodeJSON(w io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(inertJSON{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// inertJSON escapes the characters that JSON allows in a string but a terminal
// acts on. The encoder writes a value whole, so no character is split.
type inertJSON struct{ out io.Writer }

func (w inertJSON) Write(encoded []byte) (int, error) {
	var escaped bytes.Buffer
	text, start := memory.String(encoded), 0
	for i := plainPrefix(text); i < len(text); i += plainPrefix(text[i:]) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r != '\n' && isActive(r) {
			fmt.Fprintf(&escaped, `%s\u%04x`, text[start:i], r)
			start = i + size
		}
		i += size
	}
	if _, err := escaped.WriteTo(w.out); err != nil {
		return 0, err
	}
	n, err := w.out.Write(encoded[start:])
	return start + n, err
}
