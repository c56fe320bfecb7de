package lookup

import (
	"strings"

	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Role says what a symbol is for. Roles that end in the same word, such as the
// thunks, form a family.
type Role string

// The roles. A specialized or merged function has the role of the original.
const (
	Function              Role = "function" // Methods and initializers too.
	ObjCMethod            Role = "objc method"
	Closure               Role = "closure"
	PropertyAccessor      Role = "property accessor" // Of a subscript too.
	InitialValue          Role = "initial value"     // Computes a variable's, or a default argument.
	Continuation          Role = "continuation"      // The part of an async function after an await.
	OutlinedHelper        Role = "outlined helper"
	DispatchThunk         Role = "dispatch thunk"
	ObjCThunk             Role = "objc thunk"
	ReabstractionThunk    Role = "reabstraction thunk"
	VTableThunk           Role = "vtable thunk"
	KeyPathThunk          Role = "key path thunk"
	ForwardingThunk       Role = "forwarding thunk"
	ProtocolWitness       Role = "protocol witness"
	ValueWitness          Role = "value witness"
	WitnessTable          Role = "witness table"
	ValueWitnessTable     Role = "value witness table"
	WitnessTableAccessor  Role = "witness table accessor"
	Metadata              Role = "metadata"
	MetadataAccessor      Role = "metadata accessor"
	TypeDescriptor        Role = "type descriptor"
	ProtocolDescriptor    Role = "protocol descriptor"
	ConformanceDescriptor Role = "conformance descriptor"
	MethodDescriptor      Role = "method descriptor"
	PropertyDescriptor    Role = "property descriptor"
	ContextDescriptor     Role = "context descriptor"
	ReflectionRecord      Role = "reflection record"
	FunctionPointer       Role = "function pointer"
	FieldOffset           Role = "field offset"
	Cache                 Role = "cache"
	Worker                Role = "worker" // Haskell's, as are the next three.
	Dictionary            Role = "dictionary"
	StaticClosure         Role = "static closure"
	ConstructorTable      Role = "constructor table"
	Variable              Role = "variable"
	Data                  Role = "data" // Whatever else is not code.
)

// Roles returns every role.
func Roles() []Role {
	return []Role{
		Function, ObjCMethod, Closure, PropertyAccessor, InitialValue, Continuation, OutlinedHelper,
		DispatchThunk, ObjCThunk, ReabstractionThunk, VTableThunk, KeyPathThunk, ForwardingThunk,
		ProtocolWitness, ValueWitness, WitnessTable, ValueWitnessTable, WitnessTableAccessor,
		Metadata, MetadataAccessor, TypeDescriptor, ProtocolDescriptor, ConformanceDescriptor,
		MethodDescriptor, PropertyDescriptor, ContextDescriptor, ReflectionRecord,
		FunctionPointer, FieldOffset, Cache, Worker, Dictionary, StaticClosure, ConstructorTable, Variable, Data,
	}
}

// roleOfTree returns the role of the symbol whose Swift name has the given tree. For
// other symbols the tree is nil, and all that counts is whether they are code.
func roleOfTree(global *demangle.Node, isCode bool) Role {
	if global != nil {
		// Attributes come first, outermost first, and then what they apply to.
		for _, part := range global.Children {
			if part.Kind == demangle.Static && len(part.Children) > 0 {
				part = part.Child(0)
			}
			if role := roleOfKind(part.Kind); role != "" {
				return role
			}
		}
	}
	if isCode {
		return Function
	}
	return Data
}

// role is roleOfTree, for Objective-C's and Haskell's symbols too.
func (c *candidate) role() Role {
	if parsed, ok := c.Haskell(); ok {
		return haskellRole(parsed)
	}
	switch {
	case c.tree != nil:
	case objc.IsMethodName(c.Name):
		return ObjCMethod
	case strings.HasPrefix(c.Name, objc.ClassPrefix), strings.HasPrefix(c.Name, objc.MetaclassPrefix):
		return Metadata
	case strings.HasPrefix(c.Name, objc.IvarPrefix):
		return FieldOffset
	}
	return roleOfTree(c.tree, c.Code)
}

// mainPart returns the part of a name that its attributes apply to.
func mainPart(global *demangle.Node) *demangle.Node {
	last := len(global.Children) - 1
	for last > 0 && global.Children[last].Kind == demangle.Suffix {
		last--
	}
	if last < 0 {
		return nil
	}
	return global.Children[last]
}

func roleOfKind(kind demangle.Kind) Role {
	if int(kind) >= len(rolesByKind) {
		return ""
	}
	return rolesByKind[kind]
}

// rolesByKind leaves out the attributes that do not change a role.
var rolesByKind = [...]Role{
	demangle.Function:            Function,
	demangle.Allocator:           Function,
	demangle.Constructor:         Function,
	demangle.Deallocator:         Function,
	demangle.IsolatedDeallocator: Function,
	demangle.Destructor:          Function,
	demangle.IVarInitializer:     Function,
	demangle.IVarDestroyer:       Function,

	demangle.ExplicitClosure: Closure,
	demangle.ImplicitClosure: Closure,

	demangle.Getter:                        PropertyAccessor,
	demangle.GlobalGetter:                  PropertyAccessor,
	demangle.Setter:                        PropertyAccessor,
	demangle.MaterializeForSet:             PropertyAccessor,
	demangle.ModifyAccessor:                PropertyAccessor,
	demangle.Modify2Accessor:               PropertyAccessor,
	demangle.ReadAccessor:                  PropertyAccessor,
	demangle.Read2Accessor:                 PropertyAccessor,
	demangle.BorrowAccessor:                PropertyAccessor,
	demangle.MutateAccessor:                PropertyAccessor,
	demangle.InitAccessor:                  PropertyAccessor,
	demangle.WillSet:                       PropertyAccessor,
	demangle.DidSet:                        PropertyAccessor,
	demangle.UnsafeAddressor:               PropertyAccessor,
	demangle.UnsafeMutableAddressor:        PropertyAccessor,
	demangle.OwningAddressor:               PropertyAccessor,
	demangle.OwningMutableAddressor:        PropertyAccessor,
	demangle.NativeOwningAddressor:         PropertyAccessor,
	demangle.NativeOwningMutableAddressor:  PropertyAccessor,
	demangle.NativePinningAddressor:        PropertyAccessor,
	demangle.NativePinningMutableAddressor: PropertyAccessor,

	demangle.Initializer:                           InitialValue,
	demangle.DefaultArgumentInitializer:            InitialValue,
	demangle.GlobalVariableOnceFunction:            InitialValue,
	demangle.PropertyWrapperBackingInitializer:     InitialValue,
	demangle.PropertyWrapperInitFromProjectedValue: InitialValue,
	demangle.PropertyWrappedFieldInitAccessor:      InitialValue,

	demangle.AsyncAwaitResumePartialFunction:   Continuation,
	demangle.AsyncSuspendResumePartialFunction: Continuation,

	demangle.OutlinedAssignWithCopy:                   OutlinedHelper,
	demangle.OutlinedAssignWithCopyNoValueWitness:     OutlinedHelper,
	demangle.OutlinedAssignWithTake:                   OutlinedHelper,
	demangle.OutlinedAssignWithTakeNoValueWitness:     OutlinedHelper,
	demangle.OutlinedBridgedMethod:                    OutlinedHelper,
	demangle.OutlinedConsume:                          OutlinedHelper,
	demangle.OutlinedCopy:                             OutlinedHelper,
	demangle.OutlinedDestroy:                          OutlinedHelper,
	demangle.OutlinedDestroyNoValueWitness:            OutlinedHelper,
	demangle.OutlinedEnumGetTag:                       OutlinedHelper,
	demangle.OutlinedEnumProjectDataForLoad:           OutlinedHelper,
	demangle.OutlinedEnumTagStore:                     OutlinedHelper,
	demangle.OutlinedInitializeWithCopy:               OutlinedHelper,
	demangle.OutlinedInitializeWithCopyNoValueWitness: OutlinedHelper,
	demangle.OutlinedInitializeWithTake:               OutlinedHelper,
	demangle.OutlinedInitializeWithTakeNoValueWitness: OutlinedHelper,
	demangle.OutlinedRelease:                          OutlinedHelper,
	demangle.OutlinedRetain:                           OutlinedHelper,

	demangle.DispatchThunk: DispatchThunk,

	demangle.ObjCAttribute:                            ObjCThunk,
	demangle.NonObjCAttribute:                         ObjCThunk,
	demangle.ObjCAsyncCompletionHandlerImpl:           ObjCThunk,
	demangle.PredefinedObjCAsyncCompletionHandlerImpl: ObjCThunk,

	demangle.ReabstractionThunk:                       ReabstractionThunk,
	demangle.ReabstractionThunkHelper:                 ReabstractionThunk,
	demangle.ReabstractionThunkHelperWithSelf:         ReabstractionThunk,
	demangle.ReabstractionThunkHelperWithGlobalActor:  ReabstractionThunk,
	demangle.AutoDiffSelfReorderingReabstractionThunk: ReabstractionThunk,

	demangle.VTableThunk:                   VTableThunk,
	demangle.VTableAttribute:               VTableThunk,
	demangle.AutoDiffDerivativeVTableThunk: VTableThunk,

	demangle.KeyPathGetterThunkHelper:          KeyPathThunk,
	demangle.KeyPathSetterThunkHelper:          KeyPathThunk,
	demangle.KeyPathEqualsThunkHelper:          KeyPathThunk,
	demangle.KeyPathHashThunkHelper:            KeyPathThunk,
	demangle.KeyPathAppliedMethodThunkHelper:   KeyPathThunk,
	demangle.KeyPathUnappliedMethodThunkHelper: KeyPathThunk,

	demangle.PartialApplyForwarder:          ForwardingThunk,
	demangle.PartialApplyObjCForwarder:      ForwardingThunk,
	demangle.CurryThunk:                     ForwardingThunk,
	demangle.BackDeploymentThunk:            ForwardingThunk,
	demangle.DistributedThunk:               ForwardingThunk,
	demangle.DistributedAccessor:            ForwardingThunk,
	demangle.DynamicAttribute:               ForwardingThunk,
	demangle.DirectMethodReferenceAttribute: ForwardingThunk,
	demangle.AutoDiffSubsetParametersThunk:  ForwardingThunk,
	demangle.SILThunkIdentity:               ForwardingThunk,

	demangle.ProtocolWitness:                ProtocolWitness,
	demangle.ProtocolSelfConformanceWitness: ProtocolWitness,

	demangle.ValueWitness: ValueWitness,

	demangle.ProtocolWitnessTable:                WitnessTable,
	demangle.ProtocolWitnessTablePattern:         WitnessTable,
	demangle.GenericProtocolWitnessTable:         WitnessTable,
	demangle.ResilientProtocolWitnessTable:       WitnessTable,
	demangle.ProtocolSelfConformanceWitnessTable: WitnessTable,
	demangle.DifferentiabilityWitness:            WitnessTable,

	demangle.ValueWitnessTable: ValueWitnessTable,

	demangle.ProtocolWitnessTableAccessor:                     WitnessTableAccessor,
	demangle.LazyProtocolWitnessTableAccessor:                 WitnessTableAccessor,
	demangle.BaseWitnessTableAccessor:                         WitnessTableAccessor,
	demangle.AssociatedTypeWitnessTableAccessor:               WitnessTableAccessor,
	demangle.DefaultAssociatedConformanceAccessor:             WitnessTableAccessor,
	demangle.GenericProtocolWitnessTableInstantiationFunction: WitnessTableAccessor,

	demangle.TypeMetadata:                               Metadata,
	demangle.FullTypeMetadata:                           Metadata,
	demangle.Metaclass:                                  Metadata,
	demangle.GenericTypeMetadataPattern:                 Metadata,
	demangle.CanonicalSpecializedGenericMetaclass:       Metadata,
	demangle.NoncanonicalSpecializedGenericTypeMetadata: Metadata,
	demangle.ObjCResilientClassStub:                     Metadata,
	demangle.FullObjCResilientClassStub:                 Metadata,
	demangle.ClassMetadataBaseOffset:                    Metadata,
	demangle.ExtendedExistentialTypeShape:               Metadata,

	demangle.TypeMetadataAccessFunction:                            MetadataAccessor,
	demangle.TypeMetadataCompletionFunction:                        MetadataAccessor,
	demangle.TypeMetadataInstantiationFunction:                     MetadataAccessor,
	demangle.CanonicalSpecializedGenericTypeMetadataAccessFunction: MetadataAccessor,
	demangle.AssociatedTypeMetadataAccessor:                        MetadataAccessor,
	demangle.DefaultAssociatedTypeMetadataAccessor:                 MetadataAccessor,
	demangle.ObjCMetadataUpdateFunction:                            MetadataAccessor,
	demangle.MethodLookupFunction:                                  MetadataAccessor,
	demangle.OpaqueTypeDescriptorAccessor:                          MetadataAccessor,
	demangle.OpaqueTypeDescriptorAccessorImpl:                      MetadataAccessor,

	demangle.NominalTypeDescriptor:       TypeDescriptor,
	demangle.NominalTypeDescriptorRecord: TypeDescriptor,
	demangle.OpaqueTypeDescriptor:        TypeDescriptor,
	demangle.OpaqueTypeDescriptorRecord:  TypeDescriptor,

	demangle.ProtocolDescriptor:                 ProtocolDescriptor,
	demangle.ProtocolDescriptorRecord:           ProtocolDescriptor,
	demangle.ProtocolRequirementsBaseDescriptor: ProtocolDescriptor,
	demangle.AssociatedTypeDescriptor:           ProtocolDescriptor,
	demangle.AssociatedConformanceDescriptor:    ProtocolDescriptor,
	demangle.BaseConformanceDescriptor:          ProtocolDescriptor,

	demangle.ProtocolConformanceDescriptor:       ConformanceDescriptor,
	demangle.ProtocolConformanceDescriptorRecord: ConformanceDescriptor,
	demangle.ProtocolSelfConformanceDescriptor:   ConformanceDescriptor,

	demangle.MethodDescriptor: MethodDescriptor,

	demangle.PropertyDescriptor: PropertyDescriptor,

	demangle.ModuleDescriptor:    ContextDescriptor,
	demangle.ExtensionDescriptor: ContextDescriptor,
	demangle.AnonymousDescriptor: ContextDescriptor,

	demangle.ReflectionMetadataFieldDescriptor:      ReflectionRecord,
	demangle.ReflectionMetadataAssocTypeDescriptor:  ReflectionRecord,
	demangle.ReflectionMetadataBuiltinDescriptor:    ReflectionRecord,
	demangle.ReflectionMetadataSuperclassDescriptor: ReflectionRecord,
	demangle.AccessibleFunctionRecord:               ReflectionRecord,
	demangle.TypeMetadataMangledNameRef:             ReflectionRecord,

	demangle.AsyncFunctionPointer:              FunctionPointer,
	demangle.CoroFunctionPointer:               FunctionPointer,
	demangle.DynamicallyReplaceableFunctionVar: FunctionPointer,
	demangle.OpaqueTypeDescriptorAccessorVar:   FunctionPointer,

	demangle.FieldOffset: FieldOffset,

	demangle.TypeMetadataLazyCache:                              Cache,
	demangle.TypeMetadataDemanglingCache:                        Cache,
	demangle.TypeMetadataInstantiationCache:                     Cache,
	demangle.TypeMetadataSingletonInitializationCache:           Cache,
	demangle.MetadataInstantiationCache:                         Cache,
	demangle.NoncanonicalSpecializedGenericTypeMetadataCache:    Cache,
	demangle.LazyProtocolWitnessTableCacheVariable:              Cache,
	demangle.GlobalVariableOnceToken:                            Cache,
	demangle.CanonicalPrespecializedGenericTypeCachingOnceToken: Cache,

	demangle.Variable: Variable,

	demangle.OutlinedVariable:                  Data,
	demangle.OutlinedReadOnlyObject:            Data,
	demangle.EnumCase:                          Data,
	demangle.DynamicallyReplaceableFunctionKey: Data,
	demangle.OpaqueTypeDescriptorAccessorKey:   Data,
}
