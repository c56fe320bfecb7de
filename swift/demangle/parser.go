package demangle

import "strings"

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

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.pos < len(p.name) {
		return p.name[p.pos]
	}
	return 0
}

// next consumes a byte. It returns 0 at the end.
func (p *parser) next() byte {
	if p.pos < len(p.name) {
		p.pos++
		return p.name[p.pos-1]
	}
	return 0
}

// eat consumes c if it comes next.
func (p *parser) eat(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

// eatString consumes s if it comes next.
func (p *parser) eatString(s string) bool {
	if !strings.HasPrefix(p.name[p.pos:], s) {
		return false
	}
	p.pos += len(s)
	return true
}

// oneOf consumes the next byte if it is in set, and otherwise returns 0.
func (p *parser) oneOf(set string) byte {
	if strings.IndexByte(set, p.peek()) < 0 {
		return 0
	}
	return p.next()
}

// runOf consumes and returns the longest run of bytes in set.
func (p *parser) runOf(set string) string {
	start := p.pos
	for p.oneOf(set) != 0 {
	}
	return p.name[start:p.pos]
}

// take consumes n bytes. It returns "" if n is not positive or there are too few.
func (p *parser) take(n int) string {
	if n <= 0 || n > len(p.name)-p.pos {
		return ""
	}
	p.pos += n
	return p.name[p.pos-n : p.pos]
}

// spelling maps a letter of the mangling to its text. Letters with no meaning map to "".
type spelling [128]string

// spell consumes the next byte if the table has it, and returns its text in a leaf.
func (p *parser) spell(kind Kind, table *spelling) *Node {
	c := p.peek()
	if int(c) >= len(table) || table[c] == "" {
		return nil
	}
	p.pos++
	return p.text(kind, table[c])
}

// natural reads a decimal number. It returns -1 if there is none, or it is too large.
func (p *parser) natural() int {
	const largest = 1<<31 - 2 // leaves room for INDEX to add one
	name, i := p.name, p.pos
	var n int64
	for ; i < len(name) && isDigit(name[i]); i++ {
		if n = n*10 + int64(name[i]-'0'); n > largest {
			return -1
		}
	}
	if i == p.pos {
		return -1
	}
	p.pos = i
	return int(n)
}

// ordinal reads the grammar's INDEX: "_" for 0, or n and "_" for n+1. It returns -1 if
// there is none.
func (p *parser) ordinal() int {
	if p.eat('_') {
		return 0
	}
	if n := p.natural(); n >= 0 && p.eat('_') {
		return n + 1
	}
	return -1
}

// ordinalNode reads an INDEX into a leaf.
func (p *parser) ordinalNode(kind Kind) *Node {
	i := p.ordinal()
	if i < 0 {
		return nil
	}
	return p.index(kind, uint64(i))
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
