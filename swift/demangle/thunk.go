package demangle

// thunkOperators follow "T".
var thunkOperators = family{
	'A': {kind: PartialApplyForwarder},
	'B': {kind: GenericSpecializationInResilienceDomain, parse: (*parser).genericSpecialization},
	'C': {kind: CoroutineContinuationPrototype, takes: of{aType}},
	'D': {kind: DynamicAttribute},
	'E': {kind: DistributedThunk},
	'F': {kind: DistributedAccessor},
	'G': {kind: GenericSpecializationNotReAbstracted, parse: (*parser).genericSpecialization},
	'H': {kind: KeyPathEqualsThunkHelper, parse: (*parser).keyPathIndexThunk},
	'I': {kind: DynamicallyReplaceableFunctionImpl},
	'J': {kind: AutoDiffFunction, parse: (*parser).derivative},
	'K': {kind: KeyPathGetterThunkHelper, parse: (*parser).keyPathThunk},
	'L': {kind: ProtocolRequirementsBaseDescriptor, takes: of{aProtocol}},
	'M': {kind: DefaultAssociatedTypeMetadataAccessor, takes: of{anAssociatedType}},
	'N': {kind: DefaultAssociatedConformanceAccessor, takes: of{aType, anAssociatedTypePath, aProtocol}},
	'O': {kind: NonObjCAttribute},
	'P': {kind: GenericPartialSpecializationNotReAbstracted, parse: (*parser).partialSpecialization},
	'Q': {kind: AsyncAwaitResumePartialFunction, takes: of{aNumber}},
	'R': {kind: ReabstractionThunkHelper, parse: (*parser).reabstractionThunk},
	'S': {kind: ProtocolSelfConformanceWitness, takes: of{anEntity}},
	'T': {family: &family{'I': {kind: SILThunkIdentity, takes: of{anEntity}}}},
	'U': {kind: ReabstractionThunkHelperWithGlobalActor, takes: of{anything, aType}},
	'V': {kind: VTableThunk, takes: of{anEntity, anEntity}},
	'W': {kind: ProtocolWitness, takes: of{aConformance, anEntity}},
	'X': {kind: DynamicallyReplaceableFunctionVar},
	'Y': {kind: AsyncSuspendResumePartialFunction, takes: of{aNumber}},
	'Z': {kind: PredefinedObjCAsyncCompletionHandlerImpl, parse: (*parser).completionHandler},
	'a': {kind: PartialApplyObjCForwarder},
	'b': {kind: BaseConformanceDescriptor, takes: of{aType, aProtocol}},
	'c': {kind: CurryThunk, takes: of{anEntity}},
	'd': {kind: DirectMethodReferenceAttribute},
	'e': {kind: OutlinedBridgedMethod, parse: (*parser).bridgedMethod},
	'f': {kind: FunctionSignatureSpecialization, parse: (*parser).signatureSpecialization},
	'g': {kind: GenericSpecialization, parse: (*parser).genericSpecialization},
	'h': {kind: KeyPathHashThunkHelper, parse: (*parser).keyPathIndexThunk},
	'i': {kind: InlinedGenericFunction, parse: (*parser).genericSpecialization},
	'j': {kind: DispatchThunk, takes: of{anEntity}},
	'k': {kind: KeyPathSetterThunkHelper, parse: (*parser).keyPathThunk},
	'l': {kind: AssociatedTypeDescriptor, takes: of{anAssociatedType}},
	'm': {kind: MergedFunction},
	'n': {kind: AssociatedConformanceDescriptor, takes: of{aType, anAssociatedTypePath, aProtocol}},
	'o': {kind: ObjCAttribute},
	'p': {kind: GenericPartialSpecialization, parse: (*parser).partialSpecialization},
	'q': {kind: MethodDescriptor, takes: of{anEntity}},
	'r': {kind: ReabstractionThunk, parse: (*parser).reabstractionThunk},
	's': {kind: GenericSpecializationPrespecialized, parse: (*parser).genericSpecialization},
	't': {kind: DroppedArgument, parse: (*parser).droppingSpecialization},
	'u': {kind: AsyncFunctionPointer},
	'v': {kind: OutlinedVariable, parse: (*parser).outlinedVariable},
	'w': {family: &family{
		'B': {kind: BackDeploymentFallback},
		'S': {kind: HasSymbolQuery},
		'b': {kind: BackDeploymentThunk},
		'c': {kind: CoroFunctionPointer},
		'd': {kind: DefaultOverride},
	}},
	'x': {kind: DynamicallyReplaceableFunctionKey},
	'y': {kind: ReabstractionThunkHelperWithSelf, parse: (*parser).reabstractionThunk},
	'z': {kind: ObjCAsyncCompletionHandlerImpl, parse: (*parser).completionHandler},
}

// reabstractionThunk reads the types converted from and to, perhaps Self, and perhaps a
// signature. The node has them in the opposite order.
func (p *parser) reabstractionThunk(kind Kind) *Node {
	n := p.addOptional(p.leaf(kind), p.pop(DependentGenericSignature))
	if kind == ReabstractionThunkHelperWithSelf {
		n = p.add(n, p.pop(Type))
	}
	return p.add(p.add(n, p.pop(Type)), p.pop(Type))
}

func (p *parser) completionHandler(kind Kind) *Node {
	signature := p.pop(DependentGenericSignature)
	return p.addOptional(p.build(kind, of{aType, aType, aNumber}), signature)
}

// keyPathThunk reads a property or method, perhaps a signature, and one or more types.
func (p *parser) keyPathThunk(kind Kind) *Node {
	if p.eatString("mu") {
		kind = KeyPathUnappliedMethodThunkHelper
	} else if p.eatString("MA") {
		kind = KeyPathAppliedMethodThunkHelper
	}
	types := p.popRun(Type)
	if len(types) == 0 {
		return nil
	}
	signature := p.pop(DependentGenericSignature)
	n := p.addOptional(p.node(kind, p.popAny()), signature)
	for _, t := range types {
		n = p.add(n, t)
	}
	return p.addFlags(n, serializedFlag)
}

// keyPathIndexThunk reads the types of a subscript's indices, and perhaps a signature.
func (p *parser) keyPathIndexThunk(kind Kind) *Node {
	signature := p.pop(DependentGenericSignature)
	n := p.addOptional(p.node(kind, p.popRun(Type)...), signature)
	if len(n.Children) == 0 || len(p.operands()) > 0 {
		return nil
	}
	return p.addFlags(n, serializedFlag)
}

var serializedFlag = []flag{{'q', IsSerialized, ""}}

func (p *parser) outlinedVariable(kind Kind) *Node {
	n := p.ordinalNode(kind)
	if n != nil && p.eat('r') {
		n.Kind = OutlinedReadOnlyObject
	}
	return n
}

// bridgedMethod reads the kind of method, and how each of its values is bridged.
func (p *parser) bridgedMethod(kind Kind) *Node {
	start := p.pos
	if p.oneOf("opam") == 0 {
		return nil
	}
	if p.runOf("nbg"); !p.eat('_') {
		return nil
	}
	return p.text(kind, p.name[start:p.pos-1])
}
