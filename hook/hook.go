// Package hook replaces a function of a running program: at its entry, in one vtable or
// witness table, or in one stored closure. What the replacement does to the program is
// the caller's choice.
package hook

import (
	"errors"
	"fmt"
	"time"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
)

// Options say what to replace, and with what.
type Options struct {
	Match   lookup.Matcher // It must fit one function. It is nil with Closure.
	Slot    bool           // Swap its vtable entry or its witness, and leave its code alone.
	Class   string         // With Slot, the subclass whose vtable is meant.
	Closure string         // An expression, as package inspect reads them.

	With     string  // A function's name.
	Library  string  // To load, and find With in.
	Original string  // A function beside With, which is made to lead to the original.
	Return   *string // A literal, in place of With.

	Signature string        // Of whichever functions are C's.
	Timeout   time.Duration // For loading the library.
}

// A Kind says what a hook changes.
type Kind string

// The kinds.
const (
	Entry   Kind = "entry"
	VTable  Kind = "vtable entry"
	Witness Kind = "witness"
	Closure Kind = "closure"
)

// A Report describes a hook that is in place.
type Report struct {
	Kind        Kind           `json:"kind"`
	Display     string         `json:"display"`
	Address     memory.Address `json:"address"` // Of the code or the word that was changed.
	Replacement string         `json:"replacement"`

	Missed []Missed `json:"missed"`
	// InlinedUnknown is why Missed may lack inlined calls, if it may.
	InlinedUnknown string   `json:"inlined_unknown,omitempty"`
	Notes          []string `json:"notes"`
}

type hook struct {
	*remote.Process
	Report
	opts Options

	function  *remote.Function      // nil for a closure.
	signature *convention.Signature // nil for a C function that was given none.
	old       memory.Address        // What a slot or a closure holds.
	context   memory.Address        // A closure's.
}

// Install puts a hook in the target of s, until the session restores it. A pattern
// that fits no function gives a value.MissingError.
func Install(s *patch.Session, opts Options) (*Report, error) {
	h := &hook{Process: remote.Open(s, opts.Timeout), opts: opts, Report: Report{Missed: []Missed{}, Notes: []string{}}}
	if err := memory.Guard(h.install); err != nil {
		return nil, err
	}
	return &h.Report, nil
}

func (h *hook) note(format string, args ...any) {
	h.Notes = append(h.Notes, fmt.Sprintf(format, args...))
}

func (h *hook) install() error {
	if err := h.find(); err != nil {
		return err
	}
	r, err := h.replacement()
	if err == nil && h.function != nil {
		err = h.listMissed()
	}
	if err == nil {
		err = h.Change(func() error { return h.splice(r) })
	}
	if err != nil {
		return fmt.Errorf("cannot replace %s: %w", h.Display, err)
	}
	return nil
}

// splice makes the change in steps, after any of which the program can run on: a relay
// to the original, then the placeholder, and last the relay's word.
func (h *hook) splice(r replacement) error {
	spliceIn := h.spliceWord
	if h.Kind == Entry {
		spliceIn = h.spliceEntry
	}
	at, original, err := spliceIn()
	if err != nil {
		return err
	}
	if r.placeholder != 0 {
		if h.context != 0 {
			original, err = h.adapter(h.signature, adaptRecord{original, h.context}, nil)
		}
		if err != nil {
			return err
		}
		// This is never undone, as a thread may be in the replacement when the hook is.
		if err := h.Write(r.placeholder, patch.Jump(original)); err != nil {
			return err
		}
	}
	_, err = h.WriteWord(at+relayWord, uint64(r.code))
	return err
}

func (h *hook) spliceEntry() (at, original memory.Address, err error) {
	m := h.ModuleAt(h.Address)
	if m == nil {
		return 0, 0, errors.New("its code is in no file, as the vDSO's is not")
	}
	installed, err := h.Session.Install([]patch.Entry{{
		Module: m.Loaded, Address: h.Address,
		Stub: func(at memory.Address) []byte { return relay(at + relaySize) },
	}})
	if err != nil {
		return 0, 0, err
	}
	return installed[0].Stub, installed[0].Original, installed[0].Refusal
}

func (h *hook) spliceWord() (at, original memory.Address, err error) {
	var now [2 * memory.WordSize]byte
	want := remote.Words(h.old)
	if h.Kind == Closure {
		want = remote.Words([]memory.Address{h.old, h.context})
	}
	if err := h.Read(h.Address, now[:len(want)]); err != nil || string(now[:len(want)]) != string(want) {
		return 0, 0, errors.New("the program has just changed it; try again")
	}
	if at, err = h.placeCode(relay(h.old)); err == nil {
		_, err = h.WriteWord(h.Address, uint64(at))
	}
	return at, h.old, err
}
