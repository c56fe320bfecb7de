package demangle

import "slices"

// entityOperators follow "f".
var entityOperators = family{
	'A': {kind: DefaultArgumentInitializer, takes: of{aContext, aNumber}},
	'C': {kind: Allocator, parse: (*parser).unnamedDeclaration},
	'D': {kind: Deallocator, takes: of{aContext}},
	'E': {kind: IVarDestroyer, takes: of{aContext}},
	'F': {kind: PropertyWrappedFieldInitAccessor, takes: of{aContext}},
	'M': {family: &macroOperators},
	'P': {kind: PropertyWrapperBackingInitializer, takes: of{aContext}},
	'U': {kind: ExplicitClosure, parse: (*parser).closure},
	'W': {kind: PropertyWrapperInitFromProjectedValue, takes: of{aContext}},
	'Z': {kind: IsolatedDeallocator, takes: of{aContext}},
	'c': {kind: Constructor, parse: (*parser).unnamedDeclaration},
	'd': {kind: Destructor, takes: of{aContext}},
	'e': {kind: IVarInitializer, takes: of{aContext}},
	'i': {kind: Initializer, takes: of{aContext}},
	'm': {kind: Macro, parse: (*parser).declaration},
	'p': {kind: GenericTypeParamDecl, parse: (*parser).declaration},
	'u': {kind: ImplicitClosure, parse: (*parser).closure},
}

// macroOperators follow "fM".
var macroOperators = family{
	'X': {kind: MacroExpansionLoc, parse: (*parser).macroLocation},
	'a': {kind: AccessorAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'b': {kind: BodyAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'c': {kind: ConformanceAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'e': {kind: ExtensionAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'f': {kind: FreestandingMacroExpansion, parse: (*parser).macroExpansion},
	'm': {kind: MemberAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'p': {kind: PeerAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'q': {kind: PreambleAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'r': {kind: MemberAttributeAttachedMacroExpansion, parse: (*parser).macroExpansion},
	'u': {kind: MacroExpansionUniqueName, parse: (*parser).macroExpansion},
}

// accessorOperators follow the "v" of a variable or the "i" of a subscript.
var accessorOperators = family{
	'G': {kind: GlobalGetter},
	'M': {kind: ModifyAccessor},
	'W': {kind: DidSet},
	'a': {family: &family{
		'O': {kind: OwningMutableAddressor},
		'P': {kind: NativePinningMutableAddressor},
		'o': {kind: NativeOwningMutableAddressor},
		'u': {kind: UnsafeMutableAddressor},
	}},
	'b': {kind: BorrowAccessor},
	'g': {kind: Getter},
	'i': {kind: InitAccessor},
	'l': {family: &family{
		'O': {kind: OwningAddressor},
		'o': {kind: NativeOwningAddressor},
		'p': {kind: NativePinningAddressor},
		'u': {kind: UnsafeAddressor},
	}},
	'm': {kind: MaterializeForSet},
	'r': {kind: ReadAccessor},
	's': {kind: Setter},
	'w': {kind: WillSet},
	'x': {kind: Modify2Accessor},
	'y': {kind: Read2Accessor},
	'z': {kind: MutateAccessor},
}

func (p *parser) nominal(kind Kind) *Node {
	name := p.popIf(isDeclName)
	return p.node(kind, p.popContext(), name)
}

func (p *parser) extension(kind Kind) *Node {
	signature := p.pop(DependentGenericSignature)
	return p.addOptional(p.node(kind, p.popModule(), p.popNominal()), signature)
}

func (p *parser) anonymousContext(kind Kind) *Node {
	arguments := p.popList(TypeList, aType)
	return p.node(kind, p.pop(Identifier), p.popContext(), arguments)
}

// function reads a function, whose type has no operator of its own.
func (p *parser) function(kind Kind) *Node {
	signature := p.pop(DependentGenericSignature)
	return p.popDeclaration(kind, p.generic(signature, p.typ(p.functionType(FunctionType))))
}

func (p *parser) declaration(kind Kind) *Node { return p.popDeclaration(kind, p.pop(Type)) }

// popDeclaration reads the context, name and any argument labels that precede the type t.
func (p *parser) popDeclaration(kind Kind, t *Node) *Node {
	labels := p.popLabels(t)
	name := p.popIf(isDeclName)
	if labels == nil {
		return p.node(kind, p.popContext(), name, t)
	}
	return p.node(kind, p.popContext(), name, labels, t)
}

// unnamedDeclaration reads an initializer or a subscript. A private one has its
// discriminator after its type.
func (p *parser) unnamedDeclaration(kind Kind) *Node {
	private, t := p.pop(PrivateDeclName), p.pop(Type)
	if labels := p.popLabels(t); labels != nil {
		return p.addOptional(p.node(kind, p.popContext(), labels, t), private)
	}
	return p.addOptional(p.node(kind, p.popContext(), t), private)
}

func (p *parser) variable(kind Kind) *Node  { return p.accessor(p.declaration(kind)) }
func (p *parser) subscript(kind Kind) *Node { return p.accessor(p.unnamedDeclaration(kind)) }

// accessor reads which accessor of storage is meant. "p" is the storage itself.
func (p *parser) accessor(storage *Node) *Node {
	if p.eat('p') {
		return storage
	}
	r := p.rule(&accessorOperators)
	if r == nil {
		return nil
	}
	return p.node(r.kind, storage)
}

func (p *parser) closure(kind Kind) *Node {
	t := p.pop(Type)
	return p.node(kind, p.popContext(), p.ordinalNode(Number), t)
}

func (p *parser) typeMangling(kind Kind) *Node {
	t := p.pop(Type)
	if labels := p.popLabels(t); labels != nil {
		return p.node(kind, labels, t)
	}
	return p.node(kind, t)
}

// popLabels reads the argument labels of a declaration of type t: one for each
// parameter, or "y" if none has a label. It returns nil if there is no list.
func (p *parser) popLabels(t *Node) *Node {
	if !p.labelsInTuple && p.pop(EmptyList) != nil {
		return &noLabels
	}
	parameters := parametersOf(t)
	count := 1
	if parameters.is(Tuple) {
		count = len(parameters.Children)
	}
	switch {
	case parameters == nil || count == 0:
		return nil
	case p.labelsInTuple:
		return p.labelsFromTuple(parameters)
	case count > len(p.operands()):
		return nil
	}
	rest := len(p.stack) - count
	for _, label := range p.stack[rest:] {
		if label.Kind != Identifier && label.Kind != FirstElementMarker {
			return nil
		}
	}
	labels := p.labelList(p.stack[rest:])
	p.stack = p.stack[:rest]
	return labels
}

// labelsFromTuple moves the labels out of a Swift 4 parameter tuple. No substitution
// refers to a tuple, so it is safe to change.
func (p *parser) labelsFromTuple(parameters *Node) *Node {
	if parameters.Kind != Tuple {
		return &noLabels
	}
	mark := len(p.pending)
	for _, element := range parameters.Children {
		label := &firstElement
		if name := element.Find(TupleElementName); name != nil {
			label = p.text(Identifier, name.Text)
			element.Children = slices.DeleteFunc(element.Children, func(n *Node) bool { return n == name })
		}
		p.hold(label)
	}
	labels := p.labelList(p.pending[mark:])
	p.pending = p.pending[:mark]
	return labels
}

// labelList makes a list of labels, which is empty if they are all "_".
func (p *parser) labelList(labels []*Node) *Node {
	for _, label := range labels {
		if label.Kind == Identifier {
			return p.node(LabelList, labels...)
		}
	}
	return &noLabels
}

// parametersOf returns the parameter tuple, or lone parameter, of a Swift function type.
func parametersOf(t *Node) *Node {
	f := t.Child(0)
	if f.is(DependentGenericType) {
		f = f.Child(1).Child(0)
	}
	if !f.is(FunctionType) && !f.is(NoEscapeFunctionType) {
		return nil
	}
	return f.Find(ArgumentTuple).Child(0).Child(0)
}

func (p *parser) macroExpansion(kind Kind) *Node {
	macro := p.pop(Identifier)
	var private, attachedTo *Node
	if kind == FreestandingMacroExpansion {
		private = p.pop(PrivateDeclName)
	} else if isAttachedMacro(kind) {
		attachedTo = p.popIf(isDeclName)
	}
	context := p.popIf(isMacroContext)
	if context == nil {
		context = p.popContext()
	}
	n := p.addOptional(p.node(kind, context), attachedTo)
	return p.addOptional(p.add(p.add(n, macro), p.ordinalNode(Number)), private)
}

// macroLocation reads a module, a file, a line and a column.
func (p *parser) macroLocation(kind Kind) *Node {
	file := p.pop(Identifier)
	return p.node(kind, p.pop(Identifier), file, p.ordinalNode(Index), p.ordinalNode(Index))
}
