package graph

// A claim says what an object's reference count leaves to explain.
type claim uint8

const (
	explained   claim = iota // by strong references alone
	unexplained              // something else holds it too
	unknowable               // it has no count, or more strong references than its count allows
)

// largeCount stands for any count from itself up. Those are few, and are asked for again.
const largeCount = 255

// settle subtracts the strong references from each count. A conservative reference to an object whose count is used
// up cannot own it, and becomes stale: so a leak is not hidden by an old pointer, or by its address in an integer.
func (g *Graph) settle(counts []uint8, counter Counter) {
	g.claims = make([]claim, g.Len())
	excess := map[Object]uint32{} // what is added to a count as it runs out
	for o, count := range counts {
		switch count {
		case Uncounted:
			g.claims[o] = unknowable
		case largeCount:
			g.claims[o], excess[Object(o)] = unexplained, counter.Count(Object(o))-largeCount
		}
	}
	subtract := func(o Object) {
		if counts[o] == 0 {
			g.claims[o] = unknowable
		} else if counts[o]--; counts[o] == 0 && g.claims[o] == unexplained {
			more := min(excess[o], largeCount)
			counts[o], excess[o] = uint8(more), excess[o]-more
			if more == 0 {
				g.claims[o] = explained
			}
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
