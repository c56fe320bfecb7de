package sites

import (
	"slices"
	"strings"
	"sync"
)

// An operand says where a call has one of its inputs: in an argument register,
// counted from 1, or in the register for self. Zero is nowhere.
type operand int8

const (
	inSelf operand = -1
	arg1   operand = 1
	arg2   operand = 2
	arg3   operand = 3
	arg4   operand = 4
	arg5   operand = 5
)

// An entry describes a function of the Swift or Objective-C runtime.
type entry struct {
	kind Kind // "" for one that only passes a value on
	text string

	what     Storage
	metadata operand // the type that is allocated, cast to or looked up
	size     operand

	returns yield
	from    operand // the input that returns speaks of
}

// A yield says how a function's result follows from one of its inputs.
type yield uint8

const (
	nothingKnown     yield = iota
	sameValue              // the input, or another form of the same type
	instanceOf             // an object of the type that the input is
	typeOfInstance         // the metadata of the object that the input is
	typeOfDescriptor       // the metadata of the type that the input describes
	typeOfName             // the metadata that a mangled name spells
	typeOfCache            // the same, through a cache that points at the name
	tableOfConformance
	tableOfProtocol
	tableOfRequirement // for the associated conformance that the input describes
	typeOfRequirement  // for the associated type that the input describes
)

// entries lists the entry points, as in swiftlang/swift's RuntimeFunctions.def and
// objc4's objc-internal.h. Each is followed by the names that share its description.
var entries = sync.OnceValue(func() map[string]*entry {
	table := map[string]*entry{}
	add := func(e entry, names string) {
		for name := range strings.FieldsSeq(names) {
			table[name] = &e
		}
	}
	addAllocators(add)
	addCounting(add)
	addCasts(add)
	addLookups(add)
	add(entry{kind: Exclusivity, text: "checks exclusive access"}, "swift_beginAccess")
	add(entry{kind: ObjCSend, text: "sends"}, "objc_msgSend objc_msgSend_stret objc_msgSend_fpret objc_msgSend_fp2ret")
	add(entry{kind: ObjCSend, text: "sends to super"},
		"objc_msgSendSuper objc_msgSendSuper2 objc_msgSendSuper_stret objc_msgSendSuper2_stret")
	add(entry{kind: Bridge, text: "bridges a value to an object"},
		"$ss27_bridgeAnythingToObjectiveCyyXlxlF $ss38_bridgeAnythingNonVerbatimToObjectiveCyyXlxnlF")
	add(entry{kind: Bridge, text: "bridges an object to Any"}, "$ss018_bridgeAnyObjectToB0yypyXlSgF")
	add(entry{kind: Bridge, text: "bridges Error to NSError"}, "$s10Foundation22_convertErrorToNSErrorySo0E0Cs0C0_pF")
	add(entry{kind: Bridge, text: "bridges NSError to Error"}, "$s10Foundation22_convertNSErrorToErrorys0E0_pSo0C0CSgF")
	return table
})

func addAllocators(add func(entry, string)) {
	object := entry{kind: Alloc, what: Object, metadata: arg1, returns: instanceOf, from: arg1}
	add(object, "objc_alloc objc_allocWithZone objc_alloc_init objc_opt_new")
	object.size = arg2
	add(object, "swift_allocObject swift_bufferAllocate")
	add(entry{kind: Alloc, what: Box, metadata: arg1}, "swift_allocBox")
	add(entry{kind: Alloc, what: ExistentialBox, metadata: arg2, text: "if it is shared"}, "swift_makeBoxUnique")
	add(entry{kind: Alloc, what: ErrorBox, metadata: arg1}, "swift_allocError")
	add(entry{kind: Alloc, what: RawMemory, size: arg1}, "swift_slowAlloc swift_coroFrameAlloc")
	add(entry{kind: Alloc, what: ArrayBuffer, metadata: arg2}, `$ss27_allocateUninitializedArrayySayxG_BptBwlF
		$sSa22_allocateUninitializedySayxG_SpyxGtSiFZ $ss15ContiguousArrayV22_allocateUninitializedyAByxG_SpyxGtSiFZ
		$sSa28_allocateBufferUninitialized15minimumCapacitys06_ArrayB0VyxGSi_tFZ
		$sSa28_allocateBufferUninitialized15minimumCapacitys016_ContiguousArrayB0VyxGSi_tFZ
		$ss15ContiguousArrayV28_allocateBufferUninitialized15minimumCapacitys01_abD0VyxGSi_tFZ`)
	add(entry{kind: Alloc, what: HashTable, metadata: inSelf}, `$ss11_SetStorageC8allocate8capacityAByxGSi_tFZ
		$ss11_SetStorageC4copy8originalAByxGs05__RawaB0C_tFZ $ss11_SetStorageC6resize8original8capacity4moveAByxGs05__RawaB0C_SiSbtFZ
		$ss18_DictionaryStorageC8allocate8capacityAByxq_GSi_tFZ $ss18_DictionaryStorageC4copy8originalAByxq_Gs05__RawaB0C_tFZ
		$ss18_DictionaryStorageC6resize8original8capacity4moveAByxq_Gs05__RawaB0C_SiSbtFZ`)
	add(entry{kind: Alloc, what: StringBuffer}, "$ss11_StringGutsV4growyySiF")
	add(entry{returns: instanceOf, from: arg1}, "swift_initStackObject swift_initStaticObject")
}

func addCounting(add func(entry, string)) {
	for _, family := range [...]struct{ retain, release, what string }{
		{"swift_retain", "swift_release", "an object"},
		{"swift_nonatomic_retain", "swift_nonatomic_release", "an object, not atomically"},
		{"swift_bridgeObjectRetain", "swift_bridgeObjectRelease", "a string's or collection's storage"},
		{"swift_nonatomic_bridgeObjectRetain", "swift_nonatomic_bridgeObjectRelease", "a string's or collection's storage, not atomically"},
		{"swift_unknownObjectRetain", "swift_unknownObjectRelease", "a Swift or Objective-C object"},
		{"swift_nonatomic_unknownObjectRetain", "swift_nonatomic_unknownObjectRelease", "a Swift or Objective-C object, not atomically"},
		{"swift_unownedRetain", "swift_unownedRelease", "an unowned reference"},
		{"swift_errorRetain", "swift_errorRelease", "an error"},
		{"objc_retain", "objc_release", "an Objective-C object"},
	} {
		add(entry{kind: Retain, text: "retains " + family.what, returns: sameValue, from: arg1}, family.retain+" "+family.retain+"_n")
		add(entry{kind: Release, text: "releases " + family.what}, family.release+" "+family.release+"_n")
	}
	add(entry{kind: Retain, text: "retains an Objective-C object", returns: sameValue, from: arg1},
		"objc_retainAutorelease objc_retainAutoreleaseReturnValue objc_retainAutoreleasedReturnValue objc_claimAutoreleasedReturnValue")
	add(entry{kind: Retain, text: "retains an Objective-C object, and releases the old one"}, "objc_storeStrong")
	add(entry{kind: Retain, text: "retains a block, or copies it to the heap", returns: sameValue, from: arg1},
		"_Block_copy objc_retainBlock")
	add(entry{kind: Release, text: "releases a block"}, "_Block_release")
	add(entry{kind: Release, text: "autoreleases an Objective-C object"}, "objc_autorelease objc_autoreleaseReturnValue")
	add(entry{kind: Retain, text: "retains what a weak reference points at"}, `swift_weakLoadStrong swift_weakTakeStrong
		swift_unknownObjectWeakLoadStrong swift_unknownObjectWeakTakeStrong objc_loadWeakRetained`)
	add(entry{kind: Retain, text: "retains what an unowned reference points at"}, `swift_unownedRetainStrong
		swift_unownedRetainStrongAndRelease swift_unownedLoadStrong swift_unownedTakeStrong
		swift_unknownObjectUnownedLoadStrong swift_unknownObjectUnownedTakeStrong`)
	add(entry{kind: Retain, text: "makes a weak reference"}, `swift_weakInit swift_weakAssign swift_weakCopyInit swift_weakCopyAssign
		swift_unknownObjectWeakInit swift_unknownObjectWeakAssign swift_unknownObjectWeakCopyInit swift_unknownObjectWeakCopyAssign
		objc_initWeak objc_storeWeak objc_copyWeak`)
	add(entry{kind: Retain, text: "makes an unowned reference"}, `swift_unknownObjectUnownedInit swift_unknownObjectUnownedAssign
		swift_unknownObjectUnownedCopyInit swift_unknownObjectUnownedCopyAssign`)
	add(entry{kind: Release, text: "releases a weak reference"}, "swift_weakDestroy swift_unknownObjectWeakDestroy objc_destroyWeak")
	add(entry{kind: Release, text: "releases an unowned reference"}, "swift_unknownObjectUnownedDestroy")
}

func addCasts(add func(entry, string)) {
	add(entry{kind: Cast, text: "casts to", metadata: arg4}, "swift_dynamicCast")
	for _, target := range [...]string{"Class", "ObjCClass", "ForeignClass", "UnknownClass"} {
		name := "swift_dynamicCast" + target
		add(entry{kind: Cast, text: "casts to", metadata: arg2, returns: instanceOf, from: arg2}, name+" "+name+"Unconditional")
	}
	for _, target := range [...]string{"", "ObjCClass", "ForeignClass"} {
		name := "swift_dynamicCast" + target + "Metatype"
		add(entry{kind: Cast, text: "casts a metatype to", metadata: arg2}, name+" "+name+"Unconditional")
	}
	add(entry{kind: Cast, text: "casts a metatype to an object"},
		"swift_dynamicCastMetatypeToObjectConditional swift_dynamicCastMetatypeToObjectUnconditional")
	add(entry{kind: Cast, text: "casts to an Objective-C protocol"}, `swift_dynamicCastObjCProtocolConditional
		swift_dynamicCastObjCProtocolUnconditional swift_dynamicCastTypeToObjCProtocolConditional
		swift_dynamicCastTypeToObjCProtocolUnconditional`)
	add(entry{kind: Cast, text: "looks for a conformance to", metadata: arg2, returns: tableOfProtocol, from: arg2},
		"swift_conformsToProtocol swift_conformsToProtocol2")
}

func addLookups(add func(entry, string)) {
	lookup := func(returns yield, from operand) entry {
		return entry{kind: Metadata, text: lookupText, returns: returns, from: from}
	}
	add(lookup(typeOfCache, arg1), `__swift_instantiateConcreteTypeFromMangledName __swift_instantiateConcreteTypeFromMangledNameAbstract
		__swift_instantiateConcreteTypeFromMangledNameV2 __swift_instantiateConcreteTypeFromMangledNameAbstractV2`)
	add(lookup(typeOfName, arg1), "swift_getTypeByMangledNameInContext swift_getTypeByMangledNameInContext2")
	add(lookup(typeOfName, arg2), "swift_getTypeByMangledNameInContextInMetadataState swift_getTypeByMangledNameInContextInMetadataState2")
	add(lookup(typeOfDescriptor, arg3), "swift_getGenericMetadata swift_getCanonicalPrespecializedGenericMetadata")
	add(lookup(typeOfDescriptor, arg2), "swift_getSingletonMetadata")
	add(lookup(sameValue, arg2), "swift_checkMetadataState swift_getForeignTypeMetadata swift_getCanonicalSpecializedMetadata")
	add(lookup(sameValue, arg1), "swift_getObjCClassMetadata")
	add(lookup(typeOfRequirement, arg5), "swift_getAssociatedTypeWitness swift_getAssociatedTypeWitnessRelative")
	add(lookup(nothingKnown, 0), `swift_getTupleTypeMetadata swift_getTupleTypeMetadata2 swift_getTupleTypeMetadata3
		swift_getFunctionTypeMetadata swift_getFunctionTypeMetadata0 swift_getFunctionTypeMetadata1 swift_getFunctionTypeMetadata2
		swift_getFunctionTypeMetadata3 swift_getExtendedFunctionTypeMetadata swift_getFunctionTypeMetadataGlobalActor
		swift_getMetatypeMetadata swift_getExistentialMetatypeMetadata swift_getExistentialTypeMetadata
		swift_getExtendedExistentialTypeMetadata swift_getExtendedExistentialTypeMetadata_unique`)
	add(entry{kind: Metadata, text: tableText, returns: tableOfConformance, from: arg1},
		"swift_getWitnessTable swift_getWitnessTableRelative")
	add(entry{kind: Metadata, text: tableText, returns: tableOfRequirement, from: arg5},
		"swift_getAssociatedConformanceWitness swift_getAssociatedConformanceWitnessRelative")
	add(entry{kind: Metadata, text: tableText}, "swift_getOpaqueTypeConformance swift_getOpaqueTypeConformance2")
	add(entry{kind: Metadata, text: "instantiates a key path"}, "swift_getKeyPath")
	add(entry{returns: sameValue, from: arg1}, "objc_opt_self swift_getObjCClassFromMetadata swift_getInitializedObjCClass")
	add(entry{returns: typeOfInstance, from: arg1}, "swift_getObjectType object_getClass objc_opt_class swift_getObjCClassFromObject")
}

const (
	lookupText = "looks up metadata"
	tableText  = "looks up a witness table"
	sendPrefix = "objc_msgSend$" // of a stub that loads its own selector
)

var arrayGrowth = entry{kind: Alloc, what: ArrayBuffer, text: "if it is full or shared"}

// growsArray reports whether name is one of the standard library's functions that make room in an
// array, or a specialisation of one. The optimiser keeps them out of line, so that they are all
// that is left of the allocation in map or append.
func growsArray(name string) bool {
	const flags = "14bufferIsUnique15minimumCapacity13growForAppend"
	if !strings.HasPrefix(name, "$sSa") && !strings.HasPrefix(name, "$ss") || strings.HasSuffix(name, "Tm") {
		return false // A merged function is a helper, and what it calls is found inside it.
	}
	for _, owner := range [...]string{"$sSa", "$ss15ContiguousArrayV", "$ss22_ContiguousArrayBufferV", "$ss12_ArrayBufferV"} {
		if member, ok := strings.CutPrefix(name, owner); ok {
			return slices.ContainsFunc([]string{
				"16_createNewBuffer" + flags, "20_consumeAndCreateNew" + flags, "36_reserveCapacityAssumingUniqueBuffer",
				"15reserveCapacityyySiF", "6appendyyxnF",
			}, func(start string) bool { return strings.HasPrefix(member, start) })
		}
	}
	return false
}

// entryNamed returns the entry point with a symbol's name, or nil.
func entryNamed(name string) *entry {
	if e := entries()[name]; e != nil {
		return e
	}
	if growsArray(name) {
		return &arrayGrowth
	}
	if strings.HasPrefix(name, sendPrefix) {
		return entries()["objc_msgSend"]
	}
	// On arm64, objc_retain_x20 and its like take the object in the register that they name.
	if base, register, ok := strings.Cut(name, "_x"); ok && strings.Trim(register, "0123456789") == "" {
		if e := entries()[base]; e != nil {
			return &entry{kind: e.kind, text: e.text}
		}
	}
	return nil
}
