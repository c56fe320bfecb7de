package graph

import "slices"

// A Marker spreads marks along the edges that hold. The zero value of M is no mark.
type Marker[M comparable] struct {
	graph *Graph
	marks []M
	stack []Object
}

// NewMarker returns a Marker that writes to marks, which has an entry for each object.
func NewMarker[M comparable](g *Graph, marks []M) *Marker[M] {
	return &Marker[M]{graph: g, marks: marks}
}

// Mark marks an object and spreads the mark, unless the object has one. It reports whether it did.
func (m *Marker[M]) Mark(o Object, mark M) bool {
	var unmarked M
	if m.marks[o] != unmarked {
		return false
	}
	m.marks[o] = mark
	m.Spread(o, mark)
	return true
}

// Spread marks all that an object keeps alive, stopping at objects that have one.
func (m *Marker[M]) Spread(from Object, mark M) {
	var unmarked M
	stack := m.stack
	stack = append(stack, from)
	for len(stack) > 0 {
		o := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, e := range m.graph.Edges(o) {
			if e.Kind().Holds() && m.marks[e.To] == unmarked {
				m.marks[e.To] = mark
				stack = append(stack, e.To)
			}
		}
	}
	m.stack = stack
}

// Entries returns the roots, and then as few [Unseen] ones as it takes to reach every object.
func (g *Graph) Entries() []Root {
	reached := make([]bool, g.Len())
	marker := NewMarker(g, reached)
	for _, r := range g.Roots {
		marker.Mark(r.To, true)
	}
	rooted := slices.Clone(reached)
	var starts []Object
	for o := range Object(g.Len()) {
		if marker.Mark(o, true) {
			starts = append(starts, o)
		}
	}
	// No start reaches a later one. So, taken backwards, those that others hold are covered before their turn.
	copy(reached, rooted)
	entries := slices.Clip(g.Roots)
	for _, o := range slices.Backward(starts) {
		if marker.Mark(o, true) {
			entries = append(entries, Root{To: o, Place: Unseen, Kind: Conservative})
		}
	}
	return entries
}
