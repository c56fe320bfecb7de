package demangle

// The productions of the old mangling. Where one code starts another, the
// longer comes first.

var oldAttributes = []oldRule{
	{"To", ObjCAttribute, nil},
	{"TO", NonObjCAttribute, nil},
	{"TD", DynamicAttribute, nil},
	{"Td", DirectMethodReferenceAttribute, nil},
	{"TV", VTableAttribute, nil},
}

var oldSpecializations = []oldRule{
	{"TSg", GenericSpecialization, oldOperands{oldPass, oldSpecializedTypes}},
	{"TSr", GenericSpecializationNotReAbstracted, oldOperands{oldPass, oldSpecializedTypes}},
	{"TSf", FunctionSignatureSpecialization, oldOperands{oldPass, oldChangedArguments}},
}

var oldGlobals = []oldRule{
	{"t", TypeMangling, oldOperands{oldType}},
	{"MP", GenericTypeMetadataPattern, oldOperands{oldType}},
	{"Ma", TypeMetadataAccessFunction, oldOperands{oldType}},
	{"ML", TypeMetadataLazyCache, oldOperands{oldType}},
	{"Mm", Metaclass, oldOperands{oldType}},
	{"Mn", NominalTypeDescriptor, oldOperands{oldType}},
	{"Mf", FullTypeMetadata, oldOperands{oldType}},
	{"Mp", ProtocolDescriptor, oldOperands{oldProtocol}},
	{"M", TypeMetadata, oldOperands{oldType}},
	{"PAo", PartialApplyObjCForwarder, oldOperands{oldForwardedGlobal}},
	{"PA", PartialApplyForwarder, oldOperands{oldForwardedGlobal}},
	{"w", ValueWitness, oldOperands{oldWitnessKind, oldType}},
	{"WV", ValueWitnessTable, oldOperands{oldType}},
	{"Wv", FieldOffset, oldOperands{oldDirectness, oldEntity}},
	{"WP", ProtocolWitnessTable, oldOperands{oldConformance}},
	{"WG", GenericProtocolWitnessTable, oldOperands{oldConformance}},
	{"WI", GenericProtocolWitnessTableInstantiationFunction, oldOperands{oldConformance}},
	{"Wl", LazyProtocolWitnessTableAccessor, oldOperands{oldType, oldConformance}},
	{"WL", LazyProtocolWitnessTableCacheVariable, oldOperands{oldType, oldConformance}},
	{"Wa", ProtocolWitnessTableAccessor, oldOperands{oldConformance}},
	{"Wt", AssociatedTypeMetadataAccessor, oldOperands{oldConformance, oldDeclName}},
	{"WT", AssociatedTypeWitnessTableAccessor, oldOperands{oldConformance, oldDeclName, oldProtocol}},
	{"TR", ReabstractionThunkHelper, oldOperands{oldOptionalSignature, oldType, oldType}},
	{"Tr", ReabstractionThunk, oldOperands{oldOptionalSignature, oldType, oldType}},
	{"TW", ProtocolWitness, oldOperands{oldConformance, oldEntity}},
}

var oldNominals = []oldRule{
	{"S", 0, oldOperands{oldSubstitution}},
	{"C", Class, oldOperands{oldContext, oldDeclName, oldRemember}},
	{"V", Structure, oldOperands{oldContext, oldDeclName, oldRemember}},
	{"O", Enum, oldOperands{oldContext, oldDeclName, oldRemember}},
	{"P", Protocol, oldOperands{oldContext, oldDeclName, oldRemember}},
}

var oldTypes = []oldRule{
	{"S", 0, oldOperands{oldSubstitution}},
	{"C", 0, oldOperands{oldEntity}},
	{"V", 0, oldOperands{oldEntity}},
	{"O", 0, oldOperands{oldEntity}},
	{"a", TypeAlias, oldOperands{oldContext, oldDeclName, oldRemember}},
	{"G", 0, oldOperands{oldBoundGeneric}},
	{"T", Tuple, oldOperands{oldTupleElements}},
	{"t", Tuple, oldOperands{oldVariadicElements}},
	{"F", FunctionType, oldOperands{oldFunctionParts}},
	{"f", UncurriedFunctionType, oldOperands{oldFunctionParts}},
	{"b", ObjCBlock, oldOperands{oldFunctionParts}},
	{"c", CFunctionPointer, oldOperands{oldFunctionParts}},
	{"K", AutoClosureType, oldOperands{oldFunctionParts}},
	{"Xf", ThinFunctionType, oldOperands{oldFunctionParts}},
	{"XF", ImplFunctionType, oldOperands{oldImplFunctionParts}},
	{"x", 0, oldOperands{oldDependentType}},
	{"q", 0, oldOperands{oldDependentType}},
	{"w", 0, oldOperands{oldMemberOfParam}},
	{"W", 0, oldOperands{oldMemberOfParam}},
	{"u", DependentGenericType, oldOperands{oldSignature, oldType}},
	{"M", Metatype, oldOperands{oldType}},
	{"XM", Metatype, oldOperands{oldRepresentation, oldType}},
	{"PM", ExistentialMetatype, oldOperands{oldType}},
	{"XPM", ExistentialMetatype, oldOperands{oldRepresentation, oldType}},
	{"P", ProtocolList, oldOperands{oldProtocolList}},
	{"XP", ProtocolList, oldOperands{oldProtocolList}},
	{"R", InOut, oldOperands{oldBareType}},
	{"k", NoDerivative, oldOperands{oldBareType}},
	{"D", DynamicSelf, oldOperands{oldType}},
	{"Xo", Unowned, oldOperands{oldType}},
	{"Xu", Unmanaged, oldOperands{oldType}},
	{"Xw", Weak, oldOperands{oldType}},
	{"Xb", SILBoxType, oldOperands{oldType}},
	{"XB", SILBoxTypeWithLayout, oldOperands{oldBoxParts}},
	{"Qu", OpaqueReturnType, nil},
	{"QU", OpaqueReturnType, oldOperands{oldOpaqueIndex}},
	{"Q", 0, oldOperands{oldArchetype}},
	{"B", 0, oldOperands{oldBuiltin}},
	{"ERR", ErrorType, nil},
}

var oldBoxFields = []oldRule{
	{"m", SILBoxMutableField, oldOperands{oldType}},
	{"i", SILBoxImmutableField, oldOperands{oldType}},
}

// oldEntityClasses open an entity. The context follows, and then either a name
// and a type or one of the productions below.
var oldEntityClasses = []oldRule{
	{"F", Function, nil},
	{"v", Variable, nil},
	{"i", Subscript, nil},
	{"I", Initializer, nil},
}

var oldSpecialEntities = []oldRule{
	{"D", Deallocator, nil},
	{"Z", IsolatedDeallocator, nil},
	{"d", Destructor, nil},
	{"e", IVarInitializer, nil},
	{"E", IVarDestroyer, nil},
	{"C", Allocator, oldOperands{oldType}},
	{"c", Constructor, oldOperands{oldType}},
	{"U", ExplicitClosure, oldOperands{oldIndex, oldType}},
	{"u", ImplicitClosure, oldOperands{oldIndex, oldType}},
}

var oldInitializers = []oldRule{
	{"A", DefaultArgumentInitializer, oldOperands{oldIndex}},
	{"i", Initializer, nil},
}

// oldAccessors are followed by the name and type of what they access.
var oldAccessors = []oldRule{
	{"g", Getter, nil},
	{"G", GlobalGetter, nil},
	{"s", Setter, nil},
	{"m", MaterializeForSet, nil},
	{"w", WillSet, nil},
	{"W", DidSet, nil},
	{"r", ReadAccessor, nil},
	{"M", ModifyAccessor, nil},
	{"aO", OwningMutableAddressor, nil},
	{"ao", NativeOwningMutableAddressor, nil},
	{"ap", NativePinningMutableAddressor, nil},
	{"au", UnsafeMutableAddressor, nil},
	{"lO", OwningAddressor, nil},
	{"lo", NativeOwningAddressor, nil},
	{"lp", NativePinningAddressor, nil},
	{"lu", UnsafeAddressor, nil},
}

var oldFixities = []oldRule{
	{"op", PrefixOperator, nil},
	{"oP", PostfixOperator, nil},
	{"oi", InfixOperator, nil},
}

var oldStandardModules = []oldSpelling{
	{"s", stdlibName},
	{"So", objCName},
	{"SC", clangImporterName},
}

var oldStandardStructs = []oldSpelling{
	{"Sa", "Array"},
	{"Sb", "Bool"},
	{"Sc", "UnicodeScalar"},
	{"Sd", "Double"},
	{"Sf", "Float"},
	{"Si", "Int"},
	{"SP", "UnsafePointer"},
	{"Sp", "UnsafeMutablePointer"},
	{"SR", "UnsafeBufferPointer"},
	{"Sr", "UnsafeMutableBufferPointer"},
	{"SS", "String"},
	{"Su", "UInt"},
	{"SV", "UnsafeRawPointer"},
	{"Sv", "UnsafeMutableRawPointer"},
}

var oldStandardEnums = []oldSpelling{
	{"Sq", "Optional"},
	{"SQ", "ImplicitlyUnwrappedOptional"},
}

var oldBuiltins = []oldSpelling{
	{"Bb", "BridgeObject"},
	{"BB", "UnsafeValueBuffer"},
	{"BO", "UnknownObject"},
	{"Bo", "NativeObject"},
	{"Bp", "RawPointer"},
	{"Bt", "SILToken"},
	{"Bw", "Word"},
}

// oldSizedBuiltins are followed by a number of bits and an underscore.
var oldSizedBuiltins = []oldSpelling{
	{"Bi", "Int"},
	{"Bf", "FPIEEE"},
}

var oldRepresentations = []oldSpelling{
	{"t", "@thin"},
	{"T", "@thick"},
	{"o", "@objc_metatype"},
}

var oldCalleeConventions = []oldSpelling{
	{"t", "@convention(thin)"},
	{"d", "@callee_unowned"},
	{"g", "@callee_guaranteed"},
	{"o", "@callee_owned"},
}

var oldFunctionConventions = []oldSpelling{
	{"Cb", "block"},
	{"Cc", "c"},
	{"Cm", "method"},
	{"CO", "objc_method"},
	{"Cw", "witness_method"},
}

// oldImplAttributes come in this order.
var oldImplAttributes = []oldSpelling{
	{"h", "@Sendable"},
	{"H", "@async"},
}

var oldParameterConventions = []oldSpelling{
	{"d", "@unowned"},
	{"e", "@deallocating"},
	{"g", "@guaranteed"},
	{"i", "@in"},
	{"l", "@inout"},
	{"o", "@owned"},
}

var oldResultConventions = []oldSpelling{
	{"a", "@autoreleased"},
	{"d", "@unowned"},
	{"D", "@unowned_inner_pointer"},
	{"i", "@out"},
	{"o", "@owned"},
}
