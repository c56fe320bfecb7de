package heap

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Leaks lists the objects that the program can no longer reach, and the waste among those that it can.
type Leaks struct {
	Origin
	Searched  int    `json:"searched"`  // objects, and the foreign blocks that may hold them
	Total     Amount `json:"total"`     // leaked or suspected
	Suspected Amount `json:"suspected"` // the part of the total that reference counts do not prove

	Types        []LeakedType `json:"types"`
	Rest         Rest         `json:"rest"`
	Cycles       []Cycle      `json:"cycles"`
	RestCycles   Rest         `json:"rest_cycles"`
	Orphans      []Orphans    `json:"orphans"`
	RestOrphans  Rest         `json:"rest_orphans"`
	Findings     []Finding    `json:"findings"`
	RestFindings Rest         `json:"rest_findings"`
}

// Found reports whether anything leaked or is wasted.
func (r *Leaks) Found() bool { return r.Total.Count > 0 || len(r.Findings) > 0 }

// A LeakedType is the leaked objects of one type.
type LeakedType struct {
	TypeRow
	Suspected int `json:"suspected"` // how many of them are only suspected
}

// Orphans are objects of one type that are retained, though nothing in memory points to them. The bytes include what
// they keep alive.
type Orphans struct {
	TypeRow
	Suspected bool           `json:"suspected"` // always, as the kernel may hold their addresses
	Example   memory.Address `json:"example"`
	Keeps     []TypeRow      `json:"keeps"`
}

// A Finding is memory that is reachable, but wasted. Its bytes are what the cure would free.
type Finding struct {
	Kind    string `json:"kind"`
	Summary string `json:"summary"`
	Amount
	Advice string `json:"advice"`
	Holder *Path  `json:"holder"` // to one example
}

// A cause is a shape of cycle or a type of orphan, with all that leaked through it.
type cause struct {
	count   int
	members tally
	keeps   tally

	orphan graph.Object // an example

	knot     graph.Knot // the largest
	links    []link
	smallest int
}

// blame holds, for each object, one more than the index of its cause, or one of these marks.
type blame uint32

const (
	blameless blame = 1<<31 - 1 // the object is alive
	culprit   blame = 1 << 31   // set beside the index if the object is part of the cause
)

// Leaks finds the leaks. Each list has at most limit rows, or all if that is 0.
func (h *Heap) Leaks(limit int) (*Leaks, error) {
	g, err := h.linked()
	if err != nil {
		return nil, err
	}
	h.progress("finding leaks", 0, 1)
	r := &Leaks{Searched: g.Len()}
	if slices.ContainsFunc(g.fates(), func(f graph.Fate) bool { return f != graph.Alive }) {
		h.explainGarbage(g, r)
	}
	r.Findings = h.findings(g)
	r.Origin = h.stamp()
	return r.Limited(limit), nil
}

// Limited returns a copy of a whole report in which each list has at most limit rows, or all if that is 0.
func (r *Leaks) Limited(limit int) *Leaks {
	cut := *r
	cut.Types, cut.Rest = limited(r.Types, limit)
	cut.Cycles, cut.RestCycles = limited(r.Cycles, limit)
	cut.Orphans, cut.RestOrphans = limited(r.Orphans, limit)
	cut.Findings, cut.RestFindings = limited(r.Findings, limit)
	return &cut
}

// blameGarbage finds the causes, and gives each object that is not alive to one of them.
func (h *Heap) blameGarbage(g *linked) ([]*cause, []blame) {
	blames := make([]blame, g.Len())
	for o, fate := range g.fates() {
		if fate == graph.Alive {
			blames[o] = blameless
		}
	}
	causes := h.blameOrphans(g, blames, h.blameCycles(g, blames))
	marker := graph.NewMarker(g.Graph, blames)
	for o, b := range blames {
		if b&culprit != 0 {
			marker.Spread(graph.Object(o), b&^culprit)
		}
	}
	return causes, blames
}

// explainGarbage fills in all of a report but its findings.
func (h *Heap) explainGarbage(g *linked, r *Leaks) {
	causes, blames := h.blameGarbage(g)
	fates := g.fates()
	all, suspected := tally{}, make([]int, len(g.Types))
	for i, b := range blames {
		o := graph.Object(i)
		if b == blameless {
			continue
		}
		if c := causes[b&^culprit-1]; b&culprit == 0 {
			h.count(c.keeps, o)
		} else {
			h.count(c.members, o)
		}
		if fates[o] == graph.Suspected {
			suspected[h.typeOf(o)]++
			r.Suspected.add(h.one(o))
		}
	}
	for _, c := range causes {
		all.merge(c.members)
		all.merge(c.keeps)
		if c.links != nil {
			r.Cycles = append(r.Cycles, h.cycle(g, c))
		} else {
			r.Orphans = append(r.Orphans, h.orphans(c))
		}
	}
	for id, amount := range all {
		r.Types = append(r.Types, LeakedType{h.typeRow(id, *amount), suspected[id]})
		r.Total.add(*amount)
	}
	slices.SortFunc(r.Types, func(a, b LeakedType) int { return compareTypeRows(a.TypeRow, b.TypeRow) })
	slices.SortStableFunc(r.Cycles, func(a, b Cycle) int { return largestFirst(a.Amount, b.Amount) })
	slices.SortFunc(r.Orphans, func(a, b Orphans) int { return compareTypeRows(a.TypeRow, b.TypeRow) })
}

// blameOrphans adds a cause for each type of garbage that no other garbage holds.
func (h *Heap) blameOrphans(g *linked, blames []blame, causes []*cause) []*cause {
	held := make([]bool, g.Len())
	for o, b := range blames {
		if b != blameless {
			for _, e := range g.Edges(graph.Object(o)) {
				held[e.To] = held[e.To] || e.Kind().Holds()
			}
		}
	}
	byType := make([]blame, len(g.Types))
	for o := range graph.Object(g.Len()) {
		if blames[o] != 0 || held[o] {
			continue
		}
		b := &byType[h.typeOf(o)]
		if *b == 0 {
			causes = append(causes, &cause{members: tally{}, keeps: tally{}, orphan: o})
			*b = blame(len(causes))
		}
		blames[o] = *b | culprit
	}
	return causes
}

func (h *Heap) orphans(c *cause) Orphans {
	own, _ := h.rows(c.members)
	keeps, kept := h.rows(c.keeps)
	own[0].Bytes += kept.Bytes
	return Orphans{own[0], true, memory.Address(h.objects.Address(c.orphan)), keeps}
}

func (h *Heap) findings(g *linked) (findings []Finding) {
	for _, f := range g.waste() {
		finding := Finding{Kind: f.Kind, Summary: f.Summary, Amount: Amount{f.Count, int64(f.Bytes)}, Advice: f.Advice}
		if f.Example != graph.None {
			finding.Holder = new(h.pathTo(g, f.Example))
		}
		findings = append(findings, finding)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(largestFirst(a.Amount, b.Amount), cmp.Compare(a.Summary, b.Summary))
	})
	return findings
}
