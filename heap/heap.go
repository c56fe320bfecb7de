// Package heap answers questions about all the objects of a stopped program: what there is, what keeps it alive, and
// what has leaked. [Open] reads a Swift or a Haskell process, and the reports are the same for both.
package heap

import (
	"strings"
	"sync"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/graph"
)

// Progress is told how far a stage of the work has come, from any goroutine.
type Progress func(stage string, done, total int)

func quiet(string, int, int) {}

// A Heap is the objects of one program at one moment. What reports have in common is computed once.
// Reports copy the names that they hold, and so outlive the process.
// It is safe for concurrent use, but for [Heap.Release].
type Heap struct {
	progress Progress
	language graph.Language
	objects  *graph.Objects
	origin   Origin
	// canonical maps each type to the first that has its name.
	canonical []graph.TypeID
	// account explains resident size, given the language's own rows. It may be nil.
	account func([]graph.Usage) *Resident

	// inspector is nil unless the heap is that of a process.
	inspector func() (*inspect.Inspector, error)
	rosters   sync.Map // a func() *roster for each name of a type that was listed

	linked   func() (*linked, error)
	released bool
}

// Origin opens every report, and says how far it can be trusted.
type Origin struct {
	Language string   `json:"language"`
	PauseMS  *float64 `json:"pause_ms"` // how long the process was stopped; null if a core does not say
	Problems []string `json:"problems"` // what was damaged or missing, so that the report may be short
}

// linked is the graph, and what is derived from it on demand.
type linked struct {
	*graph.Graph
	entries    func() []graph.Root
	waste      func() []graph.Finding
	fates      func() []graph.Fate
	paths      func() *graph.Paths
	dominators func() *graph.Dominators
}

// newHeap returns the heap that a language describes.
func newHeap(name string, language graph.Language) *Heap {
	h := &Heap{language: language, objects: language.Objects(), origin: Origin{Language: name}, progress: quiet}
	first := map[[2]string]graph.TypeID{}
	for id := range h.objects.Types {
		t := &h.objects.Types[id]
		t.Name, t.Package = strings.Clone(t.Name), strings.Clone(t.Package)
		key := [2]string{t.Name, t.Package}
		if _, seen := first[key]; !seen {
			first[key] = graph.TypeID(id)
		}
		h.canonical = append(h.canonical, first[key])
	}
	h.linked = sync.OnceValues(h.link)
	return h
}

func (h *Heap) link() (*linked, error) {
	g, err := graph.Link(h.language, func(done int) { h.progress("reading references", done, h.objects.Len()) })
	if err != nil {
		return nil, err
	}
	l := &linked{Graph: g, entries: sync.OnceValue(g.Entries), fates: sync.OnceValue(g.Fates)}
	l.waste = sync.OnceValue(func() []graph.Finding { return h.language.Findings(g) })
	l.paths = sync.OnceValue(func() *graph.Paths {
		h.progress("finding paths", 0, 1)
		return g.ShortestPaths(l.entries())
	})
	l.dominators = sync.OnceValue(func() *graph.Dominators {
		h.progress("finding dominators", 0, 1)
		return g.Dominate(l.entries())
	})
	return l, nil
}

// Release reads all references, and then gives up the memory of the process if its language can do without, so that
// [Heap.Top], [Heap.Why] and [Heap.Leaks] have its room to work in. Other reports are short from then on, and say so.
func (h *Heap) Release() error {
	g, err := h.linked()
	if language, ok := h.language.(graph.Releaser); ok && err == nil {
		g.waste()
		language.Release()
		h.account, h.released = nil, true
	}
	return err
}

// stampReading is stamp for a report that reads the process's memory.
func (h *Heap) stampReading() Origin {
	origin := h.stamp()
	if h.released {
		origin.Problems = append(origin.Problems, "the memory of the process was released before this report")
	}
	return origin
}

// stamp returns the origin of a report whose work is done, as a language meets problems while it works.
func (h *Heap) stamp() Origin {
	origin := h.origin
	origin.Problems = append(append([]string{}, origin.Problems...), h.language.Problems()...)
	return origin
}

func (h *Heap) typeOf(o graph.Object) graph.TypeID { return h.canonical[h.objects.TypeID(o)] }
