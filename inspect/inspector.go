package inspect

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/ghc/closure"
	haskell "github.com/bonnet/bonnet/ghc/objects"
	"github.com/bonnet/bonnet/ghc/view"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/process/malloc"
	"github.com/bonnet/bonnet/swift/live"
	swift "github.com/bonnet/bonnet/swift/objects"
	"github.com/bonnet/bonnet/value"
)

// An Inspector answers questions about one moment of a process, and keeps what it has
// learnt of its files and its heap. It is safe for concurrent use.
type Inspector struct {
	process *process.Process

	rt           *live.Runtime // nil for Haskell
	blocks       func() *malloc.Heap
	swiftObjects func() (*swift.Heap, error)

	closures       func() (*closure.Runtime, error)
	haskellObjects func() (*haskell.Heap, error)
	viewing        sync.Mutex
	viewer         *view.Viewer
}

// Open returns an Inspector that is valid until p is closed.
func Open(p *process.Process) (*Inspector, error) {
	rt, notSwift := live.New(p)
	in := newInspector(p, rt)
	if notSwift == nil {
		return in, nil
	}
	err := memory.Guard(func() error {
		_, err := in.closures()
		return err
	})
	if errors.Is(err, closure.ErrNotHaskell) {
		return nil, fmt.Errorf("the target is not a Swift program, nor a Haskell one: %w, and %w", notSwift, err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the target: %w", err)
	}
	return in, nil
}

func newInspector(p *process.Process, rt *live.Runtime) *Inspector {
	in := &Inspector{process: p, rt: rt}
	in.blocks = sync.OnceValue(func() *malloc.Heap { return malloc.Read(p) })
	in.swiftObjects = sync.OnceValues(func() (*swift.Heap, error) { return swift.Find(p, rt, in.blocks()) })
	in.closures = sync.OnceValues(func() (*closure.Runtime, error) { return closure.New(p) })
	in.haskellObjects = sync.OnceValues(func() (*haskell.Heap, error) {
		rt, err := in.closures()
		if err != nil {
			return nil, err
		}
		return haskell.Find(rt)
	})
	return in
}

func (in *Inspector) prepare(opts Options) (*Query, error) {
	q := &Query{opts: opts, rt: in.rt}
	if in.rt == nil {
		return q, memory.Guard(func() error { return q.resolveHaskell(in.process) })
	}
	return q, memory.Guard(q.resolve)
}

// Read is [Prepare] and [Query.Run] in one.
func (in *Inspector) Read(opts Options) (*Report, error) {
	q, err := in.prepare(opts)
	if err != nil {
		return nil, err
	}
	return q.answer(in)
}

// previewWidth is how many characters a preview has at most, before its dots.
const previewWidth = 120

// Preview returns the object at addr on one short line, at a cost that does not depend
// on what it holds. Memory of no known type is given as its first words.
func (in *Inspector) Preview(addr memory.Address) string {
	opts := Options{Expression: addr.String(), Limits: value.Limits{Depth: 3, Elements: 8, Text: 64, Values: 96}}
	var text string
	r, err := in.Read(opts)
	switch {
	case err != nil || r.Unknown != "" && len(r.Children) == 0:
		text = in.firstWords(opts)
	case r.Language == Haskell:
		text, _ = r.HaskellLine(previewWidth)
	default:
		text, _ = r.SwiftLine(previewWidth)
	}
	if short := fmt.Sprintf("%.*s", previewWidth, text); len(short) < len(text) {
		return short + "..."
	}
	return text
}

func (in *Inspector) firstWords(opts Options) string {
	opts.Raw, opts.Limits.Values = true, 1
	r, err := in.Read(opts)
	if err != nil {
		return "<unreadable: " + err.Error() + ">"
	}
	var words []string
	for _, w := range r.Blocks[0].Words {
		words = append(words, w.Bits.String())
	}
	return "<words " + strings.Join(words, " ") + ">"
}
