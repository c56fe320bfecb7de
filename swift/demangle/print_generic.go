package demangle

// maxParametersShown is how many generic parameters of one depth are listed.
const maxParametersShown = 128

// genericParameter writes A, B, ... for the outermost parameters, A1, B1, ... for the next.
func (p *printer) genericParameter(depth, index uint64) {
	for more := true; more; more = index > 0 {
		p.writeByte('A' + byte(index%alphabetSize))
		index /= alphabetSize
	}
	if depth > 0 {
		p.number(depth)
	}
}

// genericSignature prints a signature, whose children are a count of parameters for each
// depth, then markers for the packs and values among them, then requirements.
func (p *printer) genericSignature(n *Node) {
	p.steps -= len(n.Children)
	counts, rest := splitAt(n.Children, func(c *Node) bool { return !c.is(DependentGenericParamCount) })
	markers, requirements := splitAt(rest, func(c *Node) bool { return !isParameterMarker(c.kind()) })
	p.writeByte('<')
	for depth, count := range counts {
		if depth > 0 {
			p.write("><")
		}
		for index := uint64(0); index < count.Index && p.spend(1+len(markers)); index++ {
			if index > 0 {
				p.write(", ")
			}
			if index == maxParametersShown {
				p.write("...")
				break
			}
			p.parameterMarkers(markers, uint64(depth), index)
			p.genericParameter(uint64(depth), index)
		}
	}
	if len(requirements) > 0 && !p.Simplified {
		p.write(" where ")
		p.join(requirements, ", ")
	}
	p.writeByte('>')
}

// parameterMarkers writes the keyword of a pack or value parameter. swift-demangle matches
// a marker with its depth and index exchanged, and scripts compare with its output, so
// the same is done here. The tree has them right.
func (p *printer) parameterMarkers(markers []*Node, depth, index uint64) {
	for _, marker := range markers {
		parameter := marker.Child(0).Child(0)
		if !parameter.is(DependentGenericParamType) ||
			p.need(parameter, 0).Index != index || p.need(parameter, 1).Index != depth {
			continue
		}
		if marker.Kind == DependentGenericParamPackMarker {
			p.write("each ")
		} else {
			p.write("let ")
		}
		return
	}
}

func (p *printer) layoutRequirement(n *Node) {
	p.phrase("%0: ", n)
	if letter := p.need(n, 1).Text; len(letter) == 1 && int(letter[0]) < len(layoutConstraints) {
		p.write(layoutConstraints[letter[0]].name)
	}
	if len(n.Children) > 2 {
		p.writeByte('(')
		p.join(n.Children[2:], ", ")
		p.writeByte(')')
	}
}

// invertibleProtocols is in the order of their bits.
var invertibleProtocols = [...]string{"Copyable", "Escapable"}

func (p *printer) inverseRequirement(n *Node) {
	p.phrase("%0: ~Swift.", n)
	if bit := p.need(n, 1).Index; bit < uint64(len(invertibleProtocols)) {
		p.write(invertibleProtocols[bit])
	} else {
		p.phrase("<bit %1>", n)
	}
}

// dependentConformance prints a step on the path to a generic parameter's conformance.
func (p *printer) dependentConformance(n *Node, step string) {
	p.write("dependent ")
	p.write(step)
	p.write(" protocol conformance ")
	if n.Child(2).is(Index) {
		p.phrase("#%2 ", n)
	}
	p.phrase("%0 to %1", n)
}
