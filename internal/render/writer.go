package render

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// A Style is a way of setting text off, on a terminal only.
type Style string

// The styles, as the parameters of ECMA-48's SGR sequence.
const (
	Plain   Style = ""
	Heading Style = "1"
	Faint   Style = "2"
	Warning Style = "33"
	Keyword Style = "35"
	Name    Style = "36"
)

// A Writer writes a report as text. All text is escaped, so a line ends only
// where the caller ends it. The first error is kept for Flush.
type Writer struct {
	out    *bufio.Writer
	colour bool
}

// NewWriter returns a Writer to w, which uses colour if w is a terminal and the
// user has not turned colour off.
func NewWriter(w io.Writer) *Writer {
	colour := ObeysEscapes(w) && os.Getenv("NO_COLOR") == ""
	return &Writer{out: bufio.NewWriterSize(w, 64<<10), colour: colour}
}

// Text calls write with a Writer to w, and flushes it.
func Text(w io.Writer, write func(*Writer)) error {
	out := NewWriter(w)
	write(out)
	return out.Flush()
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ObeysEscapes reports whether w is a terminal that can show styles and redraw a line.
func ObeysEscapes(w io.Writer) bool {
	return IsTerminal(w) && os.Getenv("TERM") != "dumb" && enableEscapes(w.(*os.File))
}

// Text writes s.
func (w *Writer) Text(s string) { w.raw(Escape(s)) }

// Styled writes s in a style.
func (w *Writer) Styled(style Style, s string) {
	if !w.colour || style == Plain {
		w.Text(s)
		return
	}
	w.raw("\x1b[" + string(style) + "m" + Escape(s) + "\x1b[m")
}

// Spaces writes n spaces.
func (w *Writer) Spaces(n int) {
	const spaces = "                                "
	for ; n > 0; n -= len(spaces) {
		w.raw(spaces[:min(n, len(spaces))])
	}
}

// EndLine ends the line.
func (w *Writer) EndLine() { w.raw("\n") }

// Line writes s and ends the line.
func (w *Writer) Line(s string) {
	w.Text(s)
	w.EndLine()
}

// Linef is Line with formatting.
func (w *Writer) Linef(format string, args ...any) { w.Line(fmt.Sprintf(format, args...)) }

// Flush writes what is buffered, and returns the first error that any write met.
func (w *Writer) Flush() error { return w.out.Flush() }

func (w *Writer) raw(s string) { _, _ = w.out.WriteString(s) } // Flush reports the error
