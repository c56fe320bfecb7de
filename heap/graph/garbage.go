package graph

// A claim says what an object's reference count leaves to explain.
type claim uint8

const (
	explained   claim = iota // by strong references alone
	unexplained              // something else holds it too
	unknowable               // it has no count, or more strong references than its count allows
)

// settle subtracts the strong references from each count. A conservative reference to an object whose count is used
// up cannot own it, and becomes stale: so a leak is not hidden by an old pointer, or by its address in an integer.
func (g *Graph) settle(counts []uint32) {
	g.claims = make([]claim, g.Len())
	subtract := func(o Object) {
		if counts[o] == 0 {
			g.claims[o] = unknowable
		} else {
			counts[o]--
		}
	}
	for o, count := range counts {
		if count == Uncounted {
			g.claims[o] = unknowable
		}
	}
	for _, r := range g.Roots {
		if r.Kind == Strong {
			subtract(r.To)
		}
	}
	for _, chunk := range g.chunks {
		for _, e := range chunk {
			if e.Kind() == Strong {
				subtract(e.To)
			}
		}
	}
	for o, left := range counts {
		if left > 0 {
			g.claims[o] = unexplained
		}
	}

	for i, r := range g.Roots {
		if r.Kind == Conservative && g.claims[r.To] == explained {
			g.Roots[i].Kind = Stale
		}
	}
	for _, chunk := range g.chunks {
		for i, e := range chunk {
			if e.Kind() == Conservative && g.claims[e.To] == explained {
				chunk[i].bits |= uint32(Stale)
			}
		}
	}
}

// A Fate says whether an object is garbage.
type Fate uint8

// The fates of an object.
const (
	// Leaked is held by leaked objects alone, as its count proves. It is in a cycle, or hangs from one.
	Leaked Fate = iota
	// Suspected is reached from no root, but it, or an object that holds it, has a count that the heap does not
	// explain. It was retained once too often, or its address is kept where it cannot be seen, as in the kernel.
	Suspected
	// Alive is reached from a root, or cannot be judged.
	Alive
)

// Fates judges every object. In a traced heap all are alive.
func (g *Graph) Fates() []Fate {
	fates := make([]Fate, g.Len())
	if g.claims == nil {
		for o := range fates {
			fates[o] = Alive
		}
		return fates
	}
	marker := NewMarker(g, fates)
	for _, r := range g.Roots {
		marker.Mark(r.To, Alive)
	}
	for o, c := range g.claims {
		if c == unknowable {
			marker.Mark(Object(o), Alive)
		}
	}
	for o, c := range g.claims {
		if c == unexplained {
			marker.Mark(Object(o), Suspected)
		}
	}
	return fates
}
