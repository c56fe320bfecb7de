package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A model is a small heap that naive algorithms can judge. The methods that Link never calls are left nil.
type model struct {
	Language
	objects *Objects
	edges   [][]Edge
	roots   []Root
	counts  []uint32
}

func (m *model) Objects() *Objects     { return m.objects }
func (m *model) Roots() []Root         { return m.roots }
func (m *model) Count(o Object) uint32 { return m.counts[o] }

func (m *model) Scanner(*Labels) func(Object, *Row) {
	return func(o Object, row *Row) {
		for _, e := range m.edges[o] {
			row.Add(e.To, e.Label(), e.Kind())
		}
	}
}

func newModel(t testing.TB, n int) *model {
	var batch Batch
	for i := range n {
		batch.Add(uint64(i+1)*64, uint64(16+i%5*8), 0)
	}
	objects, err := NewObjects([]Type{{Name: "T"}}, &batch)
	if err != nil {
		t.Fatal(err)
	}
	return &model{objects: objects, edges: make([][]Edge, n), counts: make([]uint32, n)}
}

func (m *model) own(from, to Object) {
	m.edges[from] = append(m.edges[from], Edge{To: to})
	m.counts[to]++
}

func (m *model) link(t testing.TB) *Graph {
	g, err := Link(m, nil)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestLargeCounts(t *testing.T) {
	for _, references := range []int{254, 255, 256, 510, 511, 2000} {
		for surplus, want := range map[int]Fate{-1: Alive, 0: Leaked, 1: Suspected} {
			m := newModel(t, 1)
			for range references {
				m.own(0, 0)
			}
			m.counts[0] = uint32(references + surplus)
			if got := m.link(t).Fates()[0]; got != want {
				t.Errorf("a count of %d with %d references has fate %d, want %d", m.counts[0], references, got, want)
			}
		}
	}
}

// eachRandomHeap also passes the truth, in which every owning reference is strong. The graph sees some of those as
// conservative, among others that own nothing.
func eachRandomHeap(t *testing.T, check func(g *Graph, truth *model)) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := 1 + random.IntN(24)
		seen, truth := newModel(t, n), newModel(t, n)
		pick := func() Object { return Object(random.IntN(n)) }
		owning := []Kind{Strong, Strong, Strong, Conservative}
		for range random.IntN(2 * n) {
			from, to := pick(), pick()
			truth.own(from, to)
			seen.edges[from] = append(seen.edges[from], Edge{to, uint32(owning[random.IntN(4)])})
		}
		for range random.IntN(n) {
			from := pick()
			seen.edges[from] = append(seen.edges[from], Edge{pick(), uint32(Conservative) + random.Uint32N(2)})
		}
		for range random.IntN(3) {
			root := Root{To: pick(), Kind: owning[random.IntN(4)]}
			truth.counts[root.To]++
			truth.roots = append(truth.roots, root)
			seen.roots = append(seen.roots, root, Root{To: pick(), Kind: Conservative})
		}
		for o, count := range truth.counts {
			truth.counts[o] = max(count, 1) // retained from where nothing can be seen
		}
		seen.counts = truth.counts
		if check(seen.link(t), truth); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

// distances relaxes edges until nothing changes, never entering without. An object that is not reached has 0.
func distances(n int, edges func(Object) []Edge, starts []Root, without Object) []int {
	distance := make([]int, n)
	for _, r := range starts {
		if r.To != without {
			distance[r.To] = 1
		}
	}
	for changed := true; changed; {
		changed = false
		for o := range Object(n) {
			for _, e := range edges(o) {
				if e.Kind().Holds() && e.To != without && distance[o] > 0 && (distance[e.To] == 0 || distance[o]+1 < distance[e.To]) {
					distance[e.To], changed = distance[o]+1, true
				}
			}
		}
	}
	return distance
}

func TestFatesNeverCondemnWhatIsOwned(t *testing.T) {
	verdicts := map[Fate]int{}
	eachRandomHeap(t, func(g *Graph, truth *model) {
		owned := func(o Object) []Edge { return truth.edges[o] }
		var outside []Root
		for o := range Object(g.Len()) {
			if !slices.ContainsFunc(slices.Concat(truth.edges...), func(e Edge) bool { return e.To == o }) {
				outside = append(outside, Root{To: o})
			}
		}
		rooted, retained := distances(g.Len(), owned, truth.roots, None), distances(g.Len(), owned, outside, None)
		for o, fate := range g.Fates() {
			verdicts[fate]++
			if rooted[o] > 0 && fate != Alive || retained[o] > 0 && fate == Leaked {
				t.Errorf("object %d is owned, but has fate %d", o, fate)
			}
		}
	})
	if len(verdicts) != 3 {
		t.Errorf("the heaps gave only the fates %v", verdicts)
	}
}

func TestStalePointersHideNoCycle(t *testing.T) {
	m := newModel(t, 5)
	m.own(1, 2)
	m.own(2, 1)
	m.own(2, 3)
	m.counts[0], m.counts[4] = 1, 1
	m.edges[0] = []Edge{{1, uint32(Conservative)}, {2, uint32(Weak)}, {4, uint32(Weak)}}
	m.roots = []Root{{To: 0, Kind: Conservative}, {To: 3, Kind: Conservative}}
	if got, want := m.link(t).Fates(), []Fate{Alive, Leaked, Leaked, Leaked, Suspected}; !slices.Equal(got, want) {
		t.Errorf("fates are %v, want %v", got, want)
	}
	m.counts[1] = Uncounted
	if got := m.link(t).Fates(); slices.Contains(got, Leaked) {
		t.Errorf("an immortal cycle has fates %v", got)
	}
}

func TestDominatorsAgainstRemoval(t *testing.T) {
	eachRandomHeap(t, func(g *Graph, _ *model) {
		entries := g.Entries()
		d := g.Dominate(entries)
		for removed := range Object(g.Len()) {
			var freed uint64
			for o, distance := range distances(g.Len(), g.Edges, entries, removed) {
				above := Object(o)
				for above != None && above != removed {
					above = d.Parent[above]
				}
				if (above == removed) != (distance == 0) {
					t.Errorf("the tree is wrong about whether %d dominates %d", removed, o)
				}
				if distance == 0 {
					freed += g.Size(Object(o))
				}
			}
			if d.Retained[removed] != freed {
				t.Errorf("%d retains %d bytes, want %d", removed, d.Retained[removed], freed)
			}
		}
	})
}

func TestEntriesAreAllNeededAndPathsShortest(t *testing.T) {
	eachRandomHeap(t, func(g *Graph, _ *model) {
		entries := g.Entries()
		for i := len(g.Roots); i < len(entries); i++ {
			if distances(g.Len(), g.Edges, slices.Delete(slices.Clone(entries), i, i+1), None)[entries[i].To] > 0 {
				t.Errorf("entry %d is reached from another", i)
			}
		}
		paths := g.ShortestPaths(entries)
		for o, want := range distances(g.Len(), g.Edges, g.Roots, None) {
			root, edges := paths.To(Object(o))
			if want > 0 && len(edges) != want || (want == 0) != (root.Place == Unseen) || root.To != edges[0].To {
				t.Errorf("the path to %d is %v from %v, want %d edges", o, edges, root, want)
			}
			checkWalk(t, g, root.To, edges[1:], Object(o))
		}
	})
}

func checkWalk(t *testing.T, g *Graph, from Object, edges []Edge, to Object) {
	for _, e := range edges {
		if !e.Kind().Holds() || !slices.Contains(g.Edges(from), e) {
			t.Errorf("%d does not hold %d", from, e.To)
		}
		from = e.To
	}
	if from != to {
		t.Errorf("a walk ends at %d, want %d", from, to)
	}
}

func TestKnotsAgainstMutualReach(t *testing.T) {
	eachRandomHeap(t, func(g *Graph, _ *model) {
		fates := g.Fates()
		reach := make([][]int, g.Len()) // by one edge or more
		for o := range reach {
			var next []Root
			for _, e := range g.Edges(Object(o)) {
				if e.Kind().Holds() {
					next = append(next, Root{To: e.To})
				}
			}
			reach[o] = distances(g.Len(), g.Edges, next, None)
		}
		knotOf := make([][]Object, g.Len())
		for knot := range g.FindCycles(fates).All() {
			for _, o := range knot.Members {
				knotOf[o] = knot.Members
				cycle := knot.ShortestCycle(o)
				if checkWalk(t, g, o, cycle, o); len(cycle) != reach[o][o] {
					t.Errorf("the cycle through %d has %d edges, want %d", o, len(cycle), reach[o][o])
				}
			}
			if knot.UndoneBy(func(Object, Edge) bool { return false }) || !knot.UndoneBy(func(from Object, e Edge) bool { return e.To <= from }) {
				t.Errorf("%v is undone by no cut, or survives without its backward edges", knot.Members)
			}
		}
		for a := range reach {
			for b := range reach {
				if want := fates[a] != Alive && reach[a][b] > 0 && reach[b][a] > 0; slices.Contains(knotOf[a], Object(b)) != want {
					t.Errorf("%d and %d share a knot: want %v", a, b, want)
				}
			}
		}
	})
}

// The list's items are also in an array, which makes simpler dominator algorithms quadratic.
func TestLongRing(t *testing.T) {
	const length = 300_000
	m := newModel(t, 2*length+1)
	m.own(0, 1)
	for i := Object(1); i <= length; i++ {
		m.own(i, (i+1)%(length+1))
		m.own(i, length+i)
		m.own(0, length+i)
	}
	g := m.link(t)
	if d := g.Dominate(g.Entries()); d.Parent[length] != length-1 || d.Parent[2*length] != 0 {
		t.Errorf("the last node is under %d, and its item under %d", d.Parent[length], d.Parent[2*length])
	}
	knots := slices.Collect(g.FindCycles(g.Fates()).All())
	if len(knots) != 1 || len(knots[0].ShortestCycle(0)) != length+1 {
		t.Errorf("found %d knots, want one ring", len(knots))
	}
}

func TestFindAgainstSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var batches [3]Batch
	var starts, sizes []uint64
	for address := uint64(4096); len(starts) < 2000; {
		size := uint64(8) << random.IntN([]int{3, 3, 14, 32}[random.IntN(4)])
		batches[random.IntN(3)].Add(address, size, 0)
		starts, sizes = append(starts, address), append(sizes, size)
		address += size + uint64(random.IntN(2))<<random.IntN(20)
	}
	s, err := NewObjects([]Type{{}}, &batches[0], &batches[1], &batches[2])
	if err != nil {
		t.Fatal(err)
	}
	for i, start := range starts {
		for _, address := range []uint64{start - 1, start, start + 1, start + sizes[i] - 1, start + sizes[i], 0, 1 << 63} {
			at, around := None, None
			for j := max(i-1, 0); j < min(i+2, len(starts)); j++ {
				if address == starts[j] {
					at = Object(j)
				}
				if address-starts[j] < sizes[j] {
					around = Object(j)
				}
			}
			if s.At(address) != at || s.Around(address) != around {
				t.Fatalf("%#x is at %d and in %d, want %d and %d", address, s.At(address), s.Around(address), at, around)
			}
		}
	}
}
