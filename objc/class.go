package objc

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// A Class is a class together with its metaclass.
type Class struct {
	Name      string // as the runtime knows it; Swift's are mostly mangled: "_TtC4Shop4Cart"
	Address   memory.Address
	Metaclass memory.Address

	// Superclass is zero for a root class, and for a Swift class whose superclass
	// is found at run time.
	Superclass ClassRef
	IsRoot     bool

	IsSwift bool
	// SwiftDescriptor is the type descriptor of a class built by Swift 5 or later.
	SwiftDescriptor memory.Address

	// InstanceStart is where the class's own ivars begin, and InstanceSize where
	// they end. The runtime slides them if the superclass has grown since.
	InstanceStart, InstanceSize uint32

	Ivars []Ivar
	Members
}

// A ClassRef names a class, which may be in another image.
type ClassRef struct {
	// Name is the runtime's. It is "" where all that the image holds is the Symbol
	// of a Swift class's metadata, or the Address of its stub.
	Name    string
	Symbol  string         // if it is in another image
	Address memory.Address // if it is in this one
}

// A Category adds to a class.
type Category struct {
	Name    string // Swift names an extension after its module
	Address memory.Address
	Class   ClassRef
	Members
}

// objc_class, and the field of Swift's ClassMetadata that follows it.
const (
	classISA             = 0
	classSuperclass      = 8
	classData            = 32
	classSize            = 40
	classSwiftDescriptor = 64

	// The low bits of classData.
	dataIsLegacySwift = 1 << 0
	dataIsStableSwift = 1 << 1
	dataFlags         = 0b111

	// maxStubISA is the greatest isa that marks a stub_class_t.
	maxStubISA = 15
)

// class_ro_t.
const (
	roFlags         = 0
	roInstanceStart = 4
	roInstanceSize  = 8
	roName          = 24
	roMethods       = 32
	roProtocols     = 40
	roIvars         = 48
	roProperties    = 64
	roSize          = 72

	roIsRoot              = 1 << 1
	roHasSwiftInitializer = 1 << 6 // a word after the rest
)

// category_t.
const (
	categoryName            = 0
	categoryClass           = 8
	categoryMethods         = 16
	categoryClassMethods    = 24
	categoryProtocols       = 32
	categoryProperties      = 40
	categoryClassProperties = 48
)

// readOnlyData returns the class_ro_t of a class or a metaclass.
func (r *reader) readOnlyData(class memory.Address) (ro record, flags memory.Address) {
	rec := r.at(class)
	data := rec.local(classData)
	return record{r, data &^ dataFlags, rec.err}, data & dataFlags
}

// noteClass notes a class or a metaclass, and its class_ro_t.
func (r *reader) noteClass(addr memory.Address, ro record) {
	size := uint64(roSize)
	if ro.uint32(roFlags)&roHasSwiftInitializer != 0 {
		size += memory.WordSize
	}
	if ro.err == nil {
		r.note(addr, classSize)
		r.note(ro.addr, size)
	}
}

func (r *reader) class(addr memory.Address) (*Class, error) {
	ro, flags := r.readOnlyData(addr)
	c := &Class{
		Name: ro.name(roName), Address: addr,
		IsRoot: ro.uint32(roFlags)&roIsRoot != 0, IsSwift: flags&(dataIsLegacySwift|dataIsStableSwift) != 0,
		InstanceStart: ro.uint32(roInstanceStart), InstanceSize: ro.uint32(roInstanceSize),
	}
	c.Ivars = r.ivars(ro.local(roIvars))
	c.Protocols = r.protocolNames(ro.local(roProtocols))
	c.Methods = r.methods(ro.local(roMethods))
	c.Properties = r.properties(ro.local(roProperties))
	if ro.err != nil {
		return nil, ro.err
	}

	r.noteClass(addr, ro)

	rec := r.at(addr)
	c.Metaclass = rec.local(classISA)
	c.Superclass = r.classRef(rec.pointer(classSuperclass))
	if flags&dataIsStableSwift != 0 {
		c.SwiftDescriptor = rec.local(classSwiftDescriptor)
	}
	r.report("class", addr, rec.err)

	if c.Metaclass != 0 {
		meta, _ := r.readOnlyData(c.Metaclass)
		c.ClassMethods = r.methods(meta.local(roMethods))
		c.ClassProperties = r.properties(meta.local(roProperties))
		r.noteClass(c.Metaclass, meta)
		r.report("metaclass", c.Metaclass, meta.err)
	}
	return c, nil
}

func (r *reader) classRef(p memory.Pointer) ClassRef {
	if name, ok := strings.CutPrefix(p.Symbol, ClassPrefix); ok {
		return ClassRef{Name: name, Symbol: p.Symbol}
	}
	if p.IsNil() || p.IsImport() {
		return ClassRef{Symbol: p.Symbol}
	}
	ref := ClassRef{Address: p.Address}
	if isa, err := r.mem.Pointer(p.Address); err == nil && !isa.IsImport() && isa.Address <= maxStubISA {
		return ref
	}
	ro, _ := r.readOnlyData(p.Address)
	r.unnoted(func() { ref.Name = ro.name(roName) })
	r.report("class", p.Address, ro.err)
	return ref
}

func (r *reader) category(addr memory.Address) (*Category, error) {
	rec := r.at(addr)
	c := &Category{Name: rec.text(categoryName), Address: addr, Class: r.classRef(rec.pointer(categoryClass))}
	c.Protocols = r.protocolNames(rec.local(categoryProtocols))
	c.Methods = r.methods(rec.local(categoryMethods))
	c.ClassMethods = r.methods(rec.local(categoryClassMethods))
	c.Properties = r.properties(rec.local(categoryProperties))
	size := uint64(categoryClassProperties)
	if r.categoriesHaveClassProperties {
		c.ClassProperties = r.properties(rec.local(categoryClassProperties))
		size += 2 * memory.WordSize // and the record's own size
	}
	r.note(addr, size)
	return c, rec.err
}
