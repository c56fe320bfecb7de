package demangle

// parser reads the current mangling, which docs/ABI/Mangling.rst in the Swift repository
// defines. It is a postfix language: each operator pops its operands from a stack and
// pushes one node, so parsing needs no recursion.
//
// A production returns nil if the name does not fit it, and the node constructors pass
// nil on. Those named pop... read the stack; the others read the name.
type parser struct {
	arena

	name    string
	pos     int
	resolve Resolver

	labelsInTuple bool // as Swift 4 had them

	stack         []*Node // stack[0] is blank
	substitutions []*Node
	words         wordTable

	// Scratch space, kept between names.
	pending []*Node // children of the lists being built
	spelled []byte  // the text being put together
	runes   []rune  // the Punycode being decoded

	allowance   int   // see spend
	cause       Cause // why the current operator failed
	resolverErr error

	// errors is never reset, since an error may outlive its tree. It spreads one
	// allocation over many failures.
	errors slab[Error]

	trace func(start int) // if not nil, is called after each operator or identifier
}

// blank is a node of no kind. Under the stack, it spares each pop a test for emptiness.
var blank Node

func (p *parser) begin(name string, start int, resolve Resolver) {
	p.name, p.pos, p.resolve = name, start, resolve
	p.labelsInTuple = name[:start] == swift4Prefix
	p.stack = append(p.stack[:0], &blank)
	p.substitutions = p.substitutions[:0]
	p.pending = p.pending[:0]
	p.words.reset()
	p.allowance = allowanceFor(name)
	p.cause, p.resolverErr = ErrSyntax, nil
}

// run applies every operator up to the end of the name or a NUL.
func (p *parser) run() error {
	for p.pos < len(p.name) {
		start, c := p.pos, p.name[p.pos]
		var n *Node
		switch {
		case isDigit(c):
			n = p.identifier()
		case c == 'A':
			p.pos++
			n = p.substitution()
		case c == 0:
			return nil
		case c == alignmentPadding:
			p.pos++
			continue
		case c <= lastRelativeReference:
			p.pos++
			n = p.symbolicReference(c)
		default:
			n = p.operator()
		}
		if n == nil {
			err := p.errorAt(p.cause, start)
			err.Err = p.resolverErr
			return err
		}
		p.push(n)
		if p.trace != nil {
			p.trace(start)
		}
	}
	return nil
}

// global gathers what is left on the stack. Attributes come last in a name and first in
// its tree, and a partial-apply forwarder holds all that follows it.
func (p *parser) global() *Node {
	suffix := p.pop(Suffix)
	root := p.leaf(Global)
	parent := root
	for isAttribute(p.top().Kind) {
		attribute := p.popAny()
		p.add(parent, attribute)
		if attribute.Kind == PartialApplyForwarder || attribute.Kind == PartialApplyObjCForwarder {
			parent = attribute
		}
	}
	for _, n := range p.operands() {
		if n.Kind == Type {
			n = n.Child(0)
		}
		p.add(parent, n)
	}
	p.add(root, suffix)
	return root
}

func (p *parser) errorAt(cause Cause, position int) *Error {
	err := p.errors.next()
	err.Cause, err.Position = cause, position
	return err
}

// refuse fails the current operator for a reason other than syntax.
func (p *parser) refuse(cause Cause) *Node {
	p.cause = cause
	return nil
}

// allowanceFor returns how many nodes and bytes a name may have copied on its behalf.
func allowanceFor(name string) int { return 1<<18 + 4*len(name) }

// spend accounts for work that the length of the name does not bound, such as repeating
// a substitution. It reports whether the name is still within its allowance.
func (p *parser) spend(n int) bool {
	p.allowance -= n
	if p.allowance < 0 {
		p.cause = ErrTooLarge
	}
	return p.allowance >= 0
}
