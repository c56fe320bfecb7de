package graph

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/bonnet/bonnet/internal/parallel"
)

// A Graph is a heap's objects with the references between them.
type Graph struct {
	*Objects
	Labels Labels
	// Roots holds the roots that keep their target alive, the most telling first.
	Roots []Root

	// Edges lie in compressed rows, one array for each chunk of objects, so that chunks are built apart.
	chunks [][]Edge
	ends   []uint32 // where each object's row ends in its chunk
	// claims is nil in a traced heap.
	claims []claim
}

const (
	chunkShift = 13
	chunkSize  = 1 << chunkShift
)

// Link scans every object of a heap for references, in parallel. If progress is not nil, it is told how many objects
// are done, from any goroutine.
func Link(language Language, progress func(done int)) (*Graph, error) {
	g := &Graph{Objects: language.Objects()}
	g.ends = make([]uint32, g.Len())
	g.chunks = make([][]Edge, (g.Len()+chunkSize-1)>>chunkShift)
	counter, counted := language.(Counter)
	var counts []uint8
	if counted {
		counts = make([]uint8, g.Len())
	}

	var done, edges atomic.Int64
	err := parallel.Share(len(g.chunks), func(chunks iter.Seq[int]) error {
		scan := language.Scanner(&g.Labels)
		var row Row
		for chunk := range chunks {
			first, end := Object(chunk<<chunkShift), Object(min((chunk+1)<<chunkShift, g.Len()))
			row.edges = row.edges[:0]
			for o := first; o < end; o++ {
				scan(o, &row)
				g.ends[o] = uint32(len(row.edges))
				if counted {
					counts[o] = uint8(min(counter.Count(o), largeCount))
				}
			}
			if edges.Add(int64(len(row.edges))) > maxIndex {
				return ErrTooLarge
			}
			g.chunks[chunk] = slices.Clone(row.edges)
			if n := done.Add(int64(end - first)); progress != nil {
				progress(int(n))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	g.Roots = slices.DeleteFunc(slices.Clone(language.Roots()), func(r Root) bool { return r.To == None })
	if counted {
		g.settle(counts, counter)
	}
	g.Roots = slices.DeleteFunc(g.Roots, func(r Root) bool { return !r.Kind.Holds() })
	slices.SortStableFunc(g.Roots, func(a, b Root) int {
		return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Kind, b.Kind))
	})
	return g, nil
}

// Edges returns the references that leave an object, of every kind. The caller must not change them.
func (g *Graph) Edges(o Object) []Edge {
	var start uint32
	if o%chunkSize != 0 {
		start = g.ends[o-1]
	}
	return g.chunks[o>>chunkShift][start:g.ends[o]]
}

// Holding returns the first edge by which one object holds another.
func (g *Graph) Holding(holder, held Object) (e Edge, holds bool) {
	for _, e := range g.Edges(holder) {
		if e.To == held && e.Kind().Holds() {
			return e, true
		}
	}
	return Edge{}, false
}
