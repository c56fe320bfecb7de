// Package objects finds the live closures of a stopped GHC program, and gives them to package heap as a graph.
//
// It needs no symbols. It finds the runtime's threads, weak pointers and stable pointers by their shape, and marks
// from them as a major collection would, so garbage that has not been collected yet is not counted.
package objects

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/provenance"
	"github.com/bonnet/bonnet/internal/ghc/waste"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// A Heap is the live closures of a GHC program. It is a [graph.Language].
type Heap struct {
	*space
	rt        *closure.Runtime
	scheduler *scheduler
	objects   *graph.Objects
	names     namer
	live      uint64

	roots   []root
	running map[memory.Address]runningStack      // By the address of the STACK.
	weaks   map[memory.Address][]closure.Closure // The live ones, by their key.

	mutex    sync.Mutex
	problems []string
}

// Find marks the live closures. It returns [closure.ErrCollecting] for a program that was stopped inside a collection,
// which [Ready] avoids.
func Find(rt *closure.Runtime) (*Heap, error) {
	h := &Heap{
		rt: rt, names: namer{&provenance.Names{Process: rt.Process}},
		running: map[memory.Address]runningStack{}, weaks: map[memory.Address][]closure.Closure{},
	}
	var err error
	if h.scheduler, err = findGenerations(rt); err != nil {
		return nil, err
	}
	if h.space, err = survey(rt); err != nil {
		return nil, err
	}
	m := &marker{Heap: h, statics: map[memory.Address]bool{}}
	if err := m.markAll(); err != nil {
		return nil, err
	}
	if errors.Is(m.firstError, closure.ErrCollecting) {
		return nil, closure.ErrCollecting
	}
	// A few bad pointers are what a thread leaves that was stopped while it filled a closure in.
	const tolerated = 16
	if m.damaged > tolerated && len(rt.Process.Problems()) == 0 {
		return nil, fmt.Errorf("it is damaged, or not laid out as in GHC %s: %d pointers lead nowhere, such as: %w",
			rt.Version, m.damaged, m.firstError)
	}
	if m.damaged > 0 {
		h.problemf("%d of its pointers could not be followed, such as: %v", m.damaged, m.firstError)
	}
	if h.objects, err = m.collect(); err != nil {
		return nil, err
	}
	return h, nil
}

// Objects implements [graph.Language].
func (h *Heap) Objects() *graph.Objects { return h.objects }

// Findings implements [graph.Language].
func (h *Heap) Findings(g *graph.Graph) []graph.Finding { return waste.Find(h.rt, g, h.names.Names) }

// Strings implements [graph.Language]. It yields the byte arrays, in which ByteString and Text keep their contents.
func (h *Heap) Strings() iter.Seq2[graph.Object, []byte] {
	return func(yield func(graph.Object, []byte) bool) {
		for o := range graph.Object(h.objects.Len()) {
			if c, err := h.closureOf(o); err == nil {
				if text := h.bytesOf(c); len(text) > 0 && !yield(o, text) {
					return
				}
			}
		}
	}
}

// bytesOf returns the contents of a byte array, and nil for any other closure.
func (h *Heap) bytesOf(c closure.Closure) []byte {
	if c.Type != infotable.ArrWords {
		return nil
	}
	start, length := c.Bytes()
	data, _ := memory.Bytes(h.rt.Process, start, length) // What cannot be read has no contents.
	return data
}

// Problems implements [graph.Language].
func (h *Heap) Problems() []string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.problems)
}

func (h *Heap) problemf(format string, args ...any) {
	const maxProblems = 20
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.problems) < maxProblems {
		h.problems = append(h.problems, fmt.Sprintf(format, args...))
	}
}
