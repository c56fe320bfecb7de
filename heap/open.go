package heap

import (
	"errors"
	"fmt"
	"sync"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	haskell "github.com/bonnet/bonnet/internal/ghc/objects"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/internal/swift/objects"
	"github.com/bonnet/bonnet/process"
)

// Ready returns a [process.Options.Ready] that waits for a moment at which a heap can be read.
func Ready() func(*process.Process) error { return haskell.Ready() }

// Open finds the objects of a process. The heap is valid until the process is closed. Progress may be nil.
func Open(p *process.Process, progress Progress) (*Heap, error) {
	if progress == nil {
		progress = quiet
	}
	progress("finding objects", 0, 1)
	blocks := malloc.Read(p)
	name, language, err := findLanguage(p, blocks)
	if err != nil {
		for _, problem := range p.Problems() {
			err = fmt.Errorf("%w\n%w", err, problem)
		}
		return nil, err
	}
	h := newHeap(name, language)
	h.progress = progress
	h.account = func(usage []graph.Usage) *Resident { return explainResident(p, blocks, usage) }
	h.inspector = sync.OnceValues(func() (*inspect.Inspector, error) { return inspect.Open(p) })
	if p.Pause > 0 {
		h.origin.PauseMS = new(float64(p.Pause.Microseconds()) / 1000)
	}
	for _, problem := range p.Problems() {
		h.origin.Problems = append(h.origin.Problems, problem.Error())
	}
	h.origin.Problems = append(h.origin.Problems, blocks.Problems...)
	return h, nil
}

func findLanguage(p *process.Process, blocks *malloc.Heap) (name string, language graph.Language, err error) {
	if rt, err := closure.New(p); !errors.Is(err, closure.ErrNotHaskell) {
		if err == nil {
			language, err = haskell.Find(rt)
		}
		if err != nil {
			return "", nil, fmt.Errorf("cannot read the heap of process %d: %w", p.PID, err)
		}
		return "Haskell", language, nil
	}
	runtime, err := live.New(p)
	if err != nil {
		return "", nil, fmt.Errorf("cannot read the heap of process %d: %w", p.PID, err)
	}
	language, err = objects.Find(p, runtime, blocks)
	return "Swift", language, err
}
