package metadata

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Kind is the kind of a context descriptor.
type Kind uint8

// The kinds, numbered as in ContextDescriptorKind.
const (
	KindModule     Kind = 0
	KindExtension  Kind = 1
	KindAnonymous  Kind = 2 // a function, or the file scope of a private declaration
	KindProtocol   Kind = 3
	KindOpaqueType Kind = 4 // the result of a function that returns "some P"
	KindClass      Kind = 16
	KindStruct     Kind = 17
	KindEnum       Kind = 18
)

var kinds = [...]struct {
	name        string
	node, bound demangle.Kind
}{
	KindModule:     {name: "module", node: demangle.Module},
	KindExtension:  {name: "extension", node: demangle.Extension},
	KindAnonymous:  {name: "anonymous context"},
	KindProtocol:   {name: "protocol", node: demangle.Protocol},
	KindOpaqueType: {name: "opaque type"},
	KindClass:      {"class", demangle.Class, demangle.BoundGenericClass},
	KindStruct:     {"struct", demangle.Structure, demangle.BoundGenericStructure},
	KindEnum:       {"enum", demangle.Enum, demangle.BoundGenericEnum},
}

func (k Kind) isKnown() bool { return int(k) < len(kinds) && kinds[k].name != "" }

// IsNominal reports whether k is a class, a struct or an enum.
func (k Kind) IsNominal() bool { return KindClass <= k && k <= KindEnum }

func (k Kind) String() string {
	if !k.isKnown() {
		return fmt.Sprintf("context of kind %d", uint8(k))
	}
	return kinds[k].name
}

// ContextDescriptorFlags. The upper half depends on the kind.
const (
	contextKindMask          = 0x1f
	contextInvertsProtocols  = 0x20
	contextIsGeneric         = 0x80
	contextKindSpecificShift = 16

	anonymousHasName = 1 << 0
)

// A Context is a declaration that can hold others: a module, a type, a
// protocol or an extension, or the anonymous scope around one.
type Context struct {
	Address memory.Address // of its descriptor
	Kind    Kind
	Name    string   // unqualified; "" for the kinds that have none
	Parent  *Context // nil for a module
	Generics

	// Tree is the context as mangled names spell it, without generic arguments.
	// Anonymous contexts are left out of it.
	Tree *demangle.Node

	Nominal  *Nominal       // for a class, a struct or an enum
	Protocol *Protocol      // for a protocol
	Extended *demangle.Node // for an extension, the type that it extends

	// Underlying holds, for an opaque type, the concrete type behind each "some".
	Underlying []*demangle.Node

	flags uint32
	body  memory.Address // where the fields of its kind start
	state readState
	err   error

	depth      int  // how many contexts are around it
	pathLength int  // of its name and theirs
	spent      int  // on its contents
	listed     bool // a section has listed it
}

// A context is read in two steps, as its contents may mention it: first what it
// takes to name it, then the rest.
type readState uint8

const (
	naming readState = iota
	named
	whole
)

// Module returns the name of the module that declares c.
func (c *Context) Module() string {
	for c.Parent != nil {
		c = c.Parent
	}
	return c.Name
}

// Scope returns the nearest context around c that is not anonymous.
func (c *Context) Scope() *Context {
	scope := c.Parent
	for scope != nil && scope.Kind == KindAnonymous {
		scope = scope.Parent
	}
	return scope
}

// IsPrivate reports whether c is private, fileprivate or local to a function.
func (c *Context) IsPrivate() bool { return c.Parent != nil && c.Parent.Kind == KindAnonymous }

// IsLocal reports whether c is declared inside a function.
func (c *Context) IsLocal() bool { return c.IsPrivate() && c.Parent.IsPrivate() }

// String returns the qualified name, as swift-demangle prints it.
func (c *Context) String() string { return c.Tree.String() }

func (c *Context) kindFlags() uint16 { return uint16(c.flags >> contextKindSpecificShift) }
