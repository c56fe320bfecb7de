package heap

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Top is the dominator tree, with like objects under like owners as one node.
type Top struct {
	Origin
	Total Amount `json:"total"`
	Branches
}

// Branches are the nodes under one node, the largest first.
type Branches struct {
	Children []*Node `json:"children"`
	Rest     Rest    `json:"rest"` // what the nodes that were left out retain
}

// A Node is objects of one type that are kept alive by the node above, or by each other, and by nothing else.
type Node struct {
	TypeRow
	// Retained adds all that would be freed with these objects.
	Retained Amount `json:"retained"`
	// Example is the object that retains most.
	Example memory.Address `json:"example"`
	// Field is where the node above keeps them, if it does so directly.
	Field string `json:"field,omitempty"`
	// Root is set at the top of the tree, unless the objects are there as several others share them.
	Root *Root `json:"root,omitempty"`
	Branches
}

// sharedPlace marks the step to an object that has neither a root nor one owner.
const sharedPlace = graph.Unseen + 1

// Top returns the limit nodes that retain most, or all if that is 0.
func (h *Heap) Top(limit int) (*Top, error) {
	owners, err := h.Owners()
	if err != nil {
		return nil, err
	}
	return owners.Top(0, limit)
}

// Owners is the whole folded dominator tree, of which each [Top] shows a part.
type Owners struct {
	heap     *Heap
	graph    *linked
	groups   []group
	retained []Amount
	ranked   []groupID
}

// Owners finds what retains what.
func (h *Heap) Owners() (*Owners, error) {
	g, err := h.linked()
	if err != nil {
		return nil, err
	}
	groups := h.groupByOwner(g)
	retained := make([]Amount, len(groups))
	for id := len(groups) - 1; id > 0; id-- {
		retained[id].add(groups[id].Amount)
		retained[groups[id].parent].add(retained[id])
	}
	// A parent retains no less than its child and was made first, so it sorts before it.
	ranked := make([]groupID, len(groups)-1)
	for i := range ranked {
		ranked[i] = groupID(i + 1)
	}
	slices.SortFunc(ranked, func(a, b groupID) int { return cmp.Or(largestFirst(retained[a], retained[b]), cmp.Compare(a, b)) })
	return &Owners{h, g, groups, retained, ranked}, nil
}

// Top returns the limit nodes that retain most, or all if that is 0. Unless under is 0, they are those
// below the node that has it as its example, and the report also has the way down to that node.
func (o *Owners) Top(under memory.Address, limit int) (*Top, error) {
	focus, err := o.find(under)
	if err != nil {
		return nil, err
	}
	leads, below := make([]bool, len(o.groups)), make([]bool, len(o.groups))
	for id := focus; id != 0; id = o.groups[id].parent {
		leads[id] = true
	}
	r := &Top{Total: o.retained[0], Branches: Branches{Children: []*Node{}}}
	shown := make([]*Branches, len(o.groups))
	shown[0] = &r.Branches
	rank := 0
	for _, id := range o.ranked {
		above := o.groups[id].parent
		if below[id] = above == focus || below[above]; below[id] {
			rank++
		}
		switch parent := shown[above]; {
		case leads[id], below[id] && (limit <= 0 || rank <= limit):
			node := o.heap.node(o.graph, o.groups[id], o.retained[id])
			parent.Children, shown[id] = append(parent.Children, node), &node.Branches
		case parent != nil:
			parent.Rest.Rows++
			parent.Rest.add(o.retained[id])
		}
	}
	r.Origin = o.heap.stamp()
	return r, nil
}

// find returns the group whose example is at an address, or for 0 the one above all roots.
func (o *Owners) find(example memory.Address) (groupID, error) {
	if example == 0 {
		return 0, nil
	}
	for _, id := range o.ranked {
		if memory.Address(o.graph.Address(o.groups[id].example)) == example {
			return id, nil
		}
	}
	return 0, fmt.Errorf("%w at %v that is the largest of a row", ErrNoMatch, example)
}

// groupByOwner folds the dominator tree by field and type.
func (h *Heap) groupByOwner(g *linked) []group {
	d, tree := g.dominators(), h.newFoldedTree()
	groupOf := make([]groupID, g.Len())
	for _, root := range g.entries() {
		if groupOf[root.To] == 0 {
			groupOf[root.To] = tree.follow(0, h.stepFrom(g, root))
		}
	}
	for _, o := range d.Order {
		// Unless a root or its owner points straight at an object, no field names it.
		if owner := d.Parent[o]; groupOf[o] == 0 && owner == graph.None {
			groupOf[o] = tree.follow(0, step{typ: h.typeOf(o), place: sharedPlace})
		} else if groupOf[o] == 0 {
			groupOf[o] = tree.follow(groupOf[owner], step{typ: h.typeOf(o)})
		}
		for _, e := range g.Edges(o) {
			if e.Kind().Holds() && d.Parent[e.To] == o && groupOf[e.To] == 0 {
				s := step{typ: h.typeOf(e.To)}
				if e.Label().Named() {
					s.label = e.Label()
				}
				groupOf[e.To] = tree.follow(groupOf[o], s)
			}
		}
		group := &tree.groups[groupOf[o]]
		group.add(h.one(o))
		if group.example == graph.None || d.Retained[o] > d.Retained[group.example] {
			group.example = o
		}
	}
	return tree.groups
}

func (h *Heap) node(g *linked, group group, retained Amount) *Node {
	node := &Node{
		TypeRow: h.typeRow(group.step.typ, group.Amount), Retained: retained,
		Example: memory.Address(g.Address(group.example)), Branches: Branches{Children: []*Node{}},
	}
	if group.parent == 0 && group.step.place != sharedPlace {
		node.Root = &Root{group.step.place.String(), g.Labels.Name(group.step.label)}
	} else {
		node.Field = g.Labels.Name(group.step.label)
	}
	return node
}
