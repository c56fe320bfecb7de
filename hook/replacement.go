package hook

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/swift/layout"
)

// A replacement is the code to run, and any function that is to lead to the original.
type replacement struct{ code, placeholder memory.Address }

func (h *hook) replacement() (r replacement, err error) {
	if h.opts.Return != nil {
		r.code, err = h.returning(*h.opts.Return)
		return r, err
	}
	modules := h.Files()
	if h.opts.Library != "" {
		m, err := h.Load(h.opts.Library)
		if err != nil {
			return r, err
		}
		modules = []*remote.Module{m}
	}
	f, s, err := h.choose(h.opts.With, modules)
	if err != nil {
		return r, err
	}
	if r.code, err = h.Entry(f); err != nil {
		return r, err
	} else if h.Kind == Entry && r.code == h.Address {
		return r, fmt.Errorf("%s is the same code", f.Display)
	}
	h.Replacement = f.Display
	if h.opts.Original != "" {
		if r.placeholder, err = h.placeholder(f.Module); err != nil {
			return r, err
		} else if r.placeholder == r.code || r.placeholder == h.Address || r.placeholder == h.old {
			return r, errors.New("--original must name a third function, which is there only to be overwritten")
		}
	}
	switch {
	case s == nil || h.signature == nil:
		h.note("A C function's name does not give its signature, so none was compared.")
	case s.Self == nil:
	case h.Kind == Witness && h.signature.Self.IsIndirect && !s.Self.IsIndirect:
		r.code, err = h.adapter(s, adaptRecord{Function: r.code}, unpacking(s.Self))
	case s.MayMutate:
		h.note("A name does not say whether a method is mutating. Both must be, or neither.")
	}
	return r, err
}

func (h *hook) returning(text string) (_ memory.Address, err error) {
	h.Replacement = "return " + text
	s := h.signature
	if s == nil {
		h.note("With no --signature, it is taken to return an integer or a pointer.")
		if s, err = convention.OfC(h.Runtime.Engine, "() -> Int"); err != nil {
			return 0, err
		}
	}
	if slices.ContainsFunc(s.Params, func(v convention.Value) bool { return v.IsOwned && !v.Layout.IsTrivial }) {
		h.note("It consumes an argument, which will now leak.")
	}
	return h.constant(&s.Result, text)
}

// choose returns the one function called name that can stand in for the hooked one.
func (h *hook) choose(name string, modules []*remote.Module) (chosen *remote.Function, signature *convention.Signature, _ error) {
	found, err := remote.Named(name, modules...)
	if err != nil {
		return nil, nil, err
	}
	reasons := ""
	for _, f := range found {
		s, err := h.Signature(f, h.opts.Signature)
		if errors.Is(err, remote.ErrNoSignature) && h.signature == nil {
			err = nil
		} else if err == nil {
			err = h.compare(s)
		}
		switch {
		case err != nil:
			reasons += fmt.Sprintf("\n  %s: %v", f.Display, err)
		case chosen != nil:
			return nil, nil, fmt.Errorf("%q could be any of these; give the whole name of one:%s", name, remote.Candidates(found))
		default:
			chosen, signature = f, s
		}
	}
	if chosen == nil {
		return nil, nil, fmt.Errorf("no function called %s can stand in for it:%s", name, reasons)
	}
	return chosen, signature, nil
}

// compare says why a function with signature s cannot take the hooked one's arguments.
func (h *hook) compare(s *convention.Signature) error {
	want := h.signature
	switch {
	case want == nil:
		return errors.New("the hooked function is not Swift's, so give its type with --signature")
	case s.Hidden != "":
		return errors.New(s.Hidden)
	case remote.TypeOf(s) != remote.TypeOf(want):
		return fmt.Errorf("its signature differs: it is %s, not %s", remote.TypeOf(s), remote.TypeOf(want))
	case s.Self == nil && (want.Self == nil || !want.Self.IsOwned):
		return nil // It can ignore self.
	case s.Self == nil || want.Self == nil || s.Self.IsOwned != want.Self.IsOwned || !h.isA(want.Self.Layout, s.Self.Layout):
		return errors.New("its signature differs: it does not take the same self")
	}
	return nil
}

// isA reports whether a value of one type is also one of another.
func (h *hook) isA(l, other *layout.Layout) bool {
	if l.Kind == layout.Reference {
		for ancestor := range h.Runtime.Engine.Ancestry(l.Type) {
			if ancestor.String() == other.Type.String() {
				return true
			}
		}
	}
	return l.Type.String() == other.Type.String()
}

// placeholder returns the function through which the replacement calls the original.
func (h *hook) placeholder(m *remote.Module) (memory.Address, error) {
	switch {
	case h.Kind == Witness:
		return 0, errors.New("--original is not needed: the method behind a witness is not changed, so call it by its name")
	case h.signature != nil && h.signature.Hidden != "":
		return 0, fmt.Errorf("its original cannot be called: %s", h.signature.Hidden)
	}
	f, s, err := h.choose(h.opts.Original, []*remote.Module{m})
	switch {
	case err != nil:
		return 0, err
	case s != nil && s.Self == nil && h.signature.Self != nil:
		return 0, fmt.Errorf("the original needs its self, so %s must be a method too", f.Display)
	case f.Size < uint64(len(patch.Jump(0))):
		return 0, fmt.Errorf("%s is too short to hold a jump; give it a body that calls fatalError or abort", f.Display)
	case h.context != 0:
		err = h.keep(h.context)
	}
	return f.Address + m.Bias, err
}
