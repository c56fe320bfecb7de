package demangle

// operand names a nonterminal that an operator takes from the stack.
type operand uint8

const (
	_ operand = iota
	anything
	aType
	aBareType // without its Type wrapper
	aNominal  // likewise, and it must be a nominal type
	aTypeList
	aTupleElement
	aProtocol
	aProtocolList
	aModule
	aContext
	anEntity
	anIdentifier
	aDeclName
	aSignature
	aRequirement
	aRequirementList
	anAssociatedType
	anAssociatedTypePath
	aConformance // as a declaration: a type, a protocol and a module
	anyConformance
	aConformanceList
	aConformanceRef
	aDependentConformance
	anAssociatedConformance

	// These follow the operator in the name, rather than precede it.
	aNumber
	aConformanceIndex
	aRepresentation
)

func (p *parser) operand(o operand) *Node {
	switch o {
	case anything:
		return p.popAny()
	case aType:
		return p.pop(Type)
	case aBareType:
		return p.pop(Type).Child(0)
	case aNominal:
		return p.popNominal()
	case aTypeList:
		return p.popList(TypeList, aType)
	case aTupleElement:
		return p.popTupleElement()
	case aProtocol:
		return p.popProtocol()
	case aProtocolList:
		return p.node(ProtocolList, p.popList(TypeList, aProtocol))
	case aModule:
		return p.popModule()
	case aContext:
		return p.popContext()
	case anEntity:
		return p.popIf(isEntity)
	case anIdentifier:
		return p.pop(Identifier)
	case aDeclName:
		return p.popIf(isDeclName)
	case aSignature:
		return p.pop(DependentGenericSignature)
	case aRequirement:
		return p.popIf(isRequirement)
	case aRequirementList:
		return p.popSequence(ConstrainedExistentialRequirementList, aRequirement)
	case anAssociatedType:
		return p.popAssociatedTypeName()
	case anAssociatedTypePath:
		return p.popSequence(AssocTypePath, anAssociatedType)
	case aConformance:
		return p.popConformance()
	case anyConformance:
		return p.popIf(isAnyConformance)
	case aConformanceList:
		return p.popList(AnyProtocolConformanceList, anyConformance)
	case aConformanceRef:
		return p.popConformanceRef()
	case aDependentConformance:
		return p.popIf(isDependentConformance)
	case anAssociatedConformance:
		return p.build(DependentAssociatedConformance, of{aType, aProtocol})
	case aNumber:
		return p.ordinalNode(Number)
	case aConformanceIndex:
		return p.conformanceIndex()
	case aRepresentation:
		return p.spell(MetatypeRepresentation, &metatypeRepresentations)
	}
	return nil
}

// of lists a node's children, in the order of the name and of the tree.
type of [3]operand

// build makes a node from operands, which it takes last first.
func (p *parser) build(kind Kind, children of) *Node {
	switch {
	case children[0] == 0:
		return p.leaf(kind)
	case children[1] == 0:
		return p.node(kind, p.operand(children[0]))
	case children[2] == 0:
		second := p.operand(children[1])
		return p.node(kind, p.operand(children[0]), second)
	}
	third, second := p.operand(children[2]), p.operand(children[1])
	return p.node(kind, p.operand(children[0]), second, third)
}

func (p *parser) popModule() *Node {
	if name := p.pop(Identifier); name != nil {
		return p.text(Module, name.Text)
	}
	return p.pop(Module)
}

func (p *parser) popContext() *Node {
	switch p.top().Kind {
	case Identifier, Module:
		return p.popModule()
	case Type:
		if n := p.pop(Type).Child(0); isContext(n.kind()) {
			return n
		}
		return nil
	}
	return p.popIf(isContext)
}

func (p *parser) popNominal() *Node {
	if n := p.pop(Type).Child(0); isNominal(n.kind()) {
		return n
	}
	return nil
}

// popProtocol reads a protocol, whose "P" is left out where nothing else could stand.
func (p *parser) popProtocol() *Node {
	if k := p.top().Kind; k == Type || isProtocolReference(k) {
		return p.popMarkedProtocol()
	}
	name := p.popIf(isDeclName)
	return p.typ(p.node(Protocol, p.popContext(), name))
}

// popMarkedProtocol reads a protocol that is already known to be one.
func (p *parser) popMarkedProtocol() *Node {
	n := p.top()
	if n.Kind == Type {
		n = n.Child(0)
	}
	if !n.is(Protocol) && !isProtocolReference(n.kind()) {
		return nil
	}
	return p.popAny()
}

func (p *parser) popConformance() *Node {
	signature := p.pop(DependentGenericSignature)
	module, protocol := p.popModule(), p.popProtocol()
	behavior := p.pop(Identifier) // only the property behaviors of Swift 4 have one
	subject := p.generic(signature, p.pop(Type))
	return p.addOptional(p.node(ProtocolConformance, subject, protocol, module), behavior)
}

func (p *parser) popConformanceRef() *Node {
	if k := p.top().Kind; k == ProtocolConformanceRefInTypeModule || k == ProtocolConformanceRefInProtocolModule {
		return p.popAny()
	}
	return p.build(ProtocolConformanceRefInOtherModule, of{aProtocol, aModule})
}

// conformanceIndex reads a position in a witness table, offset by two: 1 is "unknown".
func (p *parser) conformanceIndex() *Node {
	switch i := p.ordinal(); {
	case i < 1:
		return nil
	case i == 1:
		return p.leaf(UnknownIndex)
	default:
		return p.index(Index, uint64(i-2))
	}
}
