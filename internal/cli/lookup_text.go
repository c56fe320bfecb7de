package cli

import (
	"fmt"
	"strconv"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/lookup"
)

// lookupText shows a lookup with one match a line, so that it can be piped.
type lookupText struct {
	*lookup.Report
	showMangled, showImages bool
}

func (t lookupText) write(w *render.Writer) {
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
		if t.showImages && (i == 0 || s.Image != t.Symbols[i-1].Image) {
			w.Styled(render.Heading, s.Image+":")
			w.EndLine()
		}
		address := s.Address.String()
		w.Spaces(addressWidth - len(address))
		w.Text(address)
		w.Spaces(2)
		w.Styled(render.Faint, string(s.Role))
		w.Spaces(roleWidth - len(s.Role) + 2)
		w.Styled(render.Name, s.Display)
		t.writeOrigin(w, s)
		w.EndLine()
	}
}

func (t lookupText) writeOrigin(w *render.Writer, s lookup.Symbol) {
	switch {
	case s.Recovered:
		w.Styled(render.Faint, "  (recovered)")
	case t.showMangled:
		w.Styled(render.Faint, "  "+*s.Name)
	}
}

func (t lookupText) writeLocation(w *render.Writer, l lookup.Location) {
	w.Text(l.Query.String() + "  ")
	if l.Symbol != nil {
		w.Styled(render.Name, l.Symbol.Display)
	} else {
		w.Styled(render.Warning, l.Reason)
	}
	if l.Offset != nil && *l.Offset > 0 {
		w.Text(" + " + strconv.FormatUint(*l.Offset, 10))
	}
	if l.Symbol != nil {
		t.writeOrigin(w, *l.Symbol)
	}
	if l.File != nil {
		w.Text("  at " + *l.File)
		for _, number := range []*int{l.Line, l.Column} {
			if number == nil {
				break
			}
			w.Text(":" + strconv.Itoa(*number))
		}
	}
	w.EndLine()

	const maxAliases = 5
	for i, alias := range l.Aliases {
		w.Spaces(len(l.Query.String()) + 2)
		if i == maxAliases {
			w.Linef("and %s, which --json lists", render.Count(len(l.Aliases)-i, "more name", "more names"))
			break
		}
		w.Line("also " + alias)
	}
}

// warnAboutLookup says what was not searched, and why a report is empty.
func warnAboutLookup(r *lookup.Report) {
	expected := 0
	for _, library := range r.Missing {
		if library.Expected {
			expected++
		} else {
			warn("did not search %s, which %s needs: %s", library.Name, library.NeededBy, library.Reason)
		}
	}
	if expected > 0 {
		warn("did not search %s, which --json lists; --sysroot names a folder that has them",
			render.Count(expected, "system or optional library", "system or optional libraries"))
	}
	for _, problem := range r.Problems {
		warn("%s", problem)
	}
	if len(r.Symbols) > 0 || len(r.Addresses) > 0 {
		return
	}
	reason := "no match among " + render.Count(r.Searched, "symbol", "symbols")
	switch {
	case r.Hidden > 0:
		reason += fmt.Sprintf(", apart from %s that --role leaves out", render.Number(r.Hidden))
	case r.Stripped:
		reason += "; the file is stripped, so most of its functions have no name"
	}
	warn("%s", reason)
}
