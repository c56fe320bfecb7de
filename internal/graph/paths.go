package graph

import "slices"

// Paths holds a shortest path from a root to every object. A path from the program's own variables, stacks or tables
// is preferred to one from other allocations, however short, and that to one from nowhere.
type Paths struct {
	// Order lists every object after the one before it on its path.
	Order []Object

	entries []Root
	// back holds the last edge of each path, reversed. Where a path starts, it leads to an entry instead.
	back []Edge
}

// entryFlag marks an index into the entries, where an object is expected.
const entryFlag Object = maxIndex + 1

// ShortestPaths searches breadth first from entries, which are those of [Graph.Entries].
func (g *Graph) ShortestPaths(entries []Root) *Paths {
	p := &Paths{Order: make([]Object, 0, g.Len()), entries: entries, back: make([]Edge, g.Len())}
	seen := make([]bool, g.Len())
	visit := func(o Object, back Edge) {
		if !seen[o] {
			seen[o], p.back[o] = true, back
			p.Order = append(p.Order, o)
		}
	}
	entry, done := 0, 0
	for _, last := range []RootKind{Runtime, Allocation, Unseen} {
		for ; entry < len(entries) && entries[entry].Place <= last; entry++ {
			visit(entries[entry].To, Edge{entryFlag | Object(entry), entries[entry].Edge().bits})
		}
		for ; done < len(p.Order); done++ {
			for _, e := range g.Edges(p.Order[done]) {
				if e.Kind().Holds() {
					visit(e.To, Edge{p.Order[done], e.bits})
				}
			}
		}
	}
	return p
}

// Last returns the edge by which an object's path reaches it, and the object that it leaves: None if that is a root.
func (p *Paths) Last(o Object) (from Object, e Edge) {
	if from = p.back[o].To; from&entryFlag != 0 {
		from = None
	}
	return from, Edge{o, p.back[o].bits}
}

// Start returns the root of an object that [Paths.Last] says is reached from one.
func (p *Paths) Start(o Object) Root { return p.entries[p.back[o].To&^entryFlag] }

// To returns the path to an object. The first edge is the root's own, and has no label.
func (p *Paths) To(o Object) (Root, []Edge) {
	var edges []Edge
	for ; o&entryFlag == 0; o = p.back[o].To {
		edges = append(edges, Edge{o, p.back[o].bits})
	}
	slices.Reverse(edges)
	return p.entries[o&^entryFlag], edges
}
