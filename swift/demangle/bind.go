package demangle

import "slices"

// boundGenericType reads a nominal type and a list of arguments for each level of its
// nesting, outermost first.
func (p *parser) boundGenericType(Kind) *Node {
	conformances := p.popRetroactiveConformances()
	mark := len(p.pending)
	if !p.holdArgumentLists() {
		return nil
	}
	bound := p.bind(p.popNominal(), p.pending[mark:], 0)
	p.pending = p.pending[:mark]
	if bound == nil || conformances == nil {
		return bound
	}
	return p.add(p.clone(bound), conformances)
}

// holdArgumentLists reads "y" and then lists of types divided by "_". It holds a TypeList
// for each, innermost first, and reports whether it found the "y".
func (p *parser) holdArgumentLists() bool {
	for {
		p.hold(p.node(TypeList, p.popRun(Type)...))
		if p.pop(FirstElementMarker) == nil {
			return p.pop(EmptyList) != nil
		}
	}
}

func (p *parser) retroactiveConformance(kind Kind) *Node {
	return p.node(kind, p.ordinalNode(Number), p.popIf(isAnyConformance))
}

// popRetroactiveConformances returns nil if there are none.
func (p *parser) popRetroactiveConformances() *Node {
	if p.top().Kind != RetroactiveConformance {
		return nil
	}
	return p.node(TypeList, p.popRun(RetroactiveConformance)...)
}

// bind applies lists of arguments, innermost first, to a declaration and to its contexts.
// It copies what it changes, since the unbound nodes are substitutions or the resolver's.
func (p *parser) bind(decl *Node, lists []*Node, depth int) *Node {
	switch {
	case depth > MaxDepth:
		return p.refuse(ErrTooDeep)
	case decl.is(TypeSymbolicReference) || decl.is(ProtocolSymbolicReference):
		// Its contexts are not known, so it takes the arguments of them all.
		all := p.leaf(TypeList)
		for _, list := range slices.Backward(lists) {
			for _, argument := range list.Children {
				p.add(all, argument)
			}
		}
		return p.node(BoundGenericOtherNominalType, p.typ(decl), all)
	case decl.Child(0) == nil:
		return nil
	}

	var arguments *Node
	if takesArguments(decl.Kind) {
		arguments, lists = lists[0], lists[1:]
	}
	if len(lists) > 0 {
		context := decl.Children[0]
		if context.Kind == Extension {
			context = p.replaceChild(context, 1, p.bind(context.Child(1), lists, depth+1))
		} else {
			context = p.bind(context, lists, depth+1)
		}
		decl = p.replaceChild(decl, 0, context)
	}
	if decl == nil || arguments.Child(0) == nil {
		return decl
	}
	switch kind := boundKind(decl.Kind); kind {
	case 0:
		return nil
	case BoundGenericFunction:
		return p.node(kind, decl, arguments)
	default:
		return p.node(kind, p.typ(decl), arguments)
	}
}

// takesArguments reports whether a context of this kind has a list of its own.
func takesArguments(k Kind) bool {
	switch k {
	case Variable, Subscript, ImplicitClosure, ExplicitClosure, Static:
		return false
	}
	return !isInitialValue(k)
}

// boundKind returns the kind of a declaration that has been given arguments, or zero.
func boundKind(k Kind) Kind {
	switch k {
	case Class:
		return BoundGenericClass
	case Structure:
		return BoundGenericStructure
	case Enum:
		return BoundGenericEnum
	case Protocol:
		return BoundGenericProtocol
	case OtherNominalType:
		return BoundGenericOtherNominalType
	case TypeAlias:
		return BoundGenericTypeAlias
	case Function, Constructor:
		return BoundGenericFunction
	}
	return 0
}

// clone returns a copy of n that shares its children.
func (p *parser) clone(n *Node) *Node {
	if !p.spend(len(n.Children)) {
		return nil
	}
	return p.node(n.Kind, n.Children...)
}

// replaceChild returns a copy of n with another i'th child, or nil if child is nil.
func (p *parser) replaceChild(n *Node, i int, child *Node) *Node {
	if child == nil {
		return nil
	}
	if n = p.clone(n); n != nil {
		n.Children[i] = child
	}
	return n
}
