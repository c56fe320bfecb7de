package demangle

// AppendTree appends the outline of n that "swift-demangle -expand" prints, a node a
// line. On an error it returns dst as it was.
func AppendTree(dst []byte, n *Node) ([]byte, error) {
	var p printer
	p.begin(dst)
	p.outline(n)
	return p.finish(dst)
}

func (p *printer) outline(n *Node) {
	if !p.enter(n) {
		p.refuse()
		return
	}
	for range p.depth - 1 {
		p.write("  ")
	}
	p.write("kind=")
	p.write(n.Kind.String())
	// These two kinds have text even when it is empty.
	if n.Text != "" || n.Kind == ImplParameterResultDifferentiability ||
		n.Kind == FunctionSignatureSpecializationParamPayload {
		p.phrase(`, text="%t"`, n)
	}
	if n.hasIndex || n.Index != 0 {
		p.phrase(", index=%i", n)
	}
	p.writeByte('\n')
	for _, child := range n.Children {
		p.outline(child)
	}
	p.leave()
}
