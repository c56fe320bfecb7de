package hook

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

// find works out what is to be changed.
func (h *hook) find() (err error) {
	if h.opts.Closure != "" {
		return h.findClosure()
	}
	var found []*remote.Function
	for _, m := range h.Files() {
		more, err := h.matches(m)
		if err != nil {
			return err
		}
		found = append(found, more...)
	}
	switch {
	case len(found) == 0 && h.opts.Slot:
		return value.Missing("no method of a class, and no protocol witness, matches")
	case len(found) == 0:
		return value.Missing("no function matches; -O removes one that it has inlined everywhere, and strip removes its name")
	case len(found) > 1:
		return fmt.Errorf("%d functions match, and a hook replaces one:%s", len(found), remote.Candidates(found))
	}
	h.function, h.Display = found[0], found[0].Display
	switch h.signature, err = h.Signature(h.function, h.opts.Signature); {
	case err != nil && !errors.Is(err, remote.ErrNoSignature):
	case h.opts.Slot:
		err = h.findSlot()
	default:
		h.Kind = Entry
		h.Address, err = h.Entry(h.function)
	}
	if err != nil {
		return fmt.Errorf("cannot replace %s: %w", h.Display, err)
	}
	return nil
}

func (h *hook) matches(m *remote.Module) ([]*remote.Function, error) {
	if h.opts.Slot {
		return h.slotMatches(m)
	}
	found, err := m.Find(h.opts.Match)
	// A pattern that fits a function also fits the closures in it, and its specialised copies.
	if whole := slices.DeleteFunc(slices.Clone(found), isDerived); len(whole) > 0 {
		return whole, err
	}
	return found, err
}

func isDerived(f *remote.Function) bool {
	return f.Tree != nil && (len(f.Tree.Children) > 1 || f.Tree.Find(demangle.ExplicitClosure) != nil || f.Tree.Find(demangle.ImplicitClosure) != nil)
}

func (h *hook) findClosure() error {
	h.Kind, h.Display = Closure, h.opts.Closure
	p, err := process.Attach(h.PID, process.Options{})
	if err != nil {
		return err
	}
	defer p.Close()
	query, err := inspect.Prepare(p, inspect.Options{Expression: h.opts.Closure})
	if err != nil {
		return err
	}
	trail, err := query.Trail(p)
	if err != nil {
		return err
	}
	stored := trail[len(trail)-1]
	l := stored.Layout
	if source.StdlibName(l.Type) == "Optional" && l.Enum != nil && l.Enum.Cases[0].Payload != nil {
		l = l.Enum.Cases[0].Payload
	}
	if l.Kind != layout.Function || len(l.Fields) == 0 || stored.Address == 0 {
		return fmt.Errorf("%s is a %s, not a stored Swift closure", h.Display, stored.Layout.Type)
	}
	if isReabstracted(trail[:len(trail)-1]) {
		return fmt.Errorf("%s is in a generic container, where a closure may take its arguments by address", h.Display)
	}
	code, codeErr := p.Pointer(stored.Address)
	context, contextErr := p.Pointer(stored.Address + memory.WordSize)
	if err := errors.Join(codeErr, contextErr); err != nil {
		return err
	} else if code.IsNil() {
		return fmt.Errorf("%s is nil, or has not been initialised", h.Display)
	}
	h.Address, h.old, h.context = stored.Address, code.Address, context.Address
	if h.signature, err = convention.OfClosure(h.Runtime.Engine, l.Type); err != nil {
		return fmt.Errorf("cannot replace %s: %w", h.Display, err)
	}
	h.note("Copies of the closure that were made earlier are not changed.")
	return nil
}

// isReabstracted reports whether the last of holders, or the last around any tuples,
// may keep a closure in the form that generic code expects.
func isReabstracted(holders []inspect.Place) bool {
	for _, p := range slices.Backward(holders) {
		t := metadata.Unwrap(p.Layout.Type)
		for source.StdlibName(t) == "Optional" && metadata.IsBound(t) {
			t = metadata.Unwrap(t.Child(1).Child(0))
		}
		if t.Kind != demangle.Tuple {
			return len(metadata.Arguments(t)) > 0 || p.Layout.Kind == layout.Existential || p.Layout.Kind == layout.Function
		}
	}
	return false
}
