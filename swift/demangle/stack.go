package demangle

import "slices"

func (p *parser) push(n *Node) { p.stack = append(p.stack, n) }

func (p *parser) top() *Node { return p.stack[len(p.stack)-1] }

// operands returns the stack, oldest node first.
func (p *parser) operands() []*Node { return p.stack[1:] }

// pop removes and returns the top node if it has the given kind.
func (p *parser) pop(kind Kind) *Node {
	n := p.top()
	if n.Kind != kind {
		return nil
	}
	p.stack = p.stack[:len(p.stack)-1]
	return n
}

// popIf removes and returns the top node if its kind is in the class.
func (p *parser) popIf(class func(Kind) bool) *Node {
	n := p.top()
	if !class(n.Kind) {
		return nil
	}
	p.stack = p.stack[:len(p.stack)-1]
	return n
}

func (p *parser) popAny() *Node {
	if len(p.stack) == 1 {
		return nil
	}
	return p.pop(p.top().Kind)
}

// popRun removes the topmost nodes of one kind and returns them, oldest first. The
// slice is valid until the next push.
func (p *parser) popRun(kind Kind) []*Node {
	all := p.stack
	for p.pop(kind) != nil {
	}
	return all[len(p.stack):]
}

// popAll empties the stack into the children of a new node.
func (p *parser) popAll(kind Kind) *Node {
	n := p.node(kind, p.operands()...)
	p.stack = p.stack[:1]
	return n
}

// popList reads a list that is either "y", for no elements, or a sequence.
func (p *parser) popList(kind Kind, element operand) *Node {
	if p.pop(EmptyList) != nil {
		return p.leaf(kind)
	}
	return p.popSequence(kind, element)
}

// popSequence reads one or more elements, the first of which is followed by "_".
func (p *parser) popSequence(kind Kind, element operand) *Node {
	mark := len(p.pending)
	for first := false; !first; {
		first = p.pop(FirstElementMarker) != nil
		n := p.operand(element)
		if n == nil {
			return nil
		}
		p.hold(n)
	}
	return p.gatherReversed(kind, mark)
}

// hold sets n aside as a child of the list being built. It ignores nil, which suits the
// optional parts of a production.
func (p *parser) hold(n *Node) {
	if n != nil {
		p.pending = append(p.pending, n)
	}
}

// gather makes a node of the children held since len(p.pending) was mark.
func (p *parser) gather(kind Kind, mark int) *Node {
	n := p.node(kind, p.pending[mark:]...)
	p.pending = p.pending[:mark]
	return n
}

// gatherReversed is gather for children that were held in the order of popping.
func (p *parser) gatherReversed(kind Kind, mark int) *Node {
	slices.Reverse(p.pending[mark:])
	return p.gather(kind, mark)
}

// addOptional appends child, if there is one, to a node that is still being built.
func (p *parser) addOptional(parent, child *Node) *Node {
	if child == nil {
		return parent
	}
	return p.add(parent, child)
}
