package demangle

import (
	"slices"
	"strings"
)

// The Index of a FunctionSignatureSpecializationParamKind node says what the optimizer
// did to an argument. It is one of these changes, or a set of the bits below.
const (
	changeToFunction = iota
	changeToGlobal
	changeToInteger
	changeToFloat
	changeToString
	changeToClosure
	changeBoxToValue
	changeBoxToStack
	changeInOutToOut
	changeToKeyPath
	changeToStruct
	changeToSameAsArgument
	changeToEscapingClosure
)

const (
	changeDead = 1 << (iota + 6)
	changeOwnedToGuaranteed
	changeExploded
	changeGuaranteedToOwned
	changeExistentialToGeneric
)

// changeBits is in the order of the mangling, where the first of a set is written with
// its small letter and the others with their capital.
var changeBits = [...]struct {
	bit    uint64
	letter byte
	text   string
}{
	{changeExistentialToGeneric, 'e', "Existential To Protocol Constrained Generic"},
	{changeDead, 'd', "Dead"},
	{changeOwnedToGuaranteed, 'g', "Owned To Guaranteed"},
	{changeGuaranteedToOwned, 'o', "Guaranteed To Owned"},
	{changeExploded, 'x', "Exploded"},
}

var specializationFlags = []flag{
	{'m', MetatypeParamsRemoved, ""},
	{'q', IsSerialized, ""},
	{'a', AsyncRemoved, ""},
	{'r', RepresentationChanged, ""},
}

var stringEncodings = spelling{'b': "u8", 'c': "objc", 'w': "u16"}

// specializationInfo reads the flags and the optimizer pass that start a specialization.
func (p *parser) specializationInfo(kind Kind) *Node {
	n := p.addFlags(p.leaf(kind), specializationFlags)
	pass := p.next()
	if !isDigit(pass) {
		return nil
	}
	return p.add(n, p.index(SpecializationPassID, uint64(pass-'0')))
}

func (p *parser) genericSpecialization(kind Kind) *Node {
	return p.addGenericArguments(p.specializationInfo(kind))
}

func (p *parser) addGenericArguments(n *Node) *Node {
	types := p.popList(TypeList, aType)
	if types == nil {
		return nil
	}
	for _, t := range types.Children {
		n = p.add(n, p.node(GenericSpecializationParam, t))
	}
	return n
}

// droppingSpecialization reads the arguments that a generic specialization does without,
// each after a "t", and then that specialization.
func (p *parser) droppingSpecialization(kind Kind) *Node {
	mark := len(p.pending)
	for more := true; more; more = p.eat('t') {
		p.hold(p.index(kind, uint64(p.natural()+1)))
	}
	var n *Node
	switch p.next() {
	case 'g':
		n = p.specializationInfo(GenericSpecialization)
	case 'G':
		n = p.specializationInfo(GenericSpecializationNotReAbstracted)
	case 'B':
		n = p.specializationInfo(GenericSpecializationInResilienceDomain)
	}
	for _, dropped := range p.pending[mark:] {
		n = p.add(n, dropped)
	}
	p.pending = p.pending[:mark]
	return p.addGenericArguments(n)
}

func (p *parser) partialSpecialization(kind Kind) *Node {
	return p.add(p.specializationInfo(kind), p.node(GenericSpecializationParam, p.pop(Type)))
}

// signatureSpecialization reads the change to each argument, "_", and that to the result.
func (p *parser) signatureSpecialization(kind Kind) *Node {
	n := p.specializationInfo(kind)
	if n.Find(RepresentationChanged) != nil {
		return n
	}
	for n != nil && !p.eat('_') {
		n = p.add(n, p.argumentChange(FunctionSignatureSpecializationParam))
	}
	if n == nil {
		return nil
	}
	for i, argument := range slices.Backward(n.Children) {
		if argument.Child(0) == nil {
			continue
		}
		if n.Children[i] = p.popPropagated(argument); n.Children[i] == nil {
			return nil
		}
	}
	if p.eat('n') {
		return n
	}
	return p.add(n, p.argumentChange(FunctionSignatureSpecializationReturn))
}

func (p *parser) change(what uint64) *Node {
	return p.index(FunctionSignatureSpecializationParamKind, what)
}

// payload returns nil for empty text.
func (p *parser) payload(text string) *Node {
	if text == "" {
		return nil
	}
	return p.text(FunctionSignatureSpecializationParamPayload, text)
}

func (p *parser) argumentChange(kind Kind) *Node {
	letter := p.next()
	switch letter {
	case 'n':
		return p.leaf(kind)
	case 'p':
		return p.constants(p.leaf(kind))
	case 'c':
		return p.node(kind, p.change(changeToClosure))
	case 'E':
		return p.node(kind, p.change(changeToEscapingClosure))
	case 'C':
		return p.node(kind, p.change(changeToSameAsArgument), p.payload(p.runOf(decimalDigits)))
	case 'i':
		return p.node(kind, p.change(changeBoxToValue))
	case 's':
		return p.node(kind, p.change(changeBoxToStack))
	case 'r':
		return p.node(kind, p.change(changeInOutToOut))
	}
	var set uint64
	for _, c := range &changeBits {
		if set == 0 && letter == c.letter || set != 0 && p.eat(c.letter-'a'+'A') {
			set |= c.bit
		}
	}
	if set == 0 {
		return nil
	}
	return p.node(kind, p.change(set))
}

// constants adds a propagated constant to n. A struct is followed by those of its fields.
func (p *parser) constants(n *Node) *Node {
	isStruct := p.peek() == 'S'
	if !p.addConstant(n) {
		return nil
	}
	for isStruct && p.addConstant(n) {
	}
	return n
}

// addConstant consumes nothing unless a whole constant comes next, since its letters
// could also start the change to the next argument.
func (p *parser) addConstant(n *Node) bool {
	start := p.pos
	var what uint64
	var payload *Node
	complete := true
	switch p.next() {
	case 'S':
		what = changeToStruct
	case 'f':
		what = changeToFunction
	case 'g':
		what = changeToGlobal
	case 'k':
		what = changeToKeyPath
	case 'i':
		what, payload = changeToInteger, p.payload(p.runOf(decimalDigits))
		complete = payload != nil
	case 'd':
		what, payload = changeToFloat, p.payload(p.runOf(decimalDigits))
		complete = payload != nil
	case 's':
		what, payload = changeToString, p.spell(FunctionSignatureSpecializationParamPayload, &stringEncodings)
		complete = payload != nil
	default:
		complete = false
	}
	if !complete {
		p.pos = start
		return false
	}
	p.addOptional(p.add(n, p.change(what)), payload)
	return true
}

// popPropagated rebuilds an argument with the names and types that its changes take from
// the stack. It works from the last change back, as the stack requires.
func (p *parser) popPropagated(argument *Node) *Node {
	mark := len(p.pending)
	for i, child := range slices.Backward(argument.Children) {
		if child.Kind != FunctionSignatureSpecializationParamKind {
			continue
		}
		switch child.Index {
		case changeToStruct:
			p.pending = append(p.pending, p.pop(Type))
		case changeToClosure, changeToEscapingClosure, changeToKeyPath:
			for p.top().Kind == Type {
				p.hold(p.pop(Type))
			}
			fallthrough
		case changeToFunction, changeToGlobal, changeToString:
			name := p.pop(Identifier)
			if name == nil {
				return nil
			}
			text := name.Text
			if child.Index == changeToString {
				text = strings.TrimPrefix(text, "_") // escapes a leading digit or underscore
			}
			p.hold(p.text(FunctionSignatureSpecializationParamPayload, text))
		}
		if inline := argument.Child(i + 1); inline.is(FunctionSignatureSpecializationParamPayload) {
			p.hold(inline)
		}
		p.hold(child)
	}
	return p.gatherReversed(argument.Kind, mark)
}
