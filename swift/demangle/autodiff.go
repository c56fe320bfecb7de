package demangle

// Nodes for automatic differentiation hold their letter of the mangling as their Index.
const (
	differentiabilityLetters = "dflr"
	derivativeLetters        = "dfpr"
)

// letterNode reads one of the letters into a leaf. It returns nil if none comes next.
func (p *parser) letterNode(kind Kind, letters string) *Node {
	c := p.oneOf(letters)
	if c == 0 {
		return nil
	}
	return p.index(kind, uint64(c))
}

func (p *parser) differentiability(kind Kind) *Node {
	return p.letterNode(kind, differentiabilityLetters)
}

// derivative reads a derivative of the whole symbol so far, or a thunk for one.
func (p *parser) derivative(kind Kind) *Node {
	subsets := "pr"
	switch {
	case p.eat('O'):
		signature := p.pop(DependentGenericSignature)
		n := p.addOptional(p.build(AutoDiffSelfReorderingReabstractionThunk, of{aType, aType}), signature)
		return p.add(n, p.letterNode(AutoDiffFunctionKind, derivativeLetters))
	case p.eat('S'):
		kind, subsets = AutoDiffSubsetParametersThunk, "prP"
	case p.eat('V'):
		kind = AutoDiffDerivativeVTableThunk
	}
	if len(p.operands()) == 0 {
		return nil
	}
	return p.addSubsets(p.add(p.popAll(kind), p.letterNode(AutoDiffFunctionKind, derivativeLetters)), subsets)
}

func (p *parser) differentiabilityWitness(kind Kind) *Node {
	signature := p.pop(DependentGenericSignature)
	n := p.add(p.popAll(kind), p.differentiability(Index))
	return p.addOptional(p.addSubsets(n, "pr"), signature)
}

// addSubsets reads a set of parameters or results before each of the closing letters.
// In a set, "S" marks a member and "U" the others.
func (p *parser) addSubsets(n *Node, closers string) *Node {
	for i := range len(closers) {
		members := p.runOf("SU")
		if members == "" || !p.eat(closers[i]) {
			return nil
		}
		n = p.add(n, p.text(IndexSubset, members))
	}
	return n
}
