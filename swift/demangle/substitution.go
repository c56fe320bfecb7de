package demangle

// maxRepeat is the largest count that the compiler puts before a substitution.
const maxRepeat = 2048

// remember numbers n, so that later substitutions can refer to it.
func (p *parser) remember(n *Node) *Node {
	p.substitutions = append(p.substitutions, n)
	return n
}

// substitution reads references to earlier nodes. The first 26 are letters, each with an
// optional repeat count, and a capital ends the run. The others are an INDEX.
func (p *parser) substitution() *Node {
	for {
		count := -1
		if isDigit(p.peek()) {
			count = p.natural()
		}
		c := p.next()
		if c == '_' { // with no number before it, the count of -1 gives the first after Z
			return p.recall(uint(count) + 1 + alphabetSize)
		}
		if !isLower(c) && !isUpper(c) {
			return nil
		}
		n := p.recall(uint(letterIndex(c)))
		if count > 1 {
			n = p.repeat(n, count)
		}
		if n == nil || isUpper(c) {
			return n
		}
		p.push(n)
	}
}

func (p *parser) recall(i uint) *Node {
	if i >= uint(len(p.substitutions)) {
		return nil
	}
	return p.substitutions[i]
}

// repeat pushes all but the last of count copies of n, and returns that one.
func (p *parser) repeat(n *Node, count int) *Node {
	if n == nil || count > maxRepeat || !p.spend(count) {
		return nil
	}
	for range count - 1 {
		p.push(n)
	}
	return n
}
