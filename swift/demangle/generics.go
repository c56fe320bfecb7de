package demangle

// archetypeOperators follow "Q".
var archetypeOperators = family{
	'O': {kind: OpaqueReturnTypeOf, takes: of{aContext}},
	'P': {kind: Pack, parse: (*parser).pack, result: typed},
	'R': {kind: OpaqueReturnType, parse: (*parser).laterOpaqueResult, result: typed},
	'S': {family: &family{
		'd': {kind: SILPackDirect, parse: (*parser).pack, result: typed},
		'i': {kind: SILPackIndirect, parse: (*parser).pack, result: typed},
	}},
	'X': {kind: DependentMemberType, parse: (*parser).memberType},
	'Y': {kind: DependentMemberType, parse: (*parser).memberType},
	'Z': {kind: DependentMemberType, parse: (*parser).memberType},
	'a': {kind: AssociatedTypeRef, takes: of{aBareType, anIdentifier}, result: substitutable},
	'e': {kind: PackElement, parse: (*parser).packElement, result: typed},
	'o': {kind: OpaqueType, parse: (*parser).opaqueType, result: substitutable},
	'p': {kind: PackExpansion, takes: of{aBareType, aBareType}, result: typed},
	'r': {kind: OpaqueReturnType, parse: (*parser).opaqueResult, result: typed},
	'x': {kind: DependentMemberType, parse: (*parser).memberType},
	'y': {kind: DependentMemberType, parse: (*parser).memberType},
	'z': {kind: DependentMemberType, parse: (*parser).memberType},
}

func (p *parser) pack(kind Kind) *Node { return p.popList(kind, aType) }

func (p *parser) packElement(kind Kind) *Node {
	return p.node(kind, p.pop(Type).Child(0), p.ordinalNode(PackElementLevel))
}

// opaqueResult is a declaration's first "some" type. Its parent node is left empty: what
// Swift keeps there serves only to mangle the tree again.
func (p *parser) opaqueResult(kind Kind) *Node {
	return p.node(kind, p.leaf(OpaqueReturnTypeParent))
}

func (p *parser) laterOpaqueResult(kind Kind) *Node {
	return p.node(kind, p.ordinalNode(OpaqueReturnTypeIndex), p.leaf(OpaqueReturnTypeParent))
}

// opaqueType reads a use of another declaration's "some" type.
func (p *parser) opaqueType(kind Kind) *Node {
	conformances := p.popRetroactiveConformances()
	mark := len(p.pending)
	if !p.holdArgumentLists() {
		return nil
	}
	arguments := p.gatherReversed(TypeList, mark)
	return p.addOptional(p.node(kind, p.popAny(), p.ordinalNode(Index), arguments), conformances)
}

// genericParameterType reads a depth and an index. Depth 0 and the first parameter have
// short forms, and "s" is the Self of a constrained existential.
func (p *parser) genericParameterType(kind Kind) *Node {
	switch {
	case p.eat('z'):
		return &firstParameter
	case p.eat('s'):
		return p.typ(p.leaf(ConstrainedExistentialSelf))
	case p.eat('d'):
		return p.typ(p.node(kind, p.successor(Index), p.ordinalNode(Index)))
	}
	return p.typ(p.node(kind, &indexZero, p.successor(Index)))
}

// successor reads an INDEX that counts from 1, because 0 is written in another way.
func (p *parser) successor(kind Kind) *Node {
	n := p.ordinalNode(kind)
	if n != nil {
		n.Index++
	}
	return n
}

// memberType reads an associated type. The operator's last letter says what it is a
// member of, and is a capital for a path of several names.
func (p *parser) memberType(Kind) *Node {
	letter := p.name[p.pos-1]
	var base *Node
	switch letter {
	case 'y', 'Y':
		if base = p.genericParameterType(DependentGenericParamType); base == nil {
			return nil
		}
	case 'z', 'Z':
		base = &firstParameter
	}
	return p.popMember(base, isUpper(letter))
}

// popMember reads the name or path of an associated type of base. If base is nil, it is
// on the stack below them.
func (p *parser) popMember(base *Node, isPath bool) *Node {
	var names []*Node
	if !isPath {
		names = []*Node{p.popAssociatedTypeName()}
	} else if path := p.operand(anAssociatedTypePath); path != nil {
		names = path.Children
	} else {
		return nil
	}
	if base == nil {
		base = p.pop(Type)
	}
	for _, name := range names {
		base = p.typ(p.node(DependentMemberType, base, name))
	}
	return p.remember(base)
}

// popAssociatedTypeName reads a name and, if it is given, the protocol that declares it.
func (p *parser) popAssociatedTypeName() *Node {
	if protocol := p.popMarkedProtocol(); protocol != nil {
		return p.node(DependentAssociatedTypeRef, p.pop(Identifier), protocol)
	}
	return p.node(DependentAssociatedTypeRef, p.pop(Identifier))
}

func (p *parser) genericType(kind Kind) *Node {
	return p.node(kind, p.pop(DependentGenericSignature), p.pop(Type))
}

// generic puts the type t under a signature, if there is one.
func (p *parser) generic(signature, t *Node) *Node {
	if signature == nil {
		return t
	}
	return p.typ(p.node(DependentGenericType, signature, t))
}

func (p *parser) oneParameterSignature(kind Kind) *Node {
	mark := len(p.pending)
	p.hold(p.index(DependentGenericParamCount, 1))
	return p.gatherSignature(kind, mark)
}

// genericSignature reads the number of parameters at each depth.
func (p *parser) genericSignature(kind Kind) *Node {
	mark := len(p.pending)
	for !p.eat('l') {
		if p.eat('z') {
			p.hold(p.index(DependentGenericParamCount, 0))
		} else if count := p.successor(DependentGenericParamCount); count != nil {
			p.hold(count)
		} else {
			return nil
		}
	}
	return p.gatherSignature(kind, mark)
}

// gatherSignature adds the requirements on the stack to the counts held since mark.
func (p *parser) gatherSignature(kind Kind, mark int) *Node {
	all := p.stack
	for p.popIf(isRequirement) != nil {
	}
	p.pending = append(p.pending, all[len(p.stack):]...)
	return p.gather(kind, mark)
}

// requirementSubject says how the constrained type of a requirement is written.
type requirementSubject uint8

const (
	onParameter  requirementSubject = iota // a generic parameter, after the operator
	onMember                               // the same, with an associated type on the stack
	onMemberPath                           // the same, with a path of them
	onType                                 // any type, on the stack
)

// A requirementRule describes an operator that follows "R".
type requirementRule struct {
	kind       Kind
	subject    requirementSubject
	constraint operand
}

var requirementRules = [128]requirementRule{
	'p': {DependentGenericConformanceRequirement, onMember, aProtocol},
	'P': {DependentGenericConformanceRequirement, onMemberPath, aProtocol},
	'Q': {DependentGenericConformanceRequirement, onType, aProtocol},
	'b': {DependentGenericConformanceRequirement, onParameter, aType},
	'c': {DependentGenericConformanceRequirement, onMember, aType},
	'C': {DependentGenericConformanceRequirement, onMemberPath, aType},
	'B': {DependentGenericConformanceRequirement, onType, aType},
	's': {DependentGenericSameTypeRequirement, onParameter, aType},
	't': {DependentGenericSameTypeRequirement, onMember, aType},
	'T': {DependentGenericSameTypeRequirement, onMemberPath, aType},
	'S': {DependentGenericSameTypeRequirement, onType, aType},
	'l': {DependentGenericLayoutRequirement, onParameter, 0},
	'm': {DependentGenericLayoutRequirement, onMember, 0},
	'M': {DependentGenericLayoutRequirement, onMemberPath, 0},
	'L': {DependentGenericLayoutRequirement, onType, 0},
	'i': {DependentGenericInverseConformanceRequirement, onParameter, aNumber},
	'j': {DependentGenericInverseConformanceRequirement, onMember, aNumber},
	'J': {DependentGenericInverseConformanceRequirement, onMemberPath, aNumber},
	'I': {DependentGenericInverseConformanceRequirement, onType, aNumber},
	'h': {DependentGenericSameShapeRequirement, onParameter, aType},
	'v': {DependentGenericParamPackMarker, onParameter, 0},
	'V': {DependentGenericParamValueMarker, onParameter, aType},
}

// requirement reads one requirement. With no letter, a parameter conforms to a protocol.
func (p *parser) requirement(kind Kind) *Node {
	r := requirementRule{kind, onParameter, aProtocol}
	if c := p.peek(); int(c) < len(requirementRules) && requirementRules[c].kind != 0 {
		r = requirementRules[p.next()]
	}
	switch {
	case r.kind == DependentGenericLayoutRequirement:
		return p.layoutConstraint(p.node(r.kind, p.subject(r.subject)))
	case r.constraint == 0:
		return p.node(r.kind, p.subject(r.subject))
	case r.constraint == aNumber:
		inverted := p.ordinalNode(Number)
		return p.node(r.kind, p.subject(r.subject), inverted)
	}
	return p.node(r.kind, p.subject(r.subject), p.operand(r.constraint))
}

func (p *parser) subject(form requirementSubject) *Node {
	if form == onType {
		return p.pop(Type)
	}
	parameter := p.genericParameterType(DependentGenericParamType)
	if form == onParameter || parameter == nil {
		return parameter
	}
	return p.popMember(parameter, form == onMemberPath)
}

// layoutConstraints gives each layout's name, and how many of a size and an alignment
// follow its letter. swift-demangle has no name for the last two.
var layoutConstraints = [128]struct {
	name    string
	numbers int
}{
	'C': {"AnyObject", 0},
	'D': {"_NativeClass", 0},
	'E': {"_Trivial", 2},
	'M': {"_TrivialAtMost", 2},
	'N': {"_NativeRefCountedObject", 0},
	'R': {"_RefCountedObject", 0},
	'T': {"_Trivial", 0},
	'U': {"_UnknownLayout", 0},
	'e': {"_Trivial", 1},
	'm': {"_TrivialAtMost", 1},
	'B': {"", 0},
	'S': {"", 1},
}

// layoutConstraint reads a layout, and adds it to the requirement n.
func (p *parser) layoutConstraint(n *Node) *Node {
	c := p.oneOf("BCDEMNRSTUem")
	if c == 0 {
		return nil
	}
	n = p.add(n, p.text(Identifier, p.name[p.pos-1:p.pos]))
	for range layoutConstraints[c].numbers {
		n = p.add(n, p.ordinalNode(Number))
	}
	return n
}
