package demangle

import "strings"

// This file and the other old_*.go files read the mangling of Swift 1 to 3,
// which the Objective-C runtime names of Swift classes still use. It is
// specified in docs/ABI/OldMangling.rst of swiftlang/swift. Unlike today's, it
// is a prefix code: each operator comes before its operands.

// oldParser is the state of one parse. Its methods return nil on failure.
type oldParser struct {
	*parser
	depth int
	seen  *Node // its children are what a substitution can repeat

	failure  Cause // the first, if there is one
	failedAt int

	explaining bool
	marks      []oldMark
}

// An oldMark says what the bytes between the previous mark and end mean.
type oldMark struct {
	end   int
	words string // if empty, the node speaks for itself
	node  *Node  // what the bytes begin, if anything
}

// parseOld returns the tree of a name that starts with "_T".
func (d *Demangler) parseOld(name string) (*Node, error) {
	o := oldParser{parser: &d.parser}
	return o.parse(name)
}

func (o *oldParser) parse(name string) (*Node, error) {
	o.begin(name, 0, nil)
	o.seen = o.leaf(TypeList)
	root := o.symbol()
	if root == nil {
		o.refuse(ErrSyntax)
	}
	if o.failure != 0 {
		return nil, o.errorAt(o.failure, o.failedAt)
	}
	return root, nil
}

// symbol reads the prefix, the attributes, a global and any suffix.
func (o *oldParser) symbol() *Node {
	root := o.leaf(Global)
	o.expect("_T", "the prefix of Swift 1 to 3 and of Objective-C runtime names; operators come before their operands")
	if o.at("TS") {
		for o.at("TS") {
			root = o.add(root, o.apply(oldSpecializations))
			o.seen = o.leaf(TypeList) // the name that follows counts afresh
			o.expect("_T", "the name of the original function follows")
		}
	} else if matchOldRule(oldAttributes, o.rest()) != nil {
		root = o.add(root, o.apply(oldAttributes))
	}
	root = o.add(root, o.global())
	if rest := o.rest(); rest != "" {
		o.pos = len(o.name)
		root = o.add(root, o.marked("", o.text(Suffix, rest)))
	}
	return root
}

func (o *oldParser) global() *Node {
	if matchOldRule(oldGlobals, o.rest()) != nil {
		return o.apply(oldGlobals)
	}
	return o.entity()
}

func (o *oldParser) rest() string { return o.name[o.pos:] }

func (o *oldParser) at(code string) bool { return strings.HasPrefix(o.rest(), code) }

// atAny reports whether the next byte is one of set.
func (o *oldParser) atAny(set string) bool {
	return o.pos < len(o.name) && strings.IndexByte(set, o.name[o.pos]) >= 0
}

// accept consumes code if it comes next, as a piece that means words.
func (o *oldParser) accept(code, words string) bool {
	if !o.eatString(code) {
		return false
	}
	o.mark(words)
	return true
}

func (o *oldParser) expect(code, words string) {
	if !o.accept(code, words) {
		o.refuse(ErrSyntax)
	}
}

// refuse records the first failure. It drops the rest of the input, so that
// every production that is under way fails at once.
func (o *oldParser) refuse(cause Cause) *Node {
	if o.failure == 0 {
		o.failure, o.failedAt = cause, o.pos
	}
	o.pos = len(o.name)
	return nil
}

// descend enters a recursive production, unless they nest too deeply.
func (o *oldParser) descend() bool {
	if o.depth >= MaxDepth {
		o.refuse(ErrTooDeep)
		return false
	}
	o.depth++
	return true
}

func (o *oldParser) ascend() { o.depth-- }

// mark ends a piece, and returns a handle for attach.
func (o *oldParser) mark(words string) int {
	if o.explaining {
		o.marks = append(o.marks, oldMark{end: o.pos, words: words})
	}
	return len(o.marks) - 1
}

// attach says that the marked piece began n, and returns n.
func (o *oldParser) attach(mark int, n *Node) *Node {
	if o.explaining {
		o.marks[mark].node = n
	}
	return n
}

// marked ends a piece that is, or begins, n.
func (o *oldParser) marked(words string, n *Node) *Node { return o.attach(o.mark(words), n) }
