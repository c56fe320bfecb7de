package render

import (
	"cmp"
	"path"
	"strings"

	"github.com/bonnet/bonnet/breakpoint"
)

// Breakpoints writes the first limit locations with their hits, or all for 0, and
// then each that was left alone.
func Breakpoints(w *Writer, r *breakpoint.Report, limit int) {
	if len(r.Breakpoints) == 0 {
		w.Line("No function matched. Thunks and witnesses need --role, and a stripped program has few names.")
		return
	}
	var counted, hit int
	var total, rest uint64
	for _, b := range r.Breakpoints {
		if b.Hits == nil {
			continue
		}
		counted, hit, total = counted+1, hit+int(min(*b.Hits, 1)), total+*b.Hits
		if limit > 0 && counted > limit {
			rest += *b.Hits
		} else {
			writeBreakpoint(w, b, limit)
		}
	}
	if limit > 0 && counted > limit {
		w.Linef("%12s  %s", Number(rest), Count(counted-limit, "more location", "more locations"))
	}
	w.Linef("%s at %s of %s.", Count(total, "hit", "hits"), Number(hit), Count(counted, "location", "locations"))
	for _, b := range r.Breakpoints {
		if b.Hits == nil {
			w.Styled(Warning, "Not counted: "+b.Display+", as "+b.Refusal)
			w.EndLine()
		}
	}
}

func writeBreakpoint(w *Writer, b *breakpoint.Breakpoint, limit int) {
	const indent = "                "
	w.Linef("%12s  %s  (%s)", Number(*b.Hits), b.Display, path.Base(b.Image))
	for _, alias := range b.Aliases {
		w.Line(indent + "the same code as " + alias)
	}
	if b.Unread != "" && *b.Hits > 0 {
		w.Line(indent + "no arguments, as " + b.Unread)
	}
	for _, call := range b.Calls {
		arguments := make([]string, len(call))
		for i, a := range call {
			arguments[i] = a.Name + ": " + *cmp.Or(a.Value, new("<"+a.Type+">"))
		}
		w.Line(indent + "(" + strings.Join(arguments, ", ") + ")")
	}
	for i, stack := range b.Stacks {
		if i == limit && limit > 0 {
			w.Line(indent + Count(len(b.Stacks)-limit, "more stack", "more stacks"))
			break
		}
		w.Line(indent + Count(stack.Hits, "hit", "hits") + " from")
		for _, frame := range stack.Frames {
			w.Line(indent + "  " + frame)
		}
	}
}
