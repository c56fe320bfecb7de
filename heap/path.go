package heap

import (
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// A Path leads from a root to an object.
type Path struct {
	Root  Root   `json:"root"`
	Steps []Step `json:"steps"`
}

// A Root is where a path starts.
type Root struct {
	Kind string `json:"kind"`           // "global", "stack", "runtime", "allocation", or "unseen" if no root was found
	Name string `json:"name,omitempty"` // if it is known
}

// String describes the root in a few words. A nil root stands for several owners.
func (r *Root) String() string {
	switch {
	case r == nil:
		return "several owners"
	case r.Name != "":
		return r.Name
	case r.Kind == graph.Unseen.String():
		return "no root"
	case r.Kind == graph.Runtime.String():
		return "the runtime"
	case r.Kind == graph.Allocation.String():
		return "another allocation"
	}
	return "a " + r.Kind
}

// A Step is a reference, and the object that it leads to.
type Step struct {
	Field   string         `json:"field"`
	Type    string         `json:"type"`
	Address memory.Address `json:"address"`
	// Certain is false for a word of unknown type, which may only look like a reference.
	Certain bool `json:"certain"`
	// Repeat, if set, says that the last Span steps, ending with this one, are taken so many times.
	Repeat int `json:"repeat,omitempty"`
	Span   int `json:"span,omitempty"`
	// Skipped counts the steps before this one that were left out of a long path.
	Skipped int `json:"skipped,omitempty"`
}

func (h *Heap) root(r graph.Root) Root {
	if r.Place == graph.Unseen {
		return Root{Kind: r.Place.String()}
	}
	return Root{r.Place.String(), strings.Clone(h.language.RootName(r))}
}

func (h *Heap) pathTo(g *linked, o graph.Object) Path {
	root, edges := g.paths().To(o)
	return h.path(g, root, edges)
}

func (h *Heap) path(g *linked, root graph.Root, edges []graph.Edge) Path {
	return Path{h.root(root), append(h.steps(g, edges[:1]), h.steps(g, edges[1:])...)}
}

const (
	longestSpan = 8  // of a run of steps that is recognised when it repeats
	mostSteps   = 48 // before the middle of a path is left out
	lastSteps   = 8
)

// steps spells out edges that follow one another. A run that repeats is given once, with its last round's addresses.
func (h *Heap) steps(g *linked, edges []graph.Edge) []Step {
	steps, skipped := []Step{}, 0
	for len(edges) > 0 {
		if len(steps) >= mostSteps && len(edges) > lastSteps {
			skipped = len(edges) - lastSteps
			edges = edges[skipped:]
		}
		span, repeat := h.repetition(edges)
		for _, e := range edges[span*(repeat-1) : span*repeat] {
			steps = append(steps, Step{
				Field: g.Labels.Name(e.Label()), Type: g.Type(e.To).Name, Address: memory.Address(g.Address(e.To)),
				Certain: e.Kind() == graph.Strong, Skipped: skipped,
			})
			skipped = 0
		}
		if repeat > 1 {
			steps[len(steps)-1].Repeat, steps[len(steps)-1].Span = repeat, span
		}
		edges = edges[span*repeat:]
	}
	return steps
}

// repetition finds the shortest run that edges start by repeating. It is 1 edge, 1 time, if there is none.
func (h *Heap) repetition(edges []graph.Edge) (span, repeat int) {
	for span := 1; span <= min(longestSpan, len(edges)/2); span++ {
		end := span
		for end < len(edges) && h.stepBy(edges[end]) == h.stepBy(edges[end-span]) {
			end++
		}
		if end >= 2*span {
			return span, end / span
		}
	}
	return 1, 1
}

func (h *Heap) stepBy(e graph.Edge) step {
	return step{typ: h.typeOf(e.To), label: e.Label().General()}
}

// stepFrom returns the step from a root to its object. Only globals are told apart by name.
func (h *Heap) stepFrom(g *linked, r graph.Root) step {
	s := step{typ: h.typeOf(r.To), place: r.Place}
	if r.Place == graph.Global {
		s.label = g.Labels.Intern(h.language.RootName(r))
	}
	return s
}
