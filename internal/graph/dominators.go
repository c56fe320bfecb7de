package graph

// Dominators is the dominator tree of a heap. One object dominates another if every path from a root to the other
// passes through it, so that freeing it frees the other too.
type Dominators struct {
	// Order lists every object after its dominator.
	Order []Object
	// Parent holds each object's nearest dominator, or None if no one object keeps it alive.
	Parent []Object
	// Retained holds the bytes of each object and of all that it dominates.
	Retained []uint64
}

// Dominate builds the dominator tree from entries, which must reach every object, as [Graph.Entries] do.
//
// It is the simple form of Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (TOPLAS 1, 1979),
// which takes O(m log n). Climbing the tree instead is quadratic on a long list whose items are also in an array.
func (g *Graph) Dominate(entries []Root) *Dominators {
	s := g.search(entries)
	dominator := s.dominators()

	d := &Dominators{Order: s.objects[1:], Parent: s.least[:g.Len()], Retained: make([]uint64, g.Len())}
	for v := len(s.objects) - 1; v > 0; v-- {
		o, parent := s.objects[v], s.objects[dominator[v]]
		d.Parent[o] = parent
		d.Retained[o] += g.Size(o)
		if parent != None {
			d.Retained[parent] += d.Retained[o]
		}
	}
	return d
}

// A vertex is an object's place in depth-first order. Vertex 0 stands above all roots, so 0 also ends a list.
// It shares Object's type so that an array that is finished with can serve for the other.
type vertex = Object

// A spanningTree is a depth-first search, and then the forest that the algorithm compresses. Its arrays are by vertex.
type spanningTree struct {
	objects  []Object
	ancestor []vertex // at first the parent
	semi     []vertex // the semidominator; at first the earliest predecessor
	least    []vertex // the vertex of least semi on the way up to ancestor
	waiting  []vertex // the vertices that a vertex semidominates; once it is done, its successor in such a list
	// Predecessors that come later in the order are the only ones that need keeping.
	firstLater []vertex // an index into later
	later      []predecessor
	path       []vertex
}

type predecessor struct{ from, next vertex }

func (g *Graph) search(entries []Root) *spanningTree {
	array := func() []vertex { return make([]vertex, g.Len()+1) }
	s := &spanningTree{
		objects: append(array()[:0], None), ancestor: array(), semi: array(), least: array(), waiting: array(),
		firstLater: array(), later: make([]predecessor, 1),
	}
	vertexOf, nextEdge := s.least, s.waiting
	// follow takes in an edge, and returns the vertex at which the search goes on.
	follow := func(v vertex, to Object) vertex {
		switch w := vertexOf[to]; {
		case w == 0:
			w = vertex(len(s.objects))
			s.objects = append(s.objects, to)
			vertexOf[to], s.ancestor[w], s.semi[w] = w, v, v
			return w
		case v < w:
			s.semi[w] = min(s.semi[w], v)
		case v > w && s.semi[w] != 0:
			s.later = append(s.later, predecessor{v, s.firstLater[w]})
			s.firstLater[w] = vertex(len(s.later) - 1)
		}
		return v
	}
	for _, entry := range entries {
		for v := follow(0, entry.To); v != 0; {
			edges, next := g.Edges(s.objects[v]), v
			for next == v && int(nextEdge[v]) < len(edges) {
				if e := edges[nextEdge[v]]; e.Kind().Holds() {
					next = follow(v, e.To)
				}
				nextEdge[v]++
			}
			if next == v {
				next = s.ancestor[v]
			}
			v = next
		}
	}
	clear(s.waiting)
	for v := range s.least {
		s.least[v] = vertex(v)
	}
	return s
}

// dominators returns the immediate dominator of each vertex.
func (s *spanningTree) dominators() []vertex {
	dominator := s.firstLater // each entry is read before it is written
	for w := vertex(len(s.objects) - 1); ; w-- {
		for v := s.waiting[w]; v != 0; v = s.waiting[v] {
			if dominator[v] = s.evaluate(v, w); s.semi[dominator[v]] == w {
				dominator[v] = w
			}
		}
		if w == 0 {
			break
		}
		for i := s.firstLater[w]; i != 0; i = s.later[i].next {
			s.semi[w] = min(s.semi[w], s.semi[s.evaluate(s.later[i].from, w)])
		}
		s.waiting[w], s.waiting[s.semi[w]] = s.waiting[s.semi[w]], w
	}
	for v := 1; v < len(s.objects); v++ {
		if dominator[v] != s.semi[v] {
			dominator[v] = dominator[dominator[v]]
		}
	}
	return dominator
}

// evaluate returns the vertex of least semidominator among v and its ancestors after current, and shortens that path.
func (s *spanningTree) evaluate(v, current vertex) vertex {
	path := s.path[:0]
	for u := v; s.ancestor[u] > current; u = s.ancestor[u] {
		path = append(path, u)
	}
	for i := len(path) - 1; i >= 0; i-- {
		u, above := path[i], s.ancestor[path[i]]
		if s.semi[s.least[above]] < s.semi[s.least[u]] {
			s.least[u] = s.least[above]
		}
		s.ancestor[u] = s.ancestor[above]
	}
	s.path = path
	return s.least[v]
}
