package metadata

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Method is a slot of a vtable or a requirement of a protocol. Its name and
// type are not kept.
type Method struct {
	Address memory.Address // of its descriptor
	Kind    MethodKind

	// IsInstance is false for a static member and an initialiser.
	IsInstance bool
	IsAsync    bool

	// Impl is the implementation, or a requirement's default, or 0 if there is
	// none or the compiler removed it. If ImplIsRecord, it is not code but a
	// record that starts with a relative pointer to the code.
	Impl         memory.Address
	ImplIsRecord bool
}

// A MethodKind says what a slot holds.
type MethodKind string

// The kinds of slot. The last three are in protocols only, and hold no function.
const (
	UnknownSlot           MethodKind = "slot of an unknown kind"
	Function              MethodKind = "method"
	Initializer           MethodKind = "initializer"
	Getter                MethodKind = "getter"
	Setter                MethodKind = "setter"
	ModifyAccessor        MethodKind = "modify"
	ReadAccessor          MethodKind = "read"
	BaseProtocol          MethodKind = "base protocol"
	AssociatedType        MethodKind = "associated type"
	AssociatedConformance MethodKind = "associated conformance"
)

// IsFunction reports whether a slot of kind k holds a function.
func (k MethodKind) IsFunction() bool {
	return k != BaseProtocol && k != AssociatedType && k != AssociatedConformance && k != UnknownSlot
}

// methodSize is the size of both a TargetMethodDescriptor and a
// TargetProtocolRequirement: flags, then a relative pointer.
const methodSize = 8

// A methodEncoding holds what differs between the flags of those two.
type methodEncoding struct {
	kinds [16]MethodKind
	async uint32
}

const methodIsInstance = 0x10

var (
	vtableEncoding = methodEncoding{
		kinds: [16]MethodKind{Function, Initializer, Getter, Setter, ModifyAccessor, ReadAccessor},
		async: 0x40,
	}
	requirementEncoding = methodEncoding{
		kinds: [16]MethodKind{
			BaseProtocol, Function, Initializer, Getter, Setter, ReadAccessor, ModifyAccessor, AssociatedType, AssociatedConformance,
		},
		async: 0x20,
	}
)

func readMethods(cur *cursor, n uint32, encoding *methodEncoding) []Method {
	methods := make([]Method, cur.count(n, methodSize))
	for i := range methods {
		m := &methods[i]
		m.Address = cur.addr
		flags := cur.uint32()
		if m.Kind = encoding.kinds[flags%uint32(len(encoding.kinds))]; m.Kind == "" {
			m.Kind = UnknownSlot
		}
		m.IsInstance = flags&methodIsInstance != 0
		m.Impl = cur.relative()
		// On a coroutine, the async bit only says that it too is reached through a record.
		m.ImplIsRecord = flags&encoding.async != 0
		m.IsAsync = m.ImplIsRecord && m.Kind != ModifyAccessor && m.Kind != ReadAccessor
	}
	return methods
}

// Methods returns the vtable slots that a class introduces, or the requirements
// of a protocol.
func (c *Context) Methods() []Method {
	switch {
	case c == nil:
	case c.Protocol != nil:
		return c.Protocol.Methods
	case c.Nominal != nil && c.Nominal.Class != nil:
		return c.Nominal.Class.Methods
	}
	return nil
}

// Slot returns the index in c.Methods of the descriptor that p points at.
func (c *Context) Slot(p memory.Pointer) (int, bool) {
	methods := c.Methods()
	if p.IsImport() || len(methods) == 0 {
		return 0, false
	}
	offset := uint64(p.Address - methods[0].Address)
	return int(offset / methodSize), offset%methodSize == 0 && offset/methodSize < uint64(len(methods))
}

// ImportedMethod returns the entity that the symbol of a method descriptor in
// another image names, with the flags that the descriptor must have. The entity
// is nil for any other symbol.
func (r *Reader) ImportedMethod(symbol string) (*demangle.Node, Method) {
	r.mu.Lock()
	defer r.mu.Unlock()
	descriptor, err := r.imported(symbol)
	if err != nil || descriptor.Kind != demangle.MethodDescriptor {
		return nil, Method{}
	}
	return descriptor.Child(0), MethodOf(descriptor.Child(0))
}

// MethodOf returns the flags that the slot of a function or an accessor must have.
func MethodOf(entity *demangle.Node) Method {
	m := Method{Kind: Function, IsInstance: entity.Kind != demangle.Static}
	if !m.IsInstance {
		entity = entity.Child(0)
	}
	switch entity.Kind {
	case demangle.Allocator, demangle.Constructor:
		m.Kind, m.IsInstance = Initializer, false
	case demangle.Getter:
		m.Kind = Getter
	case demangle.Setter:
		m.Kind = Setter
	case demangle.ModifyAccessor, demangle.Modify2Accessor:
		m.Kind, m.ImplIsRecord = ModifyAccessor, entity.Kind == demangle.Modify2Accessor
	case demangle.ReadAccessor, demangle.Read2Accessor:
		m.Kind, m.ImplIsRecord = ReadAccessor, entity.Kind == demangle.Read2Accessor
	}
	signature := Unwrap(entity.Find(demangle.Type))
	if signature != nil && signature.Kind == demangle.DependentGenericType {
		signature = Unwrap(signature.Child(1))
	}
	if signature.Find(demangle.AsyncAnnotation) != nil {
		m.IsAsync, m.ImplIsRecord = true, true
	}
	return m
}
