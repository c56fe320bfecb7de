package source

import (
	"slices"
	"strconv"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// Limits on a type expression. Real ones stay far below them.
const (
	maxTypeLength = 64 << 10 // bytes
	maxTypeDepth  = 200      // types inside types
)

// A Resolver returns what a dotted name stands for: a declaration with no generic
// arguments, or any other type, such as a generic parameter. The name has no
// backticks. A part of it may be "(Name in _discriminator)", as swift-demangle
// spells a private type, and it may end in an ordinal, such as "#2".
type Resolver func(name string) (*demangle.Node, error)

// ParseType returns the tree of a type as it is written in source, by [Scope.Type]
// or by swift-demangle. The root is a Type. Sugar, Any, AnyObject, Void and
// Builtin's types need no resolving. An error is a [*ParseError].
//
// It refuses a text of more than 64 KiB, and a type that nests more than 200 deep.
func ParseType(text string, resolve Resolver) (*demangle.Node, error) {
	p := parser{scanner: scanner{text: text}, resolve: resolve}
	if len(text) > maxTypeLength {
		p.fail("the type is longer than %d bytes", maxTypeLength)
	}
	t := p.typ()
	if p.skipSpace(); p.rest() != "" {
		p.expected("the end")
	}
	if p.err != nil {
		return nil, p.err
	}
	return typeOf(t), nil
}

type parser struct {
	scanner
	resolve Resolver
	depth   int

	// boxed is the type after the last "any". The metatype of the box, as in
	// "(any P).Type", is not that of what it holds, as in "any P.Type".
	boxed *demangle.Node
}

func node(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}

func leaf(kind demangle.Kind, text string) *demangle.Node {
	return &demangle.Node{Kind: kind, Text: text}
}

func typeOf(n *demangle.Node) *demangle.Node { return node(demangle.Type, n) }

// nest accounts for one more level, until the enclosing typ returns.
func (p *parser) nest() {
	if p.depth++; p.depth > maxTypeDepth {
		p.fail("the type nests more than %d deep", maxTypeDepth)
	}
}

// typ reads any type. Like every production, it returns a node even on an error.
func (p *parser) typ() *demangle.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	if p.nest(); p.err != nil {
		return node(demangle.ErrorType)
	}
	if kind := p.specifier(); kind != 0 {
		return node(kind, typeOf(p.typ()))
	}
	switch {
	case p.keyword("any"):
		start := p.at
		if p.boxed = p.composition(); metadata.IsDeclaration(p.boxed) {
			p.at = start
			p.fail("%s is not a protocol", p.boxed)
		}
		return p.boxed
	case p.keyword("some"):
		p.fail(`"some" hides a type; name the type itself`)
	case p.keyword("repeat"):
		pattern := typeOf(p.typ())
		return node(demangle.PackExpansion, pattern, typeOf(firstParameter(pattern)))
	}
	if attributes, ok := p.attributes(); ok {
		p.expect("(")
		return p.function(attributes, p.elements())
	}
	return p.composition()
}

func (p *parser) specifier() demangle.Kind {
	switch {
	case p.keyword("__owned"):
		return demangle.Owned
	case p.keyword("__shared"):
		return demangle.Shared
	}
	for kind, word := range specifiers {
		if word != "" && p.keyword(word[:len(word)-1]) {
			return demangle.Kind(kind)
		}
	}
	return 0
}

// firstParameter returns the first generic parameter in n, or n if it has none.
func firstParameter(n *demangle.Node) *demangle.Node {
	var first *demangle.Node
	metadata.Rewrite(n, func(part *demangle.Node) *demangle.Node {
		if first == nil && part.Kind == demangle.DependentGenericParamType {
			first = part
		}
		return part
	})
	if first == nil {
		return n
	}
	return first
}

// postfix reads a simple type and the "?", "!" and members after it.
func (p *parser) postfix() *demangle.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	t := p.primary()
	for ; ; p.nest() {
		switch {
		case p.accept("?"), p.accept("!"):
			t = standard(demangle.Enum, "Optional", t)
		case !p.acceptDot():
			return t
		case p.keyword("Protocol"):
			t = node(demangle.Metatype, typeOf(t))
		case !p.keyword("Type"):
			t = p.members(t, metadata.Path(t), p.path())
		case t != p.boxed && (isExistential(t) || t.Kind == demangle.ExistentialMetatype):
			t = node(demangle.ExistentialMetatype, typeOf(t))
		default:
			t = node(demangle.Metatype, typeOf(t))
		}
	}
}

func (p *parser) primary() *demangle.Node {
	switch {
	case p.accept("["):
		return p.collection()
	case p.accept("Pack{"):
		pack := node(demangle.Pack)
		p.list("}", func() { pack.Children = append(pack.Children, typeOf(p.typ())) })
		return pack
	case p.accept("(extension in "):
		p.identifier()
		p.expect("):")
	case p.keyword("each"):
	case p.atPrivateName():
	case p.accept("("):
		return p.parenthesised()
	case p.atNumber():
		return p.integer()
	}
	return p.named()
}

// collection reads what follows "[": an array, a dictionary or an inline array.
func (p *parser) collection() *demangle.Node {
	defer p.expect("]")
	switch first := p.typ(); {
	case p.accept(":"):
		return standard(demangle.Structure, "Dictionary", first, p.typ())
	case p.keyword("of"):
		return standard(demangle.Structure, "InlineArray", first, p.typ())
	default:
		return standard(demangle.Structure, "Array", first)
	}
}

// parenthesised reads what follows "(": a tuple, a function or one type.
func (p *parser) parenthesised() *demangle.Node {
	elements := p.elements()
	if p.atEffects() {
		return p.function(functionAttributes{}, elements)
	}
	if len(elements) == 1 && len(elements[0].Children) == 1 {
		return metadata.Unwrap(elements[0].Child(0))
	}
	return node(demangle.Tuple, elements...)
}

// elements reads the elements of a tuple, or a function's parameters, up to ")".
func (p *parser) elements() (elements []*demangle.Node) {
	p.list(")", func() {
		element := node(demangle.TupleElement)
		if name := p.label(); name != "" && name != "_" {
			element.Children = append(element.Children, leaf(demangle.TupleElementName, name))
		}
		element.Children = append(element.Children, typeOf(p.typ()))
		if p.accept("...") {
			element.Children = slices.Insert(element.Children, 0, node(demangle.VariadicMarker))
		}
		elements = append(elements, element)
	})
	return elements
}

func (p *parser) integer() *demangle.Node {
	start := p.at
	p.accept("-")
	p.digits()
	value, err := strconv.ParseInt(p.text[start:p.at], 10, 64)
	if err != nil {
		p.at = start
		p.expected("an integer of at most 64 bits")
	}
	if value < 0 {
		return &demangle.Node{Kind: demangle.NegativeInteger, Index: uint64(value)}
	}
	return &demangle.Node{Kind: demangle.Integer, Index: uint64(value)}
}
