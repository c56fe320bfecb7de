package graph

import (
	"iter"
	"slices"
)

// Cycles holds the knots among a heap's garbage: the strongly connected components that have a cycle in them.
// It is not safe for concurrent use.
type Cycles struct {
	graph   *Graph
	members []Object // knot after knot
	ends    []uint32
	// place holds one more than each object's index in members, and 0 for an object in no knot.
	place []uint32
}

// A Knot is a set of objects that all keep each other alive.
type Knot struct {
	Members []Object

	cycles *Cycles
	first  uint32 // the place of Members[0]
}

// FindCycles finds the knots among the objects that are not alive, by the method of Tarjan, "Depth-First Search and
// Linear Graph Algorithms" (SIAM Journal on Computing 1, 1972).
func (g *Graph) FindCycles(fates []Fate) *Cycles {
	c := &Cycles{graph: g, place: make([]uint32, g.Len())}
	// During the search, place holds an object's height on the open stack, which orders objects as their
	// discovery does.
	const closed = ^uint32(0)
	type frame struct {
		object    Object
		edge, low uint32
	}
	var frames []frame
	var open []Object
	enter := func(o Object) {
		open = append(open, o)
		c.place[o] = uint32(len(open))
		frames = append(frames, frame{o, 0, c.place[o]})
	}
	for start, fate := range fates {
		if fate != Alive && c.place[start] == 0 {
			enter(Object(start))
		}
		for len(frames) > 0 {
			f := &frames[len(frames)-1]
			edges := g.Edges(f.object)
			if int(f.edge) < len(edges) {
				e := edges[f.edge]
				f.edge++
				if e.Kind().Holds() && fates[e.To] != Alive {
					if c.place[e.To] == 0 {
						enter(e.To)
					} else {
						f.low = min(f.low, c.place[e.To])
					}
				}
				continue
			}
			frames = frames[:len(frames)-1]
			if f.low < c.place[f.object] {
				frames[len(frames)-1].low = min(frames[len(frames)-1].low, f.low)
				continue
			}
			component := open[f.low-1:]
			open = open[:f.low-1]
			for _, o := range component {
				c.place[o] = closed
			}
			if len(component) > 1 || slices.ContainsFunc(edges, func(e Edge) bool { return e.To == f.object && e.Kind().Holds() }) {
				c.members = append(c.members, component...)
				c.ends = append(c.ends, uint32(len(c.members)))
			}
		}
	}
	clear(c.place)
	for i, o := range c.members {
		c.place[o] = uint32(i + 1)
	}
	return c
}

// All yields each knot.
func (c *Cycles) All() iter.Seq[Knot] {
	return func(yield func(Knot) bool) {
		var start uint32
		for _, end := range c.ends {
			if !yield(Knot{c.members[start:end], c, start + 1}) {
				return
			}
			start = end
		}
	}
}

// index returns where in Members an edge leads, if it holds one of them.
func (k Knot) index(e Edge) (i uint32, inside bool) {
	i = k.cycles.place[e.To] - k.first
	return i, i < uint32(len(k.Members)) && e.Kind().Holds()
}

// Binds reports whether an edge from a member holds another.
func (k Knot) Binds(e Edge) bool {
	_, inside := k.index(e)
	return inside
}

// ShortestCycle returns the edges of a shortest way from a member back to it.
func (k Knot) ShortestCycle(start Object) []Edge {
	back := make([]Edge, len(k.Members))
	seen := make([]bool, len(k.Members))
	for queue := []Object{start}; ; queue = queue[1:] {
		from := queue[0]
		for _, e := range k.cycles.graph.Edges(from) {
			i, inside := k.index(e)
			if !inside || seen[i] {
				continue
			}
			if e.To != start {
				seen[i], back[i], queue = true, Edge{from, e.bits}, append(queue, e.To)
				continue
			}
			cycle := []Edge{e}
			for from != start {
				last := back[k.cycles.place[from]-k.first]
				cycle, from = append(cycle, Edge{from, last.bits}), last.To
			}
			slices.Reverse(cycle)
			return cycle
		}
	}
}

// UndoneBy reports whether no cycle would be left without the edges that cut picks.
func (k Knot) UndoneBy(cut func(from Object, e Edge) bool) bool {
	holders := make([]uint32, len(k.Members))
	eachHeld := func(from Object, visit func(i uint32)) {
		for _, e := range k.cycles.graph.Edges(from) {
			if i, inside := k.index(e); inside && !cut(from, e) {
				visit(i)
			}
		}
	}
	for _, o := range k.Members {
		eachHeld(o, func(i uint32) { holders[i]++ })
	}
	var freed []Object
	for i, o := range k.Members {
		if holders[i] == 0 {
			freed = append(freed, o)
		}
	}
	for done := 0; done < len(freed); done++ {
		eachHeld(freed[done], func(i uint32) {
			if holders[i]--; holders[i] == 0 {
				freed = append(freed, k.Members[i])
			}
		})
	}
	return len(freed) == len(k.Members)
}
