package demangle

var (
	differentiableAttributes = spelling{
		'd': "@differentiable", 'f': "@differentiable(_forward)",
		'l': "@differentiable(_linear)", 'r': "@differentiable(reverse)",
	}
	differentiabilityNames = spelling{'d': "normal", 'f': "forward-mode", 'l': "linear", 'r': "reverse-mode"}
	derivativeNames        = spelling{
		'd': "differential", 'f': "forward-mode derivative", 'p': "pullback", 'r': "reverse-mode derivative",
	}
)

// respectTo is a phrase for a node of a kind letter, parameters and results.
const respectTo = " with respect to parameters %1 and results %2"

// derivative prints a node whose children are the original symbol, a kind and index sets.
func (p *printer) derivative(n *Node) {
	original, rest := splitAt(n.Children, func(c *Node) bool { return c.is(AutoDiffFunctionKind) })
	details := &Node{Children: rest}

	// The original may end in a signature or, for a subset thunk, in the thunk's type.
	var extra *Node
	isSubset := n.Kind == AutoDiffSubsetParametersThunk
	if last := len(original) - 1; last > 0 && (isSubset || original[last].is(DependentGenericSignature)) {
		original, extra = original[:last], original[last]
	}

	switch n.Kind {
	case AutoDiffSubsetParametersThunk:
		p.phrase("autodiff subset parameters thunk for %0 from ", details)
	case AutoDiffDerivativeVTableThunk:
		p.phrase("vtable thunk for %0 of ", details)
	default:
		p.phrase("%0 of ", details)
	}
	p.join(original, "")
	if p.Simplified {
		return
	}
	p.phrase(respectTo, details)
	beforeExtra := " with "
	if isSubset {
		p.phrase(" to parameters %3", details)
		beforeExtra = " of type "
	}
	if extra != nil {
		p.write(beforeExtra)
		p.print(extra)
	}
}

func (p *printer) differentiabilityWitness(n *Node) {
	original, rest := splitAt(n.Children, func(c *Node) bool { return c.is(Index) })
	details := &Node{Children: rest}
	p.word(differentiabilityNames[:], p.need(details, 0).Index)
	p.write(" differentiability witness for ")
	p.join(original, "")
	p.phrase(respectTo, details)
	if len(rest) > 3 {
		p.phrase(" with %3", details)
	}
}

func (p *printer) indexSubset(members string) {
	p.steps -= len(members)
	p.writeByte('{')
	separator := ""
	for i := range len(members) {
		if members[i] == 'S' {
			p.write(separator)
			p.number(uint64(i))
			separator = ", "
		}
	}
	p.writeByte('}')
}
