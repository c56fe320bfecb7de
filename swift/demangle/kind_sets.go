package demangle

// The sets of kinds that the grammar's nonterminals stand for.

func isDeclName(k Kind) bool {
	switch k {
	case Identifier, LocalDeclName, PrivateDeclName, RelatedEntityDeclName,
		PrefixOperator, PostfixOperator, InfixOperator,
		TypeSymbolicReference, ProtocolSymbolicReference, ObjectiveCProtocolSymbolicReference:
		return true
	}
	return false
}

// isNominal reports whether k names a type that can be extended or given arguments.
func isNominal(k Kind) bool {
	switch k {
	case Structure, Class, Enum, Protocol, OtherNominalType, TypeAlias, BuiltinTupleType,
		TypeSymbolicReference, ProtocolSymbolicReference, ObjectiveCProtocolSymbolicReference:
		return true
	}
	return false
}

func isProtocolReference(k Kind) bool {
	return k == ProtocolSymbolicReference || k == ObjectiveCProtocolSymbolicReference
}

// isContext reports whether a declaration can be nested in a k.
func isContext(k Kind) bool {
	switch k {
	case Module, Extension, AnonymousContext, Static, OpaqueReturnTypeOf, AutoDiffFunction,
		BuiltinTupleType, TypeSymbolicReference, ProtocolSymbolicReference, AsyncMainEntryPoint:
		return true
	}
	return k < kindCount && declStyles[k].context
}

func isEntity(k Kind) bool { return k == Type || isContext(k) }

// isAttribute reports whether k qualifies the whole symbol that precedes it.
func isAttribute(k Kind) bool {
	switch k {
	case FunctionSignatureSpecialization, GenericSpecialization, GenericSpecializationPrespecialized,
		GenericSpecializationNotReAbstracted, GenericSpecializationInResilienceDomain,
		GenericPartialSpecialization, GenericPartialSpecializationNotReAbstracted, InlinedGenericFunction,
		ObjCAttribute, NonObjCAttribute, DynamicAttribute, DirectMethodReferenceAttribute, VTableAttribute,
		PartialApplyForwarder, PartialApplyObjCForwarder, MergedFunction,
		OutlinedVariable, OutlinedReadOnlyObject, OutlinedBridgedMethod,
		DistributedThunk, DistributedAccessor, AccessibleFunctionRecord,
		DynamicallyReplaceableFunctionImpl, DynamicallyReplaceableFunctionKey, DynamicallyReplaceableFunctionVar,
		AsyncFunctionPointer, AsyncAwaitResumePartialFunction, AsyncSuspendResumePartialFunction,
		BackDeploymentThunk, BackDeploymentFallback, HasSymbolQuery, CoroFunctionPointer, DefaultOverride:
		return true
	}
	return false
}

func isParameterMarker(k Kind) bool {
	return k == DependentGenericParamPackMarker || k == DependentGenericParamValueMarker
}

func isRequirement(k Kind) bool {
	switch k {
	case DependentGenericConformanceRequirement, DependentGenericInverseConformanceRequirement,
		DependentGenericSameTypeRequirement, DependentGenericSameShapeRequirement,
		DependentGenericLayoutRequirement:
		return true
	}
	return isParameterMarker(k)
}

func isDependentConformance(k Kind) bool {
	return k == DependentProtocolConformanceRoot || k == DependentProtocolConformanceInherited ||
		k == DependentProtocolConformanceAssociated
}

func isAnyConformance(k Kind) bool {
	return k == ConcreteProtocolConformance || k == PackProtocolConformance ||
		k == DependentProtocolConformanceOpaque || isDependentConformance(k)
}

func isIsolation(k Kind) bool {
	return k == GlobalActorFunctionType || k == IsolatedAnyFunctionType || k == NonIsolatedCallerFunctionType
}

func isThrows(k Kind) bool { return k == ThrowsAnnotation || k == TypedThrowsAnnotation }

func isAttachedMacro(k Kind) bool {
	switch k {
	case AccessorAttachedMacroExpansion, BodyAttachedMacroExpansion, ConformanceAttachedMacroExpansion,
		ExtensionAttachedMacroExpansion, MemberAttachedMacroExpansion, MemberAttributeAttachedMacroExpansion,
		PeerAttachedMacroExpansion, PreambleAttachedMacroExpansion:
		return true
	}
	return false
}

func isMacroContext(k Kind) bool {
	return k == FreestandingMacroExpansion || k == MacroExpansionLoc || isAttachedMacro(k)
}

// isInitialValue reports whether k computes the first value of a variable or parameter.
func isInitialValue(k Kind) bool {
	switch k {
	case Initializer, DefaultArgumentInitializer, PropertyWrapperBackingInitializer,
		PropertyWrapperInitFromProjectedValue, PropertyWrappedFieldInitAccessor:
		return true
	}
	return false
}
