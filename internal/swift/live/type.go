package live

import (
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Kind is the first word of metadata.
type Kind uint64

// The kinds, numbered as in MetadataKind.def.
const (
	Class               Kind = 0
	Struct              Kind = 0x200
	Enum                Kind = 0x201
	Optional            Kind = 0x202
	ForeignClass        Kind = 0x203
	Opaque              Kind = 0x300
	Tuple               Kind = 0x301
	Function            Kind = 0x302
	Existential         Kind = 0x303
	Metatype            Kind = 0x304
	ExistentialMetatype Kind = 0x306
	ExtendedExistential Kind = 0x307
	Context             Kind = 0x400 // a closure's captures, or a box that the compiler laid out
	Box                 Kind = 0x500 // one that the runtime laid out
	ErrorBox            Kind = 0x501
	Task                Kind = 0x502
	Job                 Kind = 0x503
)

// IsHeap reports whether metadata of kind k is what an object starts with.
func (k Kind) IsHeap() bool { return k == Class || k == Context || Box <= k && k <= Job }

// Offsets in metadata, from its address.
const (
	destructorOffset      = -2 * word
	witnessesOffset       = -word
	valueDescriptorOffset = 8
	valueArgumentsOffset  = 16

	superclassOffset        = 8
	instanceSizeOffset      = 24
	classSizeOffset         = 32
	classAddressPointOffset = 36
	classDescriptorOffset   = 40

	boxedTypeOffset = 16

	// In a TargetClassDescriptor: how many words the class adds to its metadata.
	immediateMembersOffset = 32
)

// Limits that stop hostile metadata.
const (
	maxNesting = 64      // types inside types
	maxWeight  = 1 << 14 // types in one tree, counting each mention
)

// A Type is one metadata record. It is shared, and must not be changed.
type Type struct {
	Metadata memory.Address
	Kind     Kind

	// Tree is nil for a context, a box and a task, which are no types of the language.
	Tree        *demangle.Node
	Declaration *metadata.Context // of a nominal type

	InstanceSize uint64 // of a class, without any tail elements
	Boxed        *Type  // what a Box holds

	// Arguments are the generic arguments that the metadata holds, with nil for a
	// pack or a value.
	Arguments []*Type

	rt         *Runtime
	weight     int
	superclass memory.Address
	members    int64 // where its own part of the metadata starts
	captures   *captures
	tail       tailKind

	name            func() string
	value, instance func() *layout.Layout
}

// Name returns the type's name as swift-demangle prints it, or a description in
// parentheses if it has none.
func (t *Type) Name() string { return t.name() }

// Layout returns the layout of a value of the type. For a class that is a reference.
func (t *Type) Layout() *layout.Layout { return t.value() }

// Superclass returns the class that t inherits from, or nil. It is read on demand,
// as a class may be a generic argument of its own superclass.
func (t *Type) Superclass() *Type {
	if superclass := t.rt.TypeAt(t.superclass); superclass != nil && superclass.Kind == Class {
		return superclass
	}
	return nil
}

// Members returns the part of a class's metadata that holds its vtable, among its
// generic arguments and field offsets.
func (t *Type) Members() (start, end memory.Address, err error) {
	r := t.rt.record(t.Metadata)
	size := r.uint32(classSizeOffset) - r.uint32(classAddressPointOffset)
	return t.Metadata + classDescriptorOffset + word, t.Metadata + memory.Address(size), r.err
}

// TypeAt returns the type whose metadata is at addr, or nil if none is there.
// Most words that are no such address are refused in one or two reads.
func (rt *Runtime) TypeAt(addr memory.Address) *Type {
	d := decoder{Runtime: rt}
	return d.typeAt(addr)
}

// A decoder reads one type, and those that it is made of. Any that is not valid
// fails the whole, so a cycle costs one descent.
type decoder struct {
	*Runtime
	depth int
}

func (d *decoder) typeAt(addr memory.Address) *Type {
	if addr%word != 0 || uint64(addr) < d.Engine.Target().LeastPointer || d.depth == maxNesting {
		return nil
	}
	if known, ok := d.types.Load(addr); ok {
		return known.(*Type)
	}
	r := d.record(addr)
	kind := Kind(r.uint64(0))
	if r.err != nil || kind > Job || kind == Class && d.ModuleAt(r.pointer(classDescriptorOffset)) == nil {
		return nil
	}
	t := &Type{Metadata: addr, Kind: kind, rt: d.Runtime, weight: 1}
	d.depth++
	ok := d.decode(t, &r)
	d.depth--
	if !ok || r.err != nil || t.weight > maxWeight {
		return nil
	}
	t.name, t.value, t.instance = sync.OnceValue(t.spell), sync.OnceValue(t.layOutValue), sync.OnceValue(t.layOutInstance)
	known, _ := d.types.LoadOrStore(addr, t)
	return known.(*Type)
}

// part returns a type of the language that t is made of, or nil.
func (d *decoder) part(t *Type, addr memory.Address) *Type {
	part := d.typeAt(addr)
	if part == nil || part.Tree == nil {
		return nil
	}
	t.weight += part.weight
	return part
}

func (d *decoder) decode(t *Type, r *record) bool {
	switch t.Kind {
	case Class:
		return d.class(t, r)
	case Struct, Enum, Optional, ForeignClass:
		t.Declaration, t.members = d.declarationAt(r.pointer(valueDescriptorOffset)), valueArgumentsOffset
		return t.Declaration != nil && t.Declaration.Kind == declaredKind(t.Kind) && d.nominal(t, r)
	case Context:
		return d.isCode(r.pointer(destructorOffset)) && d.context(t, r)
	case Box:
		t.Boxed = d.part(t, r.pointer(boxedTypeOffset))
		return t.Boxed != nil && d.isCode(r.pointer(destructorOffset))
	case ErrorBox, Task, Job:
		return d.ModuleAt(t.Metadata) != nil && d.isCode(r.pointer(destructorOffset))
	}
	if tree := d.structural(t, r); tree != nil && d.witnessesOf(t.Metadata).valid {
		t.Tree = typeNode(tree)
	}
	return t.Tree != nil
}

func declaredKind(k Kind) metadata.Kind {
	switch k {
	case Struct:
		return metadata.KindStruct
	case Enum, Optional:
		return metadata.KindEnum
	}
	return metadata.KindClass
}

func (rt *Runtime) isCode(addr memory.Address) bool {
	m := rt.ModuleAt(addr)
	if m == nil {
		return false
	}
	section := m.Image.SectionAt(addr - m.Bias)
	return section != nil && section.Code
}

func (d *decoder) class(t *Type, r *record) bool {
	descriptor := d.record(r.pointer(classDescriptorOffset))
	before := int64(r.uint32(classAddressPointOffset))
	if t.InstanceSize = uint64(r.uint32(instanceSizeOffset)); t.InstanceSize < HeaderSize || before != 2*word && before != 3*word {
		return false
	}
	if t.Declaration = d.declarationAt(descriptor.addr); t.Declaration == nil || t.Declaration.Kind != metadata.KindClass {
		return false
	}
	t.superclass = r.pointer(superclassOffset)
	t.members = int64(r.uint32(classSizeOffset)) - before - int64(descriptor.uint32(immediateMembersOffset))*word
	t.tail = tailOf(t.Declaration)
	return d.nominal(t, r)
}

// nominal applies a declaration to the arguments in its metadata.
func (d *decoder) nominal(t *Type, r *record) bool {
	c := t.Declaration
	if len(c.Params) == 0 {
		t.Tree = typeNode(c.Tree)
		return true
	}
	// A parameter that is not a key equals a type that the signature gives.
	args := metadata.Arguments(d.Engine.Generic(c))
	if len(args) != len(c.Params) {
		args = c.ParamTypes()
	}
	offset := t.members + int64(c.ShapeClasses)*word
	for i, param := range c.Params {
		if !param.IsKey {
			continue
		}
		var argument *Type
		switch stored := r.pointer(offset); param.Kind {
		case metadata.PackParam:
			args[i] = d.pack(t, stored)
		case metadata.ValueParam:
			args[i] = integer(int64(stored))
		default:
			if args[i], argument = nil, d.part(t, stored); argument != nil {
				args[i] = argument.Tree
			}
		}
		if args[i] == nil {
			return false
		}
		t.Arguments, offset = append(t.Arguments, argument), offset+word
	}
	for i, param := range c.Params {
		if !param.IsKey {
			args[i] = metadata.Substitute(args[i], c.Params, args)
		}
	}
	t.Tree = typeNode(c.Bind(args))
	return true
}

func (t *Type) spell() string {
	switch t.Kind {
	case Context:
		return t.captures.describe()
	case Box:
		return "(box of " + t.Boxed.Name() + ")"
	case ErrorBox:
		return "(error box)"
	case Task:
		return "(task)"
	case Job:
		return "(job)"
	}
	return t.Tree.String()
}
