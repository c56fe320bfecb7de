package demangle

import (
	"slices"
	"strconv"
	"strings"
)

// printer appends the text of a tree to a buffer. It trusts nothing about the tree's
// shape. After a failure every call returns at once, so callers need not check.
type printer struct {
	Options
	buf []byte

	end   int   // the length that buf may not exceed
	steps int   // how much more work is allowed; negative after a failure
	depth int   // how many calls of print are in progress
	cause Cause // the first failure

	saidSpecialized bool // the simplified form says "specialized" only once
}

// maxSteps bounds the nodes visited. Shared nodes can make a tree exponentially larger
// than its name, even where it prints as nothing.
const maxSteps = MaxOutput

func (p *printer) begin(dst []byte) {
	p.buf, p.end, p.steps = dst, len(dst)+MaxOutput, maxSteps
}

// finish returns the buffer, or dst and the reason that printing failed.
func (p *printer) finish(dst []byte) ([]byte, error) {
	if p.spend(0) {
		return p.buf, nil
	}
	return dst, &Error{Cause: p.cause, Position: -1}
}

func (p *printer) fail(cause Cause) {
	if p.cause == 0 {
		p.cause = cause
	}
	p.steps = -1
}

// spend accounts for n steps of work, and reports whether printing may go on.
func (p *printer) spend(n int) bool {
	p.steps -= n
	if p.steps < 0 || len(p.buf) > p.end {
		p.fail(ErrTooLarge)
		return false
	}
	return true
}

// enter accounts for a visit to n. The caller must call leave if it reports true, and
// refuse if not.
func (p *printer) enter(n *Node) bool {
	p.steps--
	p.depth++
	return n != nil && n.Kind < kindCount && p.steps >= 0 && p.depth <= MaxDepth && len(p.buf) <= p.end
}

func (p *printer) leave() { p.depth-- }

// refuse ends a visit that enter did not allow, and fails with the reason.
func (p *printer) refuse() {
	if p.spend(0) && p.depth > MaxDepth {
		p.fail(ErrTooDeep)
	}
	p.fail(ErrMalformed)
	p.leave()
}

// need returns the i'th child of n. If there is none it fails and returns an empty node,
// so that the caller can read a Text or an Index regardless.
func (p *printer) need(n *Node, i int) *Node {
	if child := n.Child(i); child != nil {
		return child
	}
	p.fail(ErrMalformed)
	return &blank
}

func (p *printer) write(s string)   { p.buf = append(p.buf, s...) }
func (p *printer) writeByte(c byte) { p.buf = append(p.buf, c) }
func (p *printer) number(i uint64)  { p.buf = strconv.AppendUint(p.buf, i, 10) }

// word writes the i'th of a table's words.
func (p *printer) word(table []string, i uint64) {
	if i >= uint64(len(table)) || table[i] == "" {
		p.fail(ErrMalformed)
		return
	}
	p.write(table[i])
}

func (p *printer) join(nodes []*Node, separator string) {
	for i, n := range nodes {
		if p.steps < 0 {
			return
		}
		if i > 0 {
			p.write(separator)
		}
		p.print(n)
	}
}

// splitAt divides nodes before the first that matches.
func splitAt(nodes []*Node, match func(*Node) bool) (before, rest []*Node) {
	if i := slices.IndexFunc(nodes, match); i >= 0 {
		return nodes[:i], nodes[i:]
	}
	return nodes, nil
}

// unwrap returns the node inside a Type, and any other node as it is.
func unwrap(n *Node) *Node {
	if n != nil && n.Kind == Type && len(n.Children) > 0 {
		return n.Children[0]
	}
	return n
}

func (p *printer) print(n *Node) {
	if n = unwrap(n); !p.enter(n) {
		p.refuse()
		return
	}
	switch n.Kind {
	case Identifier:
		p.write(n.Text)
	case Module:
		if !p.Simplified {
			p.write(n.Text)
		}
	case Class, Enum, Structure, Protocol:
		p.nominal(n)
	case Tuple:
		p.writeByte('(')
		p.join(n.Children, ", ")
		p.writeByte(')')
	case Global, TypeList:
		p.join(n.Children, "")
	case LocalDeclName, PrivateDeclName:
		p.discriminatedName(n)
	case Extension:
		p.extension(n)
	case Suffix:
		p.suffix(n.Text)

	case BoundGenericClass, BoundGenericEnum, BoundGenericStructure, BoundGenericProtocol,
		BoundGenericOtherNominalType, BoundGenericTypeAlias:
		p.boundGeneric(n)
	case FunctionType, UncurriedFunctionType, NoEscapeFunctionType, AutoClosureType,
		EscapingAutoClosureType, ThinFunctionType, CFunctionPointer, ObjCBlock, EscapingObjCBlock:
		p.functionType(n, nil)
	case TypeMangling:
		p.typeMangling(n)
	case ArgumentTuple:
		p.parameters(n, nil)
	case TupleElement:
		p.tupleElement(n)
	case Metatype, ExistentialMetatype:
		p.metatype(n)
	case ProtocolList, ProtocolListWithClass, ProtocolListWithAnyObject:
		p.existential(n)
	case SugaredOptional:
		p.postfixed(n.Child(0), "?")
	case ImplFunctionType:
		p.implFunctionType(n)
	case ImplParameter, ImplResult:
		p.implValue(n)

	case DependentGenericParamType:
		p.genericParameter(p.need(n, 0).Index, p.need(n, 1).Index)
	case DependentGenericSignature, DependentPseudogenericSignature:
		p.genericSignature(n)
	case DependentGenericType:
		p.print(n.Child(0))
		p.spaceBefore(n.Child(1))
		p.print(n.Child(1))
	case DependentGenericLayoutRequirement:
		p.layoutRequirement(n)
	case DependentGenericInverseConformanceRequirement:
		p.inverseRequirement(n)

	default:
		if style := &declStyles[n.Kind]; style.form != 0 {
			p.declaration(n, style, false)
		} else if phrase := phraseFor(n, p.Simplified); phrase != "" {
			p.phrase(phrase, n)
		} else {
			p.irregular(n)
		}
	}
	p.leave()
}

// hex writes i in capitals, with at least the given number of digits.
func (p *printer) hex(i uint64, digits int) {
	if i >= 16 || digits > 1 {
		p.hex(i/16, digits-1)
	}
	p.writeByte("0123456789ABCDEF"[i%16])
}

// suffix writes text that is no part of the mangling, quoted as in C.
func (p *printer) suffix(text string) {
	const special, escapes = "\\\"\t\n\r\x00", `\"tnr0`
	if p.Simplified {
		return
	}
	p.write(` with unmangled suffix "`)
	for _, c := range []byte(text) {
		if i := strings.IndexByte(special, c); i >= 0 {
			p.buf = append(p.buf, '\\', escapes[i])
		} else if c < ' ' || c > '~' {
			p.write(`\x`)
			p.hex(uint64(c), 2)
		} else {
			p.writeByte(c)
		}
	}
	p.writeByte('"')
}
