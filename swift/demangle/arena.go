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

// next is take for one element.
func (s *slab[T]) next() *T {
	if s.used == len(s.block) {
		s.grow(1)
	}
	s.used++
	return &s.block[s.used-1]
}

func (s *slab[T]) grow(n int) {
	s.block = make([]T, max(n, firstBlock, min(2*len(s.block), largestBlock)))
	s.used = 0
}

// A cell has room for a node and for the one or two children that most nodes have.
type cell struct {
	node     Node
	children [2]*Node
}

// fill overwrites whatever node the cell held.
func (c *cell) fill(kind Kind, children []*Node) *Node {
	n := &c.node
	n.Kind, n.hasIndex, n.Text, n.Index, n.Children = kind, false, "", 0, children
	return n
}

// arena holds the nodes, child lists and text of the trees parsed since the last reset.
type arena struct {
	cells slab[cell]
	links slab[*Node]
	chars slab[byte]
}

func (a *arena) reset() {
	a.cells.used, a.links.used, a.chars.used = 0, 0, 0
}

// leaf returns a node with no text, index or children.
func (a *arena) leaf(kind Kind) *Node {
	c := a.cells.next()
	return c.fill(kind, c.children[:0])
}

// text returns a leaf that holds s.
func (a *arena) text(kind Kind, s string) *Node {
	n := a.cells.next().fill(kind, nil)
	n.Text = s
	return n
}

// index returns a leaf that holds i.
func (a *arena) index(kind Kind, i uint64) *Node {
	n := a.cells.next().fill(kind, nil)
	n.Index, n.hasIndex = i, true
	return n
}

// node returns a node with the given children, or nil if one of them is nil, so that a
// failure travels up through the expression that builds a tree.
func (a *arena) node(kind Kind, children ...*Node) *Node {
	c := a.cells.next()
	var links []*Node
	if count := len(children); count == 1 || count == 2 {
		first, last := children[0], children[count-1]
		if first == nil || last == nil {
			return nil
		}
		c.children[0], c.children[1] = first, last
		links = c.children[:count:count]
	} else {
		links = a.links.take(count)
		for i, child := range children {
			if child == nil {
				return nil
			}
			links[i] = child
		}
	}
	return c.fill(kind, links)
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
