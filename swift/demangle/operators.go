package demangle

// A rule says what one operator builds. Most only name a kind and its operands. The rest
// have a production, which is given that kind, or lead to a family of longer operators.
type rule struct {
	kind   Kind
	takes  of
	result result
	parse  func(*parser, Kind) *Node
	family *family
}

// result says what becomes of the node that a rule builds.
type result uint8

const (
	plain         result = iota
	typed                // it is wrapped in a Type
	substitutable        // it is wrapped, and later operators may refer to it
)

// A family holds the rules for the operators that share a prefix, by their next letter.
type family [128]rule

// operator reads one operator and applies its rule.
func (p *parser) operator() *Node {
	r := p.rule(&operators)
	var n *Node
	switch {
	case r == nil:
		return nil
	case r.parse != nil:
		n = r.parse(p, r.kind)
	default:
		n = p.build(r.kind, r.takes)
	}
	if r.result == plain {
		return n
	}
	n = p.typ(n)
	if r.result == substitutable {
		p.remember(n)
	}
	return n
}

// rule consumes the letters of one operator. It returns nil if they spell none.
func (p *parser) rule(f *family) *rule {
	for {
		c := p.next()
		if int(c) >= len(f) {
			return nil
		}
		r := &f[c]
		if r.kind != 0 {
			return r
		}
		if f = r.family; f == nil {
			return nil
		}
	}
}

// operators lacks only identifiers, substitutions and symbolic references, which run reads.
var operators = family{
	'B': {kind: BuiltinTypeName, parse: (*parser).builtinType, result: typed},
	'C': {kind: Class, parse: (*parser).nominal, result: substitutable},
	'D': {kind: TypeMangling, parse: (*parser).typeMangling},
	'E': {kind: Extension, parse: (*parser).extension},
	'F': {kind: Function, parse: (*parser).function},
	'G': {kind: Type, parse: (*parser).boundGenericType, result: substitutable},
	'H': {family: &conformanceOperators},
	'I': {kind: ImplFunctionType, parse: (*parser).implFunctionType, result: typed},
	'K': {kind: ThrowsAnnotation},
	'L': {kind: LocalDeclName, parse: (*parser).discriminatedName},
	'M': {family: &metadataOperators},
	'N': {kind: TypeMetadata, takes: of{aType}},
	'O': {kind: Enum, parse: (*parser).nominal, result: substitutable},
	'P': {kind: Protocol, parse: (*parser).nominal, result: substitutable},
	'Q': {family: &archetypeOperators},
	'R': {kind: DependentGenericConformanceRequirement, parse: (*parser).requirement},
	'S': {kind: Type, parse: (*parser).standardSubstitution},
	'T': {family: &thunkOperators},
	'V': {kind: Structure, parse: (*parser).nominal, result: substitutable},
	'W': {family: &witnessOperators},
	'X': {family: &specialTypeOperators},
	'Y': {family: &annotationOperators},
	'Z': {kind: Static, takes: of{anEntity}},
	'a': {kind: TypeAlias, parse: (*parser).nominal, result: substitutable},
	'c': {kind: FunctionType, parse: (*parser).functionType, result: typed},
	'd': {kind: VariadicMarker, parse: (*parser).marker},
	'f': {family: &entityOperators},
	'g': {kind: RetroactiveConformance, parse: (*parser).retroactiveConformance},
	'h': {kind: Shared, takes: of{aBareType}, result: typed},
	'i': {kind: Subscript, parse: (*parser).subscript},
	'l': {kind: DependentGenericSignature, parse: (*parser).oneParameterSignature},
	'm': {kind: Metatype, takes: of{aType}, result: typed},
	'n': {kind: Owned, takes: of{aBareType}, result: typed},
	'o': {kind: InfixOperator, parse: (*parser).operatorName},
	'p': {kind: ProtocolList, parse: (*parser).existential, result: typed},
	'q': {kind: DependentGenericParamType, parse: (*parser).genericParameterType},
	'r': {kind: DependentGenericSignature, parse: (*parser).genericSignature},
	's': {kind: Module, parse: (*parser).marker},
	't': {kind: Tuple, parse: (*parser).tuple, result: typed},
	'u': {kind: DependentGenericType, parse: (*parser).genericType, result: typed},
	'v': {kind: Variable, parse: (*parser).variable},
	'w': {kind: ValueWitness, parse: (*parser).valueWitness},
	'x': {kind: DependentGenericParamType, parse: (*parser).marker},
	'y': {kind: EmptyList, parse: (*parser).marker},
	'z': {kind: InOut, takes: of{aBareType}, result: typed},
	'_': {kind: FirstElementMarker, parse: (*parser).marker},
	'.': {kind: Suffix, parse: (*parser).suffix},
	'$': {kind: Integer, parse: (*parser).integer, result: typed},
}

// The commonest fixed trees are shared by all names.
var (
	emptyList      = Node{Kind: EmptyList}
	firstElement   = Node{Kind: FirstElementMarker}
	variadic       = Node{Kind: VariadicMarker}
	noLabels       = Node{Kind: LabelList}
	stdlibModule   = Node{Kind: Module, Text: stdlibName}
	voidType       = Node{Kind: Type, Children: []*Node{{Kind: Tuple}}}
	indexZero      = Node{Kind: Index, hasIndex: true}
	firstParameter = Node{Kind: Type, Children: []*Node{
		{Kind: DependentGenericParamType, Children: []*Node{&indexZero, &indexZero}},
	}}
)

// marker returns the shared tree of an operator that has no operands.
func (p *parser) marker(kind Kind) *Node {
	switch kind {
	case EmptyList:
		return &emptyList
	case FirstElementMarker:
		return &firstElement
	case VariadicMarker:
		return &variadic
	case Module:
		return &stdlibModule
	}
	return &firstParameter
}

// suffix takes the rest of the name, from the dot on. LLVM adds these.
func (p *parser) suffix(kind Kind) *Node {
	rest := p.name[p.pos-1:]
	p.pos = len(p.name)
	return p.text(kind, rest)
}
