package inspect

import (
	"errors"
	"fmt"
	"sync"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	haskell "github.com/bonnet/bonnet/internal/ghc/objects"
	"github.com/bonnet/bonnet/internal/ghc/view"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/swift/live"
	swift "github.com/bonnet/bonnet/internal/swift/objects"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// An Inspector answers questions about one moment of a process, and keeps what it has
// learnt of its files and its heap. It is safe for concurrent use.
type Inspector struct {
	process *process.Process

	rt           *live.Runtime // nil for Haskell
	blocks       func() *malloc.Heap
	swiftObjects func() (*swift.Heap, error)
	previewers   sync.Pool // of *mirror.Mirror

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
	return q, memory.Guard(q.resolveSwift)
}

// Read is [Prepare] and [Query.Run] in one.
func (in *Inspector) Read(opts Options) (*Report, error) {
	q, err := in.prepare(opts)
	if err != nil {
		return nil, err
	}
	return q.answer(in)
}
