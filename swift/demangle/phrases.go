package demangle

import (
	"strconv"
	"strings"
)

// Most kinds print as a phrase around their children. In a phrase:
//
//	%0 to %3  is a child, and %$ the last one
//	%*        is all the children; %, %. and %s divide them by commas, dots and spaces
//	%?        is " for " and all the children, if there are any
//	%t        is the node's Text
//	%i        is its Index; %d has a sign, and %x is hexadecimal
//	%-        is nothing
const nothing = "%-"

// phrase writes a template, with the parts of n in place of its verbs.
func (p *printer) phrase(template string, n *Node) {
	for {
		i := strings.IndexByte(template, '%')
		if i < 0 {
			p.write(template)
			return
		}
		p.write(template[:i])
		switch verb := template[i+1]; verb {
		case '$':
			p.print(n.Child(len(n.Children) - 1))
		case '?':
			if len(n.Children) > 0 {
				p.write(" for ")
			}
			fallthrough
		case '*':
			p.join(n.Children, "")
		case ',':
			p.join(n.Children, ", ")
		case '.':
			p.join(n.Children, ".")
		case 's':
			p.join(n.Children, " ")
		case 't':
			p.write(n.Text)
		case 'i':
			p.number(n.Index)
		case 'd':
			p.buf = strconv.AppendInt(p.buf, int64(n.Index), 10)
		case 'x':
			p.hex(n.Index, 1)
		case '-':
		default:
			p.print(n.Child(int(verb - '0')))
		}
		if template = template[i+2:]; template == "" {
			return
		}
	}
}

// phraseFor returns the phrase for n, or "" if it has none.
func phraseFor(n *Node, simplified bool) string {
	if simplified && simplifiedPhrases[n.Kind] != "" {
		return simplifiedPhrases[n.Kind]
	}
	if longer := &longerPhrases[n.Kind]; longer.children != 0 && len(n.Children) >= longer.children {
		return longer.phrase
	}
	return phrases[n.Kind]
}

var phrases = [kindCount]string{
	// Names and numbers.
	AsyncMainEntryPoint:   "async main entry point",
	DeclContext:           "%0",
	Index:                 "%i",
	InfixOperator:         "%t infix",
	MacroExpansionLoc:     "module %0 file %1 line %2 column %3",
	Number:                "%i",
	PostfixOperator:       "%t postfix",
	PrefixOperator:        "%t prefix",
	RelatedEntityDeclName: "related decl '%0' for %1",
	Static:                "static %0",
	UnknownIndex:          "unknown index",

	// Markers, which show only if a name leaves them unused.
	EmptyList:          " empty-list ",
	FirstElementMarker: " first-element-marker ",
	LabelList:          nothing,
	VariadicMarker:     " variadic-marker ",

	// Types.
	AssociatedType:                        nothing,
	AssociatedTypeRef:                     "%0.%1",
	BuiltinBorrow:                         "Builtin.Borrow<%0>",
	BuiltinFixedArray:                     "Builtin.FixedArray<%0, %1>",
	BuiltinTupleType:                      "Builtin.TheTupleType",
	BuiltinTypeName:                       "%t",
	ClangType:                             "%t",
	ConstrainedExistential:                "any %0<%1>",
	ConstrainedExistentialRequirementList: "%,",
	ConstrainedExistentialSelf:            "Self",
	DynamicSelf:                           "Self",
	ErrorType:                             "<ERROR TYPE>",
	ExtendedExistentialTypeShape:          "existential shape for %0",
	Integer:                               "%i",
	MetatypeRepresentation:                "%t",
	NegativeInteger:                       "%d",
	OpaqueReturnType:                      "some",
	OpaqueReturnTypeIndex:                 nothing,
	OpaqueReturnTypeOf:                    "<<opaque return type of %*>>",
	OpaqueReturnTypeParent:                nothing,
	OpaqueType:                            "%0.%1",
	Pack:                                  "Pack{%,}",
	PackElement:                           "/* level: %1 */ each %0",
	PackElementLevel:                      "%i",
	PackExpansion:                         "repeat %0",
	ReturnType:                            "%*",
	SugaredArray:                          "[%0]",
	SugaredDictionary:                     "[%0 : %1]",
	SugaredInlineArray:                    "[%0 of %1]",
	SugaredParen:                          "(%0)",
	TupleElementName:                      "%t: ",
	Type:                                  "%0",

	// Qualifiers of types and functions.
	AsyncAnnotation:               " async",
	CompileTimeLiteral:            "_const %0",
	ConcurrentFunctionType:        "@Sendable ",
	ConstValue:                    "@const %0",
	GlobalActorFunctionType:       "@%0 ",
	InOut:                         "inout %0",
	Isolated:                      "isolated %0",
	IsolatedAnyFunctionType:       "@isolated(any) ",
	NoDerivative:                  "@noDerivative %0",
	NonIsolatedCallerFunctionType: "nonisolated(nonsending) ",
	Owned:                         "__owned %0",
	Sending:                       "sending %0",
	SendingResultFunctionType:     "sending ",
	Shared:                        "__shared %0",
	ThrowsAnnotation:              " throws",
	TypedThrowsAnnotation:         " throws(%0)",
	Unmanaged:                     "unowned(unsafe) %0",
	Unowned:                       "unowned %0",
	Weak:                          "weak %0",

	// Lowered types.
	ImplConvention:                     "%t",
	ImplCoroutineKind:                  "@%t",
	ImplErasedIsolation:                "@isolated(any)",
	ImplErrorResult:                    "@error %s",
	ImplEscaping:                       "@escaping",
	ImplFunctionAttribute:              "%t",
	ImplFunctionConvention:             "@convention(%0)",
	ImplFunctionConventionName:         "%t",
	ImplNonisolatedNonsendingIsolation: "@caller_isolated",
	ImplSendingResult:                  "sending",
	ImplYield:                          "@yields %s",
	SILBoxImmutableField:               "let %0",
	SILBoxLayout:                       "{ }",
	SILBoxMutableField:                 "var %0",
	SILBoxType:                         "@box %0",
	SILPackDirect:                      "@direct Pack{%,}",
	SILPackIndirect:                    "@indirect Pack{%,}",

	// Generics.
	AssocTypePath:                          "%.",
	DependentAssociatedTypeRef:             "%0",
	DependentGenericConformanceRequirement: "%0: %1",
	DependentGenericSameShapeRequirement:   "%0.shape == %1.shape",
	DependentGenericSameTypeRequirement:    "%0 == %1",
	DependentMemberType:                    "%0.%1",

	// Conformances.
	AnyProtocolConformanceList:             nothing,
	DependentAssociatedConformance:         "dependent associated conformance %*",
	DependentProtocolConformanceOpaque:     "opaque result conformance %0 of %1",
	PackProtocolConformance:                "pack protocol conformance %*",
	ProtocolConformance:                    "%0 : %1 in %2",
	ProtocolConformanceRefInOtherModule:    "protocol conformance ref (retroactive) %*",
	ProtocolConformanceRefInProtocolModule: "protocol conformance ref (protocol's module) %*",
	ProtocolConformanceRefInTypeModule:     "protocol conformance ref (type's module) %*",
	RetroactiveConformance:                 "retroactive @ %0%1",

	// Symbolic references that a resolver has left as addresses.
	AccessorFunctionReference:                              "accessor function at %i",
	NonUniqueExtendedExistentialTypeShapeSymbolicReference: "non-unique existential shape symbolic reference 0x%x",
	ObjectiveCProtocolSymbolicReference:                    "objective-c protocol symbolic reference 0x%x",
	OpaqueTypeDescriptorSymbolicReference:                  "opaque type symbolic reference 0x%x",
	ProtocolSymbolicReference:                              "protocol symbolic reference 0x%x",
	TypeSymbolicReference:                                  "type symbolic reference 0x%x",
	UniqueExtendedExistentialTypeShapeSymbolicReference:    "unique existential shape symbolic reference 0x%x",

	// Type metadata.
	CanonicalPrespecializedGenericTypeCachingOnceToken:    "flag for loading of canonical specialized generic type metadata for %0",
	CanonicalSpecializedGenericMetaclass:                  "specialized generic metaclass for %0",
	CanonicalSpecializedGenericTypeMetadataAccessFunction: "canonical specialized generic type metadata accessor for %0",
	NoncanonicalSpecializedGenericTypeMetadata:            "noncanonical specialized generic type metadata for %0",
	NoncanonicalSpecializedGenericTypeMetadataCache:       "cache variable for noncanonical specialized generic type metadata for %0",

	ClassMetadataBaseOffset:                  "class metadata base offset for %0",
	EnumCase:                                 "enum case for %0",
	FieldOffset:                              "%0field offset for %1",
	FullObjCResilientClassStub:               "full ObjC resilient class stub for %0",
	FullTypeMetadata:                         "full type metadata for %0",
	GenericTypeMetadataPattern:               "generic type metadata pattern for %0",
	Metaclass:                                "metaclass for %0",
	MetadataInstantiationCache:               "metadata instantiation cache for %0",
	MethodLookupFunction:                     "method lookup function for %0",
	ObjCMetadataUpdateFunction:               "ObjC metadata update function for %0",
	ObjCResilientClassStub:                   "ObjC resilient class stub for %0",
	TypeMetadata:                             "type metadata for %0",
	TypeMetadataAccessFunction:               "type metadata accessor for %0",
	TypeMetadataCompletionFunction:           "type metadata completion function for %0",
	TypeMetadataDemanglingCache:              "demangling cache variable for type metadata for %0",
	TypeMetadataInstantiationCache:           "type metadata instantiation cache for %0",
	TypeMetadataInstantiationFunction:        "type metadata instantiation function for %0",
	TypeMetadataLazyCache:                    "lazy cache variable for type metadata for %0",
	TypeMetadataMangledNameRef:               "mangled name reference for type metadata for %0",
	TypeMetadataSingletonInitializationCache: "type metadata singleton initialization cache for %0",
	Uniquable:                                "uniquable %0",
	ValueWitnessTable:                        "value witness table for %0",

	// Descriptors and records.
	AnonymousDescriptor:                    "anonymous descriptor %0",
	AssociatedConformanceDescriptor:        "associated conformance descriptor for %0.%1: %2",
	AssociatedTypeDescriptor:               "associated type descriptor for %0",
	AssociatedTypeGenericParamRef:          "generic parameter reference for associated type %*",
	BaseConformanceDescriptor:              "base conformance descriptor for %0: %1",
	ExtensionDescriptor:                    "extension descriptor %0",
	MethodDescriptor:                       "method descriptor for %0",
	ModuleDescriptor:                       "module descriptor %0",
	NominalTypeDescriptor:                  "nominal type descriptor for %0",
	NominalTypeDescriptorRecord:            "nominal type descriptor runtime record for %0",
	OpaqueTypeDescriptor:                   "opaque type descriptor for %0",
	OpaqueTypeDescriptorAccessor:           "opaque type descriptor accessor for %0",
	OpaqueTypeDescriptorAccessorImpl:       "opaque type descriptor accessor impl for %0",
	OpaqueTypeDescriptorAccessorKey:        "opaque type descriptor accessor key for %0",
	OpaqueTypeDescriptorAccessorVar:        "opaque type descriptor accessor var for %0",
	OpaqueTypeDescriptorRecord:             "opaque type descriptor runtime record for %0",
	PropertyDescriptor:                     "property descriptor for %0",
	ProtocolConformanceDescriptor:          "protocol conformance descriptor for %0",
	ProtocolConformanceDescriptorRecord:    "protocol conformance descriptor runtime record for %0",
	ProtocolDescriptor:                     "protocol descriptor for %0",
	ProtocolDescriptorRecord:               "protocol descriptor runtime record for %0",
	ProtocolRequirementsBaseDescriptor:     "protocol requirements base descriptor for %0",
	ProtocolSelfConformanceDescriptor:      "protocol self-conformance descriptor for %0",
	ReflectionMetadataAssocTypeDescriptor:  "reflection metadata associated type descriptor %0",
	ReflectionMetadataBuiltinDescriptor:    "reflection metadata builtin descriptor %0",
	ReflectionMetadataFieldDescriptor:      "reflection metadata field descriptor %0",
	ReflectionMetadataSuperclassDescriptor: "reflection metadata superclass descriptor %0",

	// Witnesses and their tables.
	AssociatedTypeMetadataAccessor:                   "associated type metadata accessor for %1 in %0",
	AssociatedTypeWitnessTableAccessor:               "associated type witness table accessor for %1 : %2 in %0",
	BaseWitnessTableAccessor:                         "base witness table accessor for %1 in %0",
	DefaultAssociatedConformanceAccessor:             "default associated conformance accessor for %0.%1: %2",
	DefaultAssociatedTypeMetadataAccessor:            "default associated type metadata accessor for %0",
	GenericProtocolWitnessTable:                      "generic protocol witness table for %0",
	GenericProtocolWitnessTableInstantiationFunction: "instantiation function for generic protocol witness table for %0",
	LazyProtocolWitnessTableAccessor:                 "lazy protocol witness table accessor for type %0 and conformance %1",
	LazyProtocolWitnessTableCacheVariable:            "lazy protocol witness table cache variable for type %0 and conformance %1",
	ProtocolSelfConformanceWitness:                   "protocol self-conformance witness for %0",
	ProtocolSelfConformanceWitnessTable:              "protocol self-conformance witness table for %0",
	ProtocolWitness:                                  "protocol witness for %1 in conformance %0",
	ProtocolWitnessTable:                             "protocol witness table for %0",
	ProtocolWitnessTableAccessor:                     "protocol witness table accessor for %0",
	ProtocolWitnessTablePattern:                      "protocol witness table pattern for %0",
	ResilientProtocolWitnessTable:                    "resilient protocol witness table for %0",

	// Lazy globals and outlined code.
	GlobalVariableOnceFunction:               "one-time initialization function for %1",
	GlobalVariableOnceToken:                  "one-time initialization token for %1",
	OutlinedAssignWithCopy:                   "outlined assign with copy of %0",
	OutlinedAssignWithCopyNoValueWitness:     "outlined assign with copy of %0",
	OutlinedAssignWithTake:                   "outlined assign with take of %0",
	OutlinedAssignWithTakeNoValueWitness:     "outlined assign with take of %0",
	OutlinedBridgedMethod:                    "outlined bridged method (%t) of ",
	OutlinedConsume:                          "outlined consume of %*",
	OutlinedCopy:                             "outlined copy of %*",
	OutlinedDestroy:                          "outlined destroy of %0",
	OutlinedDestroyNoValueWitness:            "outlined destroy of %0",
	OutlinedEnumGetTag:                       "outlined enum get tag of %0",
	OutlinedEnumProjectDataForLoad:           "outlined enum project data for load of %0",
	OutlinedEnumTagStore:                     "outlined enum tag store of %0",
	OutlinedInitializeWithCopy:               "outlined init with copy of %0",
	OutlinedInitializeWithCopyNoValueWitness: "outlined init with copy of %0",
	OutlinedInitializeWithTake:               "outlined init with take of %0",
	OutlinedInitializeWithTakeNoValueWitness: "outlined init with take of %0",
	OutlinedReadOnlyObject:                   "outlined read-only object #%i of ",
	OutlinedRelease:                          "outlined release of %0",
	OutlinedRetain:                           "outlined retain of %0",
	OutlinedVariable:                         "outlined variable #%i of ",

	// Thunks.
	CoroutineContinuationPrototype:          "coroutine continuation prototype for %0",
	CurryThunk:                              "curry thunk of %0",
	DispatchThunk:                           "dispatch thunk of %0",
	PartialApplyForwarder:                   "partial apply forwarder%?",
	PartialApplyObjCForwarder:               "partial apply ObjC forwarder%?",
	ReabstractionThunk:                      "reabstraction thunk from %1 to %0",
	ReabstractionThunkHelper:                "reabstraction thunk helper from %1 to %0",
	ReabstractionThunkHelperWithGlobalActor: "%0 with global actor constraint %1",
	ReabstractionThunkHelperWithSelf:        "reabstraction thunk from %2 to %1 self %0",
	SILThunkIdentity:                        "identity thunk of %0",
	VTableThunk:                             "vtable thunk for %1 dispatching to %0",

	AutoDiffSelfReorderingReabstractionThunk: "autodiff self-reordering reabstraction thunk for %2 from %0 to %1",

	// Attributes, which the rest of the symbol follows.
	AccessibleFunctionRecord:           "accessible function runtime record for ",
	AsyncAwaitResumePartialFunction:    "(%0) await resume partial function for ",
	AsyncFunctionPointer:               "async function pointer to ",
	AsyncSuspendResumePartialFunction:  "(%0) suspend resume partial function for ",
	BackDeploymentFallback:             "back deployment fallback for ",
	BackDeploymentThunk:                "back deployment thunk for ",
	CoroFunctionPointer:                "coro function pointer to ",
	DefaultOverride:                    "default override of ",
	DirectMethodReferenceAttribute:     "super ",
	DistributedAccessor:                "distributed accessor for ",
	DistributedThunk:                   "distributed thunk ",
	DynamicAttribute:                   "dynamic ",
	DynamicallyReplaceableFunctionImpl: "dynamically replaceable thunk for ",
	DynamicallyReplaceableFunctionKey:  "dynamically replaceable key for ",
	DynamicallyReplaceableFunctionVar:  "dynamically replaceable variable for ",
	HasSymbolQuery:                     "#_hasSymbol query for ",
	IsSerialized:                       "serialized",
	MergedFunction:                     "merged ",
	NonObjCAttribute:                   "@nonobjc ",
	ObjCAttribute:                      "@objc ",
	VTableAttribute:                    "override ",
}

// longerPhrases replace phrases for a node that has its optional children.
var longerPhrases = [kindCount]struct {
	children int
	phrase   string
}{
	AnyProtocolConformanceList:               {1, "(%,)"},
	AutoDiffSelfReorderingReabstractionThunk: {4, "autodiff self-reordering reabstraction thunk for %3%2  from %0 to %1"},
	DependentAssociatedTypeRef:               {2, "%1.%0"},
	ExtendedExistentialTypeShape:             {2, "existential shape for %0 %1"},
	ImplFunctionConvention:                   {2, `@convention(%0, mangledCType: "%1")`},
	ProtocolConformance:                      {4, "property behavior storage of %2 in %0 : %1"},
	ReabstractionThunk:                       {3, "reabstraction thunk %0 from %2 to %1"},
	ReabstractionThunkHelper:                 {3, "reabstraction thunk helper %0 from %2 to %1"},
	ReabstractionThunkHelperWithSelf:         {4, "reabstraction thunk %0 from %3 to %2 self %1"},
	SILBoxLayout:                             {1, "{ %, }"},
}

// simplifiedPhrases replace both of the above under Options.Simplified.
var simplifiedPhrases = [kindCount]string{
	AccessibleFunctionRecord:                 nothing,
	AnonymousContext:                         nothing,
	AsyncAwaitResumePartialFunction:          nothing,
	AsyncSuspendResumePartialFunction:        nothing,
	AutoDiffSelfReorderingReabstractionThunk: "autodiff self-reordering reabstraction thunk for %0",
	BackDeploymentThunk:                      nothing,
	DistributedAccessor:                      nothing,
	DistributedThunk:                         nothing,
	DynamicallyReplaceableFunctionImpl:       nothing,
	DynamicallyReplaceableFunctionKey:        nothing,
	DynamicallyReplaceableFunctionVar:        nothing,
	MergedFunction:                           nothing,
	PartialApplyForwarder:                    "partial apply%?",
	PartialApplyObjCForwarder:                "partial apply%?",
	ProtocolConformance:                      "%0",
	ReabstractionThunk:                       "thunk for %$",
	ReabstractionThunkHelper:                 "thunk for %$",
}
