package demangle

// implFunctionType prints a lowered function type, whose children are its attributes,
// then its parameters, then its results.
func (p *printer) implFunctionType(n *Node) {
	if !p.spend(len(n.Children)) {
		return
	}
	attributes, values := splitAt(n.Children, func(c *Node) bool { return c.is(ImplParameter) || isImplResult(c) })
	parameters, results := splitAt(values, isImplResult)
	for _, attribute := range attributes {
		switch attribute.kind() {
		case ImplPatternSubstitutions, ImplInvocationSubstitutions, ImplSendingResult:
		default:
			p.print(attribute)
			p.writeByte(' ')
		}
	}
	pattern := n.Find(ImplPatternSubstitutions)
	if pattern != nil {
		p.phrase("@substituted %0 ", pattern)
	}
	p.writeByte('(')
	p.join(parameters, ", ")
	p.write(") -> ")
	if n.Find(ImplSendingResult) != nil {
		p.write("sending ")
	}
	p.writeByte('(')
	p.join(results, ", ")
	p.writeByte(')')
	if pattern != nil {
		p.phrase(" for <%1>", pattern)
	}
	if invocation := n.Find(ImplInvocationSubstitutions); invocation != nil {
		p.phrase(" for <%0>", invocation)
	}
}

func isImplResult(n *Node) bool { return n.is(ImplResult) || n.is(ImplYield) || n.is(ImplErrorResult) }

// implValue prints a convention, any flags, and a type. Like swift-demangle, it leaves
// out the flags of a parameter that has more than two.
func (p *printer) implValue(n *Node) {
	p.phrase("%0 ", n)
	last := len(n.Children) - 1
	for i := 1; i < last && last <= 3; i++ {
		if text := p.need(n, i).Text; text != "" {
			p.write(text)
			p.writeByte(' ')
		}
	}
	p.print(n.Child(last))
}
