package layouts

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// MaxText is about the most text that a report holds. Types share their parts, so
// a small file could otherwise ask for any amount.
const MaxText = 512 << 20

// ErrLegacy refuses a program from before Swift's ABI was stable.
var ErrLegacy = errors.New("it was built by Swift 4 or earlier, whose layouts follow other rules; dump lists its declarations")

// Options say what to report. The zero value gives all the program's types, by size.
type Options struct {
	// Types are names or type expressions. If there are any, they alone are reported,
	// and Modules, Order and Limit do not apply.
	Types []string

	Modules []string
	Order   Order
	Limit   int // 0 for none

	Expand bool // list the fields of fields

	// Brief gives the figures alone, which is all that a table shows: no fields, cases,
	// vtables or witness tables. A Haskell ranking then leaves out the tuples too.
	Brief bool

	Search program.Search
}

// Describe reports the layouts of p's types. The report borrows from p.
func Describe(p *program.Program, opts Options) (r *Report, err error) {
	err = memory.Guard(func() error {
		if p.IsHaskell() {
			r = describeHaskell(p, opts)
		}
		return nil
	})
	if r != nil || err != nil {
		return r, err
	}
	engine := p.Layouts(opts.Search)
	defer func() { err = errors.Join(err, engine.Close()) }()
	if len(opts.Types) == 0 {
		engine.Preload()
	}
	err = memory.Guard(func() error {
		if p.Swift().Legacy() != nil {
			return fmt.Errorf("%s: %w", p.Image.Path, ErrLegacy)
		}
		r, err = newBuilder(p, engine, opts).report()
		return err
	})
	return r, err
}

func newReport(img *image.Image) *Report {
	return &Report{File: img.Path, Arch: img.Slice, Layouts: []*Layout{}, Unresolved: []*NameError{}, Notes: []string{}}
}
