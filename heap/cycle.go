package heap

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// A Cycle is the leaked cycles of one shape: the same fields between the same types, whatever their order or number.
// The count is of cycles, and the bytes include what they keep alive.
type Cycle struct {
	Amount
	Suspected bool `json:"suspected"` // reference counts do not prove it
	// Smallest and Largest give the number of objects in one cycle.
	Smallest int `json:"smallest"`
	Largest  int `json:"largest"`

	// Steps lead from Example, which is of Type, back to it.
	Type    string         `json:"type"`
	Example memory.Address `json:"example"`
	Steps   []Step         `json:"steps"`
	// OtherLinks are the references among the objects that the steps do not take.
	// Where a waiting task is among them, they are only those of the program's own types.
	OtherLinks []Link `json:"other_links"`

	Members []TypeRow `json:"members"`
	Keeps   []TypeRow `json:"keeps"`
	Advice  string    `json:"advice"`
}

// A Link is a kind of reference from one type to another.
type Link struct {
	From  string `json:"from"`
	Field string `json:"field"`
	To    string `json:"to"`
}

type link struct {
	from, to graph.TypeID
	label    graph.Label
}

func (h *Heap) linkBy(from graph.Object, e graph.Edge) link {
	return link{h.typeOf(from), h.typeOf(e.To), e.Label().General()}
}

// blameCycles returns a cause for each shape of cycle.
func (h *Heap) blameCycles(g *linked, blames []blame) (causes []*cause) {
	byShape := map[string]blame{}
	var links []link
	var shape []byte
	for knot := range g.FindCycles(g.fates()).All() {
		links = h.linksOf(g, knot, links[:0])
		shape = append(shape[:0], byte(g.fates()[knot.Members[0]]))
		for _, l := range links {
			for _, part := range [...]uint32{uint32(l.from), uint32(l.to), uint32(l.label)} {
				shape = binary.LittleEndian.AppendUint32(shape, part)
			}
		}
		b := byShape[string(shape)]
		if b == 0 {
			causes = append(causes, &cause{members: tally{}, keeps: tally{}, links: slices.Clone(links), smallest: len(knot.Members)})
			b = blame(len(causes))
			byShape[string(shape)] = b
		}
		c := causes[b-1]
		c.count++
		c.smallest = min(c.smallest, len(knot.Members))
		if len(knot.Members) > len(c.knot.Members) {
			c.knot = knot
		}
		for _, o := range knot.Members {
			blames[o] = b | culprit
		}
	}
	return causes
}

// linksOf appends the distinct links of a knot to an empty list, in order.
func (h *Heap) linksOf(g *linked, knot graph.Knot, links []link) []link {
	for _, o := range knot.Members {
		for _, e := range g.Edges(o) {
			if !knot.Binds(e) {
				continue
			}
			l := h.linkBy(o, e)
			if i, found := slices.BinarySearchFunc(links, l, compareLinks); !found {
				links = slices.Insert(links, i, l)
			}
		}
	}
	return links
}

func compareLinks(a, b link) int {
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(a.label, b.label))
}

func (h *Heap) cycle(g *linked, c *cause) Cycle {
	// Starting at one of the program's own types, and by name, makes a shape read the same in every run.
	start := slices.MinFunc(c.knot.Members, func(a, b graph.Object) int {
		return cmp.Or(cmp.Compare(g.Type(a).Traits, g.Type(b).Traits),
			cmp.Compare(g.Type(a).Name, g.Type(b).Name), cmp.Compare(a, b))
	})
	edges := c.knot.ShortestCycle(start)
	r := Cycle{
		Suspected: g.fates()[start] == graph.Suspected, Smallest: c.smallest, Largest: len(c.knot.Members),
		Type: g.Type(start).Name, Example: memory.Address(g.Address(start)), Steps: h.steps(g, edges), OtherLinks: []Link{},
	}
	var own, kept Amount
	r.Members, own = h.rows(c.members)
	r.Keeps, kept = h.rows(c.keeps)
	r.Amount = Amount{c.count, own.Bytes + kept.Bytes}

	var taken []link
	from := start
	for _, e := range edges {
		if l := h.linkBy(from, e); !slices.Contains(taken, l) {
			taken = append(taken, l)
		}
		from = e.To
	}
	// How the runtime ties a task to what it waits for is nothing that a program can change.
	hasTask := slices.ContainsFunc(c.links, func(l link) bool { return g.Types[l.from].Traits&graph.Frames != 0 })
	for _, l := range c.links {
		if !slices.Contains(taken, l) && (!hasTask || g.Types[l.from].Traits == 0) {
			r.OtherLinks = append(r.OtherLinks, Link{g.Types[l.from].Name, g.Labels.Name(l.label), g.Types[l.to].Name})
		}
	}
	if r.Advice = stuckTaskAdvice; !hasTask {
		r.Advice = h.advice(g, c.knot, taken)
	}
	return r
}

const stuckTaskAdvice = "A task waits, and nothing alive can wake it. Resume its continuation, finish its stream, or cancel it."

// mostCuts bounds the links that are tried, as each try reads the whole knot.
const mostCuts = 12

// advice names the links of one cycle whose removal was found to free the whole knot.
func (h *Heap) advice(g *linked, knot graph.Knot, links []link) string {
	var weak, captured, cleared []string
	for _, l := range links[:min(len(links), mostCuts)] {
		if !knot.UndoneBy(func(from graph.Object, e graph.Edge) bool { return h.linkBy(from, e) == l }) {
			continue
		}
		from, to := g.Types[l.from], g.Types[l.to]
		canBeWeak := to.Traits&(graph.Storage|graph.Closure) == 0
		switch field := from.Name + "." + g.Labels.Name(l.label); {
		case (from.Traits&graph.Closure != 0 || g.Labels.IsClosure(l.label)) && canBeWeak:
			captured = append(captured, to.Name)
		case from.Traits&(graph.Storage|graph.Closure) != 0 || !l.label.Named():
		case canBeWeak:
			weak = append(weak, field)
		default:
			cleared = append(cleared, field)
		}
	}
	switch {
	case len(captured) > 0:
		return "Capturing " + strings.Join(captured, " or ") + " weakly, in the closure or box, would break it."
	case len(weak) > 0:
		return "Making " + strings.Join(weak, " or ") + " weak would break it."
	case len(cleared) > 0:
		return "Clearing " + strings.Join(cleared, " or ") + " before the last use ends would break it."
	}
	return "No one field was found that would break it."
}
