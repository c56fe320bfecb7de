package demangle

// Node is one node of a parse tree. Trees have the shape that "swift-demangle -expand"
// shows.
//
// A substitution refers to an earlier part of a name, so a node may have several
// parents, and may be shared with other trees. Treat a parsed tree as read-only: to
// change one, build new nodes around the parts that stay. Nodes built as struct
// literals print like any other.
type Node struct {
	Kind Kind

	// hasIndex tells an Index of zero from none, which only the tree dump needs.
	hasIndex bool

	Text     string // the name or spelling, in leaves such as Identifier and Module
	Index    uint64 // the number, in leaves such as Index and Number
	Children []*Node
}

// Child returns the i'th child, or nil if n is nil or has no such child.
func (n *Node) Child(i int) *Node {
	if n == nil || uint(i) >= uint(len(n.Children)) {
		return nil
	}
	return n.Children[i]
}

// Find returns the first direct child of the given kind, or nil if n is nil or has none.
func (n *Node) Find(kind Kind) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		if c.is(kind) {
			return c
		}
	}
	return nil
}

// String prints the tree with the default [Options]. A tree that cannot be printed
// gives the reason in angle brackets.
func (n *Node) String() string {
	text, err := Options{}.Append(nil, n)
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return string(text)
}

// kind returns the node's kind, or zero for nil.
func (n *Node) kind() Kind {
	if n == nil {
		return 0
	}
	return n.Kind
}

func (n *Node) is(kind Kind) bool { return n != nil && n.Kind == kind }
