// Package objects finds the Swift objects of a stopped process, the references
// between them and the roots that hold them. A [Heap] is a [graph.Language].
//
// A reference is strong only where a type's layout says so, as each one is
// subtracted from a reference count. Memory of unknown type is searched for
// words that could be addresses, which may keep an object alive but prove nothing.
package objects

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

const word = memory.WordSize

// A Heap is the Swift objects of one process. It is valid until the process is closed.
type Heap struct {
	process   *process.Process
	runtime   *live.Runtime
	allocator *malloc.Heap

	objects *graph.Objects
	classes classTable
	// loose is the writable memory that is no stack and no block of the allocator's.
	loose []area

	inFlight func() map[graph.Object]bool

	mutex    sync.Mutex
	scanners []*scanner
	problems []string
}

// Find lists the objects of p, whose runtime is rt and whose C heap is allocator.
// It reads no references.
func Find(p *process.Process, rt *live.Runtime, allocator *malloc.Heap) (*Heap, error) {
	h := &Heap{process: p, runtime: rt, allocator: allocator, classes: newClassTable()}
	h.inFlight = sync.OnceValue(h.heldByRunningThreads)
	h.loose = h.looseAreas()
	batches, err := h.search()
	if err != nil {
		return nil, err
	}
	if h.objects, err = graph.NewObjects(h.classes.types(), batches...); err != nil {
		return nil, err
	}
	h.claimDataBytes()
	return h, nil
}

// Objects returns the live objects, and as [graph.Foreign] the allocator's other blocks.
func (h *Heap) Objects() *graph.Objects { return h.objects }

// Instances yields the address of each live object whose type is wanted, in order.
// Each type is asked about once.
func (h *Heap) Instances(wanted func(*live.Type) bool) iter.Seq2[memory.Address, *live.Type] {
	return func(yield func(memory.Address, *live.Type) bool) {
		for o, c := range h.members(func(c *class) bool { return c.Type != nil && wanted(c.Type) }) {
			if !yield(h.address(o), c.Type) {
				return
			}
		}
	}
}

func (h *Heap) members(wanted func(*class) bool) iter.Seq2[graph.Object, *class] {
	return func(yield func(graph.Object, *class) bool) {
		chosen := make([]bool, len(h.classes.all))
		for id, c := range h.classes.all {
			chosen[id] = wanted(c)
		}
		if !slices.Contains(chosen, true) {
			return
		}
		for o := range graph.Object(h.objects.Len()) {
			if id := h.objects.TypeID(o); chosen[id] && !yield(o, h.classes.all[id]) {
				return
			}
		}
	}
}

// Count returns an object's strong reference count. What a running thread has in
// hand is uncounted: a count and the stores that it stands for change one by one.
func (h *Heap) Count(o graph.Object) uint32 {
	c := h.classOf(o)
	switch {
	case c.Type == nil && c.id != taskFrames && c.id != dataBytes, h.inFlight()[o]:
		return graph.Uncounted
	case c.id == dataBytes:
		return 1 // its storage's
	case c.id == taskFrames:
		// A slab is empty when it is freed, and passes for one in use while the allocator moves it between its lists.
		if used, err := memory.Uint32(h.process, h.address(o)+slabUsedOffset); err != nil || used == 0 {
			return graph.Uncounted
		}
		return 1 // its task's
	}
	counts, err := h.runtime.Counts(h.address(o))
	if err != nil {
		return graph.Uncounted
	}
	return counts.Strong
}

// Strings yields the storage of each native String, with its text.
func (h *Heap) Strings() iter.Seq2[graph.Object, []byte] {
	return func(yield func(graph.Object, []byte) bool) {
		for o, c := range h.members(func(c *class) bool { return c.tail == storedTail && len(c.Arguments) == 0 }) {
			storage, err := c.Storage(h.address(o))
			if err != nil {
				continue // it is still being made
			}
			if text, err := memory.Bytes(h.process, storage.Text, storage.Count); err == nil && !yield(o, text) {
				return
			}
		}
	}
}

// Usage returns the bytes that Swift takes of the allocator's.
func (h *Heap) Usage() []graph.Usage {
	sizes := make([]uint64, len(h.classes.all))
	for o := range graph.Object(h.objects.Len()) {
		sizes[h.objects.TypeID(o)] += h.objects.Size(o)
	}
	var objects, all uint64
	for id, size := range sizes {
		if all += size; id >= int(firstSwiftType) {
			objects += size
		}
	}
	rows := []graph.Usage{
		{Name: "Swift objects", Bytes: objects, Allocated: true},
		{Name: "bytes of Data values", Bytes: sizes[dataBytes], Allocated: true},
		{Name: "rounding of their sizes by the allocator", Bytes: max(h.allocator.InUse, all) - all, Allocated: true},
		{Name: "deinitialised Swift objects", Bytes: sizes[deadObject], Allocated: true},
		{Name: "side tables of weak references", Bytes: sizes[sideTable], Allocated: true},
		{Name: "frames of tasks", Bytes: sizes[taskFrames], Allocated: true},
	}
	return slices.DeleteFunc(rows, func(u graph.Usage) bool { return u.Bytes == 0 })
}

// Release gives up the process's memory. Only the objects and the names of roots are known from then on.
func (h *Heap) Release() {
	h.allocator, h.loose, h.scanners = &malloc.Heap{}, nil, nil
	h.process.Release()
}

// Problems lists what could not be read of the objects.
func (h *Heap) Problems() []string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.problems)
}

// unreadable records memory that has gone, as from a core that was cut short.
func (h *Heap) unreadable(addr memory.Address) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.problems) == 0 {
		h.problems = append(h.problems, fmt.Sprintf("some objects cannot be read, as at %s: what they hold may be taken for leaks", addr))
	}
}

func (h *Heap) address(o graph.Object) memory.Address { return memory.Address(h.objects.Address(o)) }

func (h *Heap) classOf(o graph.Object) *class { return h.classes.all[h.objects.TypeID(o)] }
