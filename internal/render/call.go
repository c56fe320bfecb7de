package render

import "github.com/bonnet/bonnet/call"

// Call writes what a call returned or threw, and the arguments that it changed.
func Call(w *Writer, r *call.Report) {
	if late := r.Unfinished; late != nil {
		w.Linef("%s: %s", r.Function, late.Reason)
		if late.At != "" {
			w.Linef("  It is at %s.", late.At)
		}
		w.Line("  It keeps its arguments and any locks that it has taken. If it returns, its result is left unreleased and its thread ends.")
		return
	}
	Value(w, r.Value)
	for _, changed := range r.Changed {
		Value(w, changed)
	}
	if r.SelfRetained {
		w.Line("self keeps one more reference, in case the method is consuming. If it is not, --borrows avoids that.")
	}
}
