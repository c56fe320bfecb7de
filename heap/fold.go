package heap

import "github.com/bonnet/bonnet/internal/graph"

// A foldedTree groups the objects of a spanning tree by the steps that lead to them. A step to a type that was met on
// the way returns to that type's group, so a list or a tree of any depth makes a few groups.
type foldedTree struct {
	groups []group // each after its parent; the first stands above all roots
	next   map[move]groupID
	// Neighbours mostly make the same move, so the last of each type spares most look-ups.
	recent []recentMove
}

type groupID uint32

type group struct {
	parent groupID
	step   step
	Amount
	example graph.Object // None until an object has joined
}

// A step is what sets an object apart from its parent's other children.
type step struct {
	typ   graph.TypeID
	label graph.Label
	place graph.RootKind // with the label as the root's name, for a step from a root
}

type move struct {
	from groupID
	step step
}

type recentMove struct {
	move
	to groupID
}

// deepestFold bounds the search for an earlier step, and the depth of a report.
const deepestFold = 256

func (h *Heap) newFoldedTree() *foldedTree {
	return &foldedTree{groups: make([]group, 1), next: map[move]groupID{}, recent: make([]recentMove, len(h.objects.Types))}
}

// follow returns the group that a step leads to.
func (t *foldedTree) follow(from groupID, s step) groupID {
	m, recent := move{from, s}, &t.recent[s.typ]
	if recent.move == m && recent.to != 0 {
		return recent.to
	}
	to, known := t.next[m]
	if !known {
		to = t.place(m)
		t.next[m] = to
	}
	*recent = recentMove{m, to}
	return to
}

func (t *foldedTree) place(m move) groupID {
	depth := 0
	for above := m.from; above != 0; above = t.groups[above].parent {
		if t.groups[above].step.typ == m.step.typ {
			return above
		}
		depth++
	}
	if depth == deepestFold {
		return t.follow(t.groups[m.from].parent, m.step)
	}
	t.groups = append(t.groups, group{parent: m.from, step: m.step, example: graph.None})
	return groupID(len(t.groups) - 1)
}
