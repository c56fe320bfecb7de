package sites

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A meaning is how a word relates to a type.
type meaning uint8

const (
	meaningless  meaning = iota
	instance             // It refers to an object of the class.
	elements             // It refers to the buffer of an array of objects of the class.
	storage              // It points at a value of the type.
	metatype             // It is the type's metadata.
	descriptor           // It points at the descriptor of a type or protocol, or of a requirement for one.
	conformance          // It points at the descriptor of a conformance to the protocol.
	witnessTable         // It is a witness table for the protocol.
	contextMetadata
)

// A fact is what a word means to Swift. The zero value says that it is not known.
type fact struct {
	of      meaning
	t       *demangle.Node
	context *heapContext // For contextMetadata, in place of t.
}

func factAbout(of meaning, t *demangle.Node) fact {
	if t = metadata.Unwrap(t); t == nil || t.Kind == demangle.ErrorType || t.Kind == demangle.AccessorFunctionReference {
		return fact{}
	}
	return fact{of: of, t: t}
}

// only returns the type if the word has one of the given meanings, or else nil.
func (f fact) only(meanings ...meaning) *demangle.Node {
	if slices.Contains(meanings, f.of) {
		return f.t
	}
	return nil
}

func (s *search) factOf(v flow.Value) fact {
	if v.Op == flow.Unknown || !s.enter() {
		return fact{}
	}
	defer s.leave()
	if p, ok := s.pointee(v); ok {
		return s.factAt(p)
	}
	switch {
	case v.Is(flow.Argument):
		return s.argument(v.Register())
	case v.Is(flow.Merge):
		return s.agreed(v.Operands(), false)
	case v.Is(flow.Masked):
		object, _ := s.objectOf(v)
		return factAbout(metatype, s.factOf(object).only(instance))
	}
	if call, ok := s.firstResult(v); ok {
		if callee := s.calleeOf(call); callee != nil {
			return s.resultOf(call, callee)
		}
		return s.methodResult(call)
	}
	if addr, ok := v.LoadedFrom(); ok {
		return s.loaded(addr)
	}
	return fact{}
}

// agreed returns what all of values mean. In a function that caches what it returns,
// the cache itself is passed over.
func (s *search) agreed(values []flow.Value, isCached bool) (all fact) {
	for _, v := range values {
		if v.Is(flow.Constant) {
			continue // nil
		}
		f := s.factOf(v)
		_, isLoaded := v.LoadedFrom()
		switch {
		case f.of == meaningless && isCached && isLoaded:
		case all.of == meaningless && f.of != meaningless:
			all = f
		case f.of != all.of || f.of == meaningless || f.context != all.context:
			return fact{}
		// Where Objective-C runs, arrays of any class share one type of storage.
		case spell(all.t) == sharedArrayStorage && standardName(f.t) == standardName(all.t):
			all = f
		case spell(f.t) == sharedArrayStorage && standardName(f.t) == standardName(all.t):
		case spell(f.t) != spell(all.t):
			return fact{}
		}
	}
	return all
}

// arrayHeader is the size of an object's header, a count and a capacity: SwiftShims' GlobalObjects.h.
const arrayHeader = 4 * word

const sharedArrayStorage = "Swift._ContiguousArrayStorage<Swift.AnyObject>"

// factAt says what lies at a fixed address.
func (f *Finder) factAt(p memory.Pointer) fact {
	if !p.IsImport() {
		if c := f.contextAt(p.Address); c != nil {
			return fact{of: contextMetadata, context: c}
		}
		if found := f.named(f.symbolAt(p.Address)); found.of != meaningless {
			return found
		}
	}
	// Metadata may have only the symbol of its header, which is up to three words long.
	for header := memory.Address(0); header <= 3*word; header += word {
		if p.IsImport() && p.Address != header {
			continue
		}
		sym := f.symbolOf(code.Callee{Pointer: memory.Pointer{Symbol: p.Symbol, Address: p.Address - header}})
		if header == 0 && p.IsImport() {
			return f.named(sym)
		}
		if e := sym.entity(); header > 0 && (e.Kind == demangle.FullTypeMetadata || e.Kind == demangle.TypeMetadata && p.IsImport()) {
			return factAbout(metatype, e.Child(0))
		}
	}
	return fact{}
}

func (f *Finder) named(sym *symbol) fact {
	if name, ok := strings.CutPrefix(sym.named.Name, "OBJC_CLASS_$_"); ok {
		return factAbout(metatype, f.program.Swift().ObjCClass(name))
	}
	switch e := sym.entity(); e.Kind {
	case demangle.TypeMetadata:
		return factAbout(metatype, e.Child(0))
	case demangle.NominalTypeDescriptor, demangle.ProtocolDescriptor:
		return factAbout(descriptor, e.Child(0))
	case demangle.AssociatedConformanceDescriptor:
		return factAbout(descriptor, e.Child(2))
	case demangle.AssociatedTypeDescriptor:
		return factAbout(descriptor, e.Child(0))
	case demangle.ProtocolWitnessTable:
		return factAbout(witnessTable, e.Child(0).Child(1))
	case demangle.ProtocolConformanceDescriptor:
		return factAbout(conformance, e.Child(0).Child(1))
	}
	return fact{}
}

// loaded says what the word at addr means.
func (s *search) loaded(addr flow.Value) fact {
	if addr.Op == flow.Constant {
		return s.global(memory.Address(addr.Offset))
	}
	if addr.Op == flow.Indexed {
		return factAbout(instance, s.factOf(addr.Operand(0).Base()).only(elements))
	}
	switch owner := s.factOf(addr.Base()); {
	case owner.of == elements && addr.Offset >= arrayHeader:
		return factAbout(instance, owner.t)
	case owner.of == instance && addr.Offset == 0:
		return factAbout(metatype, owner.t)
	case owner.of == instance:
		return s.fieldOfClass(owner.t, addr.Offset)
	case owner.of == storage:
		return s.wordOf(owner.t, addr.Offset, 0)
	}
	return fact{}
}

// global says what a global variable holds.
func (s *search) global(addr memory.Address) fact {
	if section := s.image.SectionAt(addr); section != nil && section.Name == "__objc_classrefs" {
		p, _ := s.image.Pointer(addr) // A nil pointer means nothing.
		return s.factAt(p)
	}
	switch e := s.symbolAt(addr).entity(); e.Kind {
	case demangle.TypeMetadataLazyCache:
		return factAbout(metatype, e.Child(0))
	case demangle.LazyProtocolWitnessTableCacheVariable:
		return factAbout(witnessTable, e.Child(1).Child(1))
	case demangle.Variable, demangle.Static:
		return s.wordOf(signatureOf(e).result, 0, 0)
	}
	return fact{}
}

// resultOf says what a call of a known function returns.
func (s *search) resultOf(call flow.Point, callee *symbol) fact {
	role, entity := s.roleOf(callee), callee.entity()
	switch {
	case role == runtimeEntry:
		return s.yielded(call, callee.description())
	case role == allocator:
		return factAbout(instance, s.factOf(s.input(call, inSelf)).only(metatype))
	case callee.isShared:
	case entity.Kind == demangle.TypeMetadataAccessFunction:
		return factAbout(metatype, s.applied(entity.Child(0), call))
	case entity.Kind == demangle.LazyProtocolWitnessTableAccessor:
		return factAbout(witnessTable, entity.Child(1).Child(1))
	case role == dispatchThunk:
		return objectFact(signatureOf(entity.Child(0)).result)
	case signatureOf(entity).result != nil:
		return objectFact(signatureOf(entity).result)
	}
	return s.returnedBy(call, callee)
}

// returnedBy looks into a small function whose name does not say what it returns.
func (s *search) returnedBy(call flow.Point, callee *symbol) fact {
	if known := callee.returned.Load(); known != nil {
		return *known
	}
	fn := s.bounds(callee)
	if fn.Size == 0 || fn.Size > maxAccessorSize || !s.enter() {
		return fact{}
	}
	defer s.leave()
	b := s.open(fn)
	defer b.close()
	b.Caller = call
	var returned []flow.Value
	for i := range b.Code {
		if b.Code[i].Op == code.Return {
			if v := b.At(i).Register(s.results[0]); v.Is(flow.Merge) {
				returned = append(returned, v.Operands()...)
			} else {
				returned = append(returned, v)
			}
		} else if b.Code[i].Op != code.Call && b.leaves(i) {
			returned = append(returned, b.At(i).Result(s.results[0]))
		}
	}
	found := s.agreed(returned, s.roleOf(callee) == accessor)
	if !b.UsedArguments && !s.cutShort {
		callee.returned.Store(&found)
	}
	return found
}

// methodResult says what a vtable call returns.
func (s *search) methodResult(call flow.Point) fact {
	slot, ok := call.Target().LoadedFrom()
	if !ok {
		return fact{}
	}
	owner, i := s.vtableSlot(s.factOf(slot.Base()).only(metatype), slot.Offset)
	if owner == nil {
		return fact{}
	}
	member, _ := s.program.Swift().Member(owner, i)
	return objectFact(signatureOf(member).result)
}

func (s *search) yielded(call flow.Point, e *entry) fact {
	from := s.input(call, e.from)
	switch e.returns {
	case sameValue:
		return s.factOf(from)
	case instanceOf:
		return factAbout(instance, s.factOf(from).only(metatype))
	case typeOfInstance:
		return factAbout(metatype, s.factOf(from).only(instance))
	case typeOfDescriptor, typeOfRequirement:
		return factAbout(metatype, s.factOf(from).only(descriptor))
	case tableOfConformance, tableOfProtocol, tableOfRequirement:
		return factAbout(witnessTable, s.factOf(from).only(conformance, descriptor))
	case typeOfName:
		if from.Op == flow.Constant {
			return factAbout(metatype, s.typeNamedAt(memory.Address(from.Offset)))
		}
	case typeOfCache:
		return factAbout(metatype, s.cachedType(call))
	}
	return fact{}
}

// cachedType returns the type behind a demangling cache. From Swift 6.2 its name is in a
// record of its own, the second argument.
func (s *search) cachedType(call flow.Point) *demangle.Node {
	for _, o := range [...]operand{arg1, arg2} {
		p, ok := s.pointee(s.input(call, o))
		if !ok || p.IsImport() {
			return nil
		}
		cached := func() fact { return factAbout(metatype, s.program.Swift().CachedType(p.Address)) }
		if t := s.types.get(p.Address, cached).t; t != nil {
			return t
		}
	}
	return nil
}

// applied gives a generic type the arguments of a call of its accessor.
func (s *search) applied(t *demangle.Node, call flow.Point) *demangle.Node {
	if t = metadata.Unwrap(t); !metadata.IsDeclaration(t) {
		return t
	}
	c := s.declaration(t)
	n, passing := metadata.AccessorArguments(t, c)
	arguments := make([]*demangle.Node, n)
	for i := range arguments {
		if arguments[i] = placeholder(); passing == metadata.InRegisters {
			if known := s.factOf(s.input(call, arg2+operand(i))).only(metatype); known != nil {
				arguments[i] = typeNode(known)
			}
		}
	}
	return metadata.Apply(t, c, arguments...)
}

// unretained looks through the retains that return their argument.
func (s *search) unretained(v flow.Value) flow.Value {
	for range maxNesting {
		call, ok := s.firstResult(v)
		if !ok || !call.Instruction().IsDirect() {
			break
		}
		e := s.directly(call.Instruction().Target).entry
		if e == nil || e.kind != Retain || e.returns != sameValue {
			break
		}
		v = s.input(call, e.from)
	}
	return v
}
