package demangle

import "unsafe"

// slab hands out runs of T from a block that is reused after a reset. A full block is
// left to the trees that point into it, and replaced by a larger one.
type slab[T any] struct {
	block []T
	used  int
}

const (
	firstBlock   = 32
	largestBlock = 4096
)

// take returns n elements, which hold whatever they held before the last reset.
func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.block) {
		s.grow(n)
	}
	s.used += n
	return s.block[s.used-n : s.used : s.used]
}

//go:noinline
func (s *slab[T]) grow(n int) {
	s.block = make([]T, max(n, firstBlock, min(2*len(s.block), largestBlock)))
	s.used = 0
}

// arena holds the nodes, child lists and text of the trees parsed since the last reset.
type arena struct {
	nodes slab[Node]
	links slab[*Node]
	chars slab[byte]
}

func (a *arena) reset() {
	a.nodes.used, a.links.used, a.chars.used = 0, 0, 0
}

// leaf returns a node with no text, index or children.
func (a *arena) leaf(kind Kind) *Node {
	n := &a.nodes.take(1)[0]
	*n = Node{Kind: kind}
	return n
}

// text returns a leaf that holds s.
func (a *arena) text(kind Kind, s string) *Node {
	n := a.leaf(kind)
	n.Text = s
	return n
}

// index returns a leaf that holds i.
func (a *arena) index(kind Kind, i uint64) *Node {
	n := a.leaf(kind)
	n.Index, n.hasIndex = i, true
	return n
}

// node returns a node with the given children, or nil if one of them is nil, so that a
// failure travels up through the expression that builds a tree.
func (a *arena) node(kind Kind, children ...*Node) *Node {
	links := a.links.take(len(children))
	for i, c := range children {
		if c == nil {
			return nil
		}
		links[i] = c
	}
	n := a.leaf(kind)
	n.Children = links
	return n
}

// typ wraps n in a Type node. It returns nil for nil.
func (a *arena) typ(n *Node) *Node { return a.node(Type, n) }

// add appends a child to a node that is still being built, and returns that node, or nil
// if either is nil.
func (a *arena) add(parent, child *Node) *Node {
	if parent == nil || child == nil {
		return nil
	}
	if have := parent.Children; len(have) == cap(have) {
		parent.Children = a.links.take(2*len(have) + 2)[:len(have)]
		copy(parent.Children, have)
	}
	parent.Children = append(parent.Children, child)
	return parent
}

// intern copies b into the arena. The string is valid until the next reset.
func (a *arena) intern(b []byte) string {
	kept := a.chars.take(len(b))
	copy(kept, b)
	return unsafe.String(unsafe.SliceData(kept), len(kept))
}
