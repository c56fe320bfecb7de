// Package call calls a function of a running program by its name, on a new thread, and
// reads what it returns. What the function does to the program is the caller's choice.
package call

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/value"
)

// Options say what to call.
type Options struct {
	Name      string   // Mangled, demangled in full, or qualified without its signature.
	Args      []string // Literals, addresses of objects, or names of functions.
	Self      string   // Of a method: an address, or a value type's literal.
	Signature string   // Of a C function, as Swift spells it.

	Timeout time.Duration
	Keep    bool // Leave the result retained, so that its objects can be used again.
	Borrows bool // The method is known not to be consuming, so self is released afterwards.
	Limits  value.Limits
}

// A Report is what came of a call.
type Report struct {
	// Value is the result, or the error that was thrown. It is nil if Unfinished is not.
	*value.Value

	Function   string         `json:"function"`
	Thrown     bool           `json:"thrown"`
	Changed    []*value.Value `json:"changed"` // The inout arguments, and a self that was mutated.
	Unfinished *Unfinished    `json:"unfinished,omitempty"`

	// SelfRetained says that the objects in self each keep one more reference, unless the
	// method was consuming. No binary tells which, and to release twice would be a crash.
	SelfRetained bool `json:"self_retained"`
}

// Unfinished is the state of a call that did not return in time. It goes on.
type Unfinished struct {
	Reason string `json:"reason"`
	Thread int    `json:"thread"` // 0 if it has not started.
	At     string `json:"at"`     // Where the thread is, or "" if that is unknown.
}

// Run makes a call in the target of s. A name that fits no function, or several, gives
// a [value.MissingError]. What cannot be passed is refused before the call.
func Run(s *patch.Session, opts Options) (report *Report, err error) {
	err = memory.Guard(func() error {
		c := &call{Process: remote.Open(s, opts.Timeout), opts: opts}
		if err := c.choose(); err != nil {
			return err
		}
		if err := c.prepare(); err != nil {
			return fmt.Errorf("cannot call %s: %w", c.function.Display, err)
		}
		report, err = c.run()
		return err
	})
	return report, err
}

type call struct {
	*remote.Process
	opts      Options
	function  *remote.Function
	signature *convention.Signature

	frame     remote.Frame
	arguments []argument
	objects   []memory.Address // To retain first.
	retains   []*remote.Frame  // Of what a self in the program's memory holds.
	result    memory.Address   // Of an indirect one.
}

// choose finds the function. Of overloads and accessors, it keeps those that take as
// many arguments as were given.
func (c *call) choose() error {
	found, err := remote.Named(c.opts.Name, c.Files()...)
	if err != nil {
		return err
	}
	fitting := slices.DeleteFunc(slices.Clone(found), func(f *remote.Function) bool {
		s, err := c.Signature(f, c.opts.Signature)
		return len(found) > 1 && (err != nil || len(s.Params) != len(c.opts.Args) || f.Tree.Find(demangle.Constructor) != nil)
	})
	if len(fitting) != 1 {
		return value.Missing("%q could be any of these; give the whole name of one:%s", c.opts.Name, remote.Candidates(found))
	}
	c.function = fitting[0]
	return nil
}

func (c *call) run() (*Report, error) {
	retains, err := c.Retains(c.objects...)
	if err != nil {
		return nil, err
	}
	r := &Report{Function: c.function.Display, Changed: []*value.Value{}}
	err = c.Process.Run(slices.Concat(retains, c.retains, []*remote.Frame{&c.frame})...)
	if late, ok := errors.AsType[*remote.TimeoutError](err); ok {
		r.Unfinished = &Unfinished{Reason: late.Error(), Thread: late.Thread, At: c.whereIs(late.Thread)}
		return r, nil
	} else if err != nil {
		return nil, err
	}
	var releases []*remote.Frame
	if err := c.Change(func() (err error) { releases, err = c.read(r); return err }); err != nil {
		return nil, err
	}
	if err := c.Process.Run(releases...); err != nil {
		return r, fmt.Errorf("releasing its result: %w", err)
	}
	return r, nil
}

func (c *call) whereIs(thread int) string {
	pc, ok := c.ThreadAt(thread)
	if !ok {
		return ""
	}
	return c.Describe(pc)
}
