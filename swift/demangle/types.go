package demangle

// specialTypeOperators follow "X".
var specialTypeOperators = family{
	'A': {kind: EscapingAutoClosureType, parse: (*parser).functionType, result: typed},
	'B': {kind: ObjCBlock, parse: (*parser).functionType, result: typed},
	'C': {kind: CFunctionPointer, parse: (*parser).functionType, result: typed},
	'D': {kind: DynamicSelf, takes: of{aType}, result: typed},
	'E': {kind: NoEscapeFunctionType, parse: (*parser).functionType, result: typed},
	'G': {kind: ExtendedExistentialTypeShape, takes: of{aSignature, aType}},
	'K': {kind: AutoClosureType, parse: (*parser).functionType, result: typed},
	'L': {kind: EscapingObjCBlock, parse: (*parser).functionType, result: typed},
	'M': {kind: Metatype, takes: of{aRepresentation, aType}, result: typed},
	'P': {kind: ConstrainedExistential, takes: of{aType, aRequirementList}, result: typed},
	'S': {family: &family{
		'A': {kind: SugaredInlineArray, takes: of{aType, aType}, result: typed},
		'D': {kind: SugaredDictionary, takes: of{aType, aType}, result: typed},
		'a': {kind: SugaredArray, takes: of{aType}, result: typed},
		'p': {kind: SugaredParen, takes: of{aType}, result: typed},
		'q': {kind: SugaredOptional, takes: of{aType}, result: typed},
	}},
	'U': {kind: UncurriedFunctionType, parse: (*parser).functionType, result: typed},
	'X': {kind: SILBoxTypeWithLayout, parse: (*parser).genericBox, result: typed},
	'Y': {kind: OtherNominalType, parse: (*parser).nominal, result: substitutable},
	'Z': {kind: AnonymousContext, parse: (*parser).anonymousContext},
	'b': {kind: SILBoxType, takes: of{aType}, result: typed},
	'c': {kind: ProtocolListWithClass, takes: of{aProtocolList, aType}, result: typed},
	'e': {kind: ErrorType, result: typed},
	'f': {kind: ThinFunctionType, parse: (*parser).functionType, result: typed},
	'g': {kind: ExtendedExistentialTypeShape, takes: of{aType}},
	'j': {kind: SymbolicExtendedExistentialType, parse: (*parser).symbolicExistential, result: typed},
	'l': {kind: ProtocolListWithAnyObject, takes: of{aProtocolList}, result: typed},
	'm': {kind: ExistentialMetatype, takes: of{aRepresentation, aType}, result: typed},
	'o': {kind: Unowned, takes: of{aType}, result: typed},
	'p': {kind: ExistentialMetatype, takes: of{aType}, result: typed},
	'u': {kind: Unmanaged, takes: of{aType}, result: typed},
	'w': {kind: Weak, takes: of{aType}, result: typed},
	'x': {kind: SILBoxTypeWithLayout, parse: (*parser).box, result: typed},
	'z': {family: &family{
		'B': {kind: ObjCBlock, parse: (*parser).clangFunctionType, result: typed},
		'C': {kind: CFunctionPointer, parse: (*parser).clangFunctionType, result: typed},
	}},
}

// annotationOperators follow "Y". They qualify a function type or one of its parameters.
var annotationOperators = family{
	'A': {kind: IsolatedAnyFunctionType},
	'C': {kind: NonIsolatedCallerFunctionType},
	'K': {kind: TypedThrowsAnnotation, takes: of{aBareType}},
	'T': {kind: SendingResultFunctionType},
	'a': {kind: AsyncAnnotation},
	'b': {kind: ConcurrentFunctionType},
	'c': {kind: GlobalActorFunctionType, takes: of{aBareType}},
	'g': {kind: ConstValue, takes: of{aBareType}, result: typed},
	'i': {kind: Isolated, takes: of{aBareType}, result: typed},
	'j': {kind: DifferentiableFunctionType, parse: (*parser).differentiability},
	'k': {kind: NoDerivative, takes: of{aBareType}, result: typed},
	't': {kind: CompileTimeLiteral, takes: of{aBareType}, result: typed},
	'u': {kind: Sending, takes: of{aBareType}, result: typed},
}

var metatypeRepresentations = spelling{'t': "@thin", 'T': "@thick", 'o': "@objc_metatype"}

func (p *parser) functionType(kind Kind) *Node { return p.popFunctionType(kind, nil) }

func (p *parser) clangFunctionType(kind Kind) *Node {
	clangType := p.clangType()
	if clangType == nil {
		return nil
	}
	return p.popFunctionType(kind, clangType)
}

// clangType reads a length and a type in C++'s mangling.
func (p *parser) clangType() *Node {
	text := p.take(p.natural())
	if text == "" {
		return nil
	}
	return p.text(ClangType, text)
}

// popFunctionType reads a result, parameters and annotations. The node has them in the
// opposite order.
func (p *parser) popFunctionType(kind Kind, clangType *Node) *Node {
	mark := len(p.pending)
	p.hold(clangType)
	if k := p.top().Kind; k != Type && k != EmptyList {
		p.hold(p.pop(SendingResultFunctionType))
		p.hold(p.popIf(isIsolation))
		p.hold(p.pop(DifferentiableFunctionType))
		p.hold(p.popIf(isThrows))
		p.hold(p.pop(ConcurrentFunctionType))
		p.hold(p.pop(AsyncAnnotation))
	}
	p.pending = append(p.pending, p.node(ArgumentTuple, p.popTypeOrVoid()), p.node(ReturnType, p.popTypeOrVoid()))
	return p.gather(kind, mark)
}

func (p *parser) popTypeOrVoid() *Node {
	if p.pop(EmptyList) != nil {
		return &voidType
	}
	return p.pop(Type)
}

func (p *parser) tuple(kind Kind) *Node { return p.popList(kind, aTupleElement) }

func (p *parser) popTupleElement() *Node {
	mark := len(p.pending)
	p.hold(p.pop(VariadicMarker))
	if name := p.pop(Identifier); name != nil {
		p.hold(p.text(TupleElementName, name.Text))
	}
	p.pending = append(p.pending, p.pop(Type))
	return p.gather(TupleElement, mark)
}

func (p *parser) existential(Kind) *Node { return p.operand(aProtocolList) }

// symbolicExistential reads a reference to an existential's shape, and its arguments.
func (p *parser) symbolicExistential(kind Kind) *Node {
	conformances := p.popRetroactiveConformances()
	arguments := p.node(TypeList, p.popRun(Type)...)
	shape := p.pop(UniqueExtendedExistentialTypeShapeSymbolicReference)
	if shape == nil {
		shape = p.pop(NonUniqueExtendedExistentialTypeShapeSymbolicReference)
	}
	return p.addOptional(p.node(kind, shape, arguments), conformances)
}

// integer reads the value of an integer generic argument. A negative one is held in
// two's complement.
func (p *parser) integer(kind Kind) *Node {
	if !p.eat('n') {
		return p.ordinalNode(kind)
	}
	n := p.ordinalNode(NegativeInteger)
	if n != nil {
		n.Index = -n.Index
	}
	return n
}

// box reads the fields of a SIL box. The mutable ones are written as inout.
func (p *parser) box(kind Kind) *Node {
	layout := p.popList(SILBoxLayout, aType)
	if layout == nil {
		return nil
	}
	for i, t := range layout.Children {
		if inner := t.Child(0); inner.is(InOut) && inner.Child(0) != nil {
			layout.Children[i] = p.node(SILBoxMutableField, p.typ(inner.Child(0)))
		} else {
			layout.Children[i] = p.node(SILBoxImmutableField, t)
		}
	}
	return p.node(kind, layout)
}

func (p *parser) genericBox(kind Kind) *Node {
	signature, arguments := p.pop(DependentGenericSignature), p.popList(TypeList, aType)
	return p.add(p.add(p.box(kind), signature), arguments)
}
