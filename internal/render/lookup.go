package render

import (
	"cmp"
	"strconv"

	"github.com/bonnet/bonnet/lookup"
)

// LookupOptions say what a lookup shows beside the demangled names.
type LookupOptions struct{ Mangled, Images bool }

// Lookup writes one match a line, so that it can be piped.
func Lookup(w *Writer, r *lookup.Report, opts LookupOptions) { lookupText{r, opts}.write(w) }

type lookupText struct {
	*lookup.Report
	LookupOptions
}

func (t lookupText) write(w *Writer) {
	if len(t.Addresses) > 0 {
		for _, location := range t.Addresses {
			t.writeLocation(w, location)
		}
		return
	}
	var addressWidth, roleWidth int
	for _, s := range t.Symbols {
		addressWidth, roleWidth = max(addressWidth, len(s.Address.String())), max(roleWidth, len(s.Role))
	}
	for i, s := range t.Symbols {
		if t.Images && (i == 0 || s.Image != t.Symbols[i-1].Image) {
			w.Styled(Heading, s.Image+":")
			w.EndLine()
		}
		address := s.Address.String()
		w.Spaces(addressWidth - len(address))
		w.Text(address)
		w.Spaces(2)
		w.Styled(Faint, string(s.Role))
		w.Spaces(roleWidth - len(s.Role) + 2)
		w.Styled(Name, s.Display)
		t.writeOrigin(w, s)
		w.EndLine()
	}
}

func (t lookupText) writeOrigin(w *Writer, s lookup.Symbol) {
	switch {
	case s.Recovered:
		w.Styled(Faint, "  (recovered)")
	case t.Mangled && s.Name != nil:
		w.Styled(Faint, "  "+*s.Name)
	}
}

func (t lookupText) writeLocation(w *Writer, l lookup.Location) {
	w.Text(l.Query.String() + "  ")
	if l.Symbol != nil {
		w.Styled(Name, l.Symbol.Display)
	} else {
		w.Styled(Warning, l.Reason)
	}
	if l.Offset != nil && *l.Offset > 0 {
		w.Text(" + " + strconv.FormatUint(*l.Offset, 10))
	}
	if l.Symbol != nil {
		t.writeOrigin(w, *l.Symbol)
	}
	if len(l.Frames) > 0 {
		writePosition(w, l.Frames[len(l.Frames)-1])
	}
	w.EndLine()

	// Inwards from the symbol, so that each position is the call of the next line.
	for i := len(l.Frames) - 2; i >= 0; i-- {
		w.Spaces(len(l.Query.String()) + 2)
		w.Styled(Faint, "inlined ")
		w.Styled(Name, cmp.Or(optional("", l.Frames[i].Display, ""), "a function with no name"))
		writePosition(w, l.Frames[i])
		w.EndLine()
	}

	const maxAliases = 5
	for i, alias := range l.Aliases {
		w.Spaces(len(l.Query.String()) + 2)
		if i == maxAliases {
			w.Linef("and %s, which --json lists", Count(len(l.Aliases)-i, "more name", "more names"))
			break
		}
		w.Line("also " + alias)
	}
}

func writePosition(w *Writer, f lookup.Frame) {
	if f.File == nil {
		return
	}
	w.Text("  at " + *f.File)
	for _, number := range []*int{f.Line, f.Column} {
		if number == nil {
			break
		}
		w.Text(":" + strconv.Itoa(*number))
	}
}
