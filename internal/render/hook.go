package render

import (
	"fmt"

	"github.com/bonnet/bonnet/hook"
)

// Hook writes what was replaced, and the calls that the hook will miss.
func Hook(w *Writer, r *hook.Report) {
	w.Styled(Name, r.Display)
	w.Linef("  (%s at %s)", r.Kind, r.Address)
	w.Linef("  is replaced by %s", r.Replacement)
	for _, note := range r.Notes {
		w.Line(note)
	}
	if len(r.Missed) > 0 {
		w.Line("The hook misses:")
	}
	for _, m := range r.Missed {
		where := m.Address.String()
		if m.File != nil {
			where = fmt.Sprintf("%s:%d", *m.File, *m.Line)
		}
		w.Linef("  %s at %s in %s", m.Why, where, m.Function)
	}
	if r.InlinedUnknown != "" {
		w.Linef("Cannot tell which calls were inlined, and so are missed: %s.", r.InlinedUnknown)
	} else if len(r.Missed) == 0 && r.Kind != hook.Closure {
		w.Line("Its DWARF lists no inlined call, but omits any that was folded into its caller's own instructions.")
	}
}
