package heap

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Why says what keeps an object, or the objects of a type, alive.
type Why struct {
	Origin
	Type    string          `json:"type"`
	Address *memory.Address `json:"address"` // null if a type was asked about
	Total   Amount          `json:"total"`
	// Paths has, for an object, the shortest path through each of its holders. For a type it has one for each way in
	// which its objects are held.
	Paths []Holding `json:"paths"`
	Rest  Rest      `json:"rest"`
}

// A Holding is a path, and the objects that are held in the same way.
type Holding struct {
	Amount
	Path
	Fate string `json:"fate"` // "alive", "leaked" or "suspected"
}

// ErrNoMatch reports that the heap has no such object or type.
var ErrNoMatch = errors.New("the heap has no object")

// Why explains a subject: an address in or at an object, written with 0x, or a type's name, whole or without its
// module or generic arguments. It returns at most limit paths, or all if that is 0.
func (h *Heap) Why(subject string, limit int) (*Why, error) {
	if !strings.HasPrefix(strings.ToLower(subject), "0x") {
		return h.whyType(subject, limit)
	}
	address, err := strconv.ParseUint(subject, 0, 64)
	if err != nil {
		return nil, fmt.Errorf("%s is not an address", subject)
	}
	o := h.objects.Around(address)
	if o == graph.None {
		return nil, fmt.Errorf("%w at %s", ErrNoMatch, subject)
	}
	return h.whyObject(o, limit)
}

func (h *Heap) holding(g *linked, o graph.Object, amount Amount, path Path) Holding {
	fate := [...]string{graph.Leaked: "leaked", graph.Suspected: "suspected", graph.Alive: "alive"}[g.fates()[o]]
	return Holding{amount, path, fate}
}

func (h *Heap) whyObject(o graph.Object, limit int) (*Why, error) {
	g, err := h.linked()
	if err != nil {
		return nil, err
	}
	r := &Why{Type: g.Type(o).Name, Address: new(memory.Address(g.Address(o))), Total: h.one(o)}
	add := func(path func() Path) {
		if limit <= 0 || len(r.Paths) < limit {
			r.Paths = append(r.Paths, h.holding(g, o, r.Total, path()))
		} else {
			r.Rest.Rows++
		}
	}
	paths := g.paths()
	add(func() Path { return h.pathTo(g, o) })
	best, _ := paths.To(o)
	for _, root := range g.Roots {
		if root.To == o && root != best {
			add(func() Path { return h.path(g, root, []graph.Edge{root.Edge()}) })
		}
	}
	// A holder that is itself reached through the object explains nothing.
	through := make([]bool, g.Len())
	shown, _ := paths.Last(o)
	for _, holder := range paths.Order {
		from, _ := paths.Last(holder)
		through[holder] = holder == o || from != graph.None && through[from]
		if through[holder] || holder == shown {
			continue
		}
		if e, holds := g.Holding(holder, o); holds {
			add(func() Path {
				root, edges := paths.To(holder)
				return h.path(g, root, append(edges, e))
			})
		}
	}
	r.Origin = h.stamp()
	return r, nil
}

func (h *Heap) whyType(name string, limit int) (*Why, error) {
	name, err := h.fullName(name)
	if err != nil {
		return nil, err
	}
	g, err := h.linked()
	if err != nil {
		return nil, err
	}
	r, isWanted := &Why{Type: name}, h.typesNamed(name)
	tree, paths := h.newFoldedTree(), g.paths()
	groupOf := make([]groupID, g.Len())
	for _, o := range paths.Order {
		if from, e := paths.Last(o); from != graph.None {
			groupOf[o] = tree.follow(groupOf[from], h.stepBy(e))
		} else {
			groupOf[o] = tree.follow(0, h.stepFrom(g, paths.Start(o)))
		}
		if isWanted[g.TypeID(o)] {
			// The last is the deepest, so its path shows how long a list is.
			tree.groups[groupOf[o]].example = o
			tree.groups[groupOf[o]].add(h.one(o))
			r.Total.add(h.one(o))
		}
	}
	groups := slices.DeleteFunc(tree.groups, func(g group) bool { return g.Count == 0 })
	slices.SortStableFunc(groups, func(a, b group) int { return largestFirst(a.Amount, b.Amount) })
	groups, r.Rest = limited(groups, limit)
	for _, group := range groups {
		r.Paths = append(r.Paths, h.holding(g, group.example, group.Amount, h.pathTo(g, group.example)))
	}
	r.Origin = h.stamp()
	return r, nil
}
