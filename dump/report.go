// Package dump rebuilds the declarations of a program: what its source said, as
// far as the binary still tells.
//
// Types, fields and conformances come from Swift's metadata, which survives
// stripping. The names and types of methods come from symbols. Objective-C's
// records survive stripping whole, and so do Haskell's constructors.
package dump

import (
	"github.com/bonnet/bonnet/memory"
)

// A Report lists a program's declarations. Names and types are spelled as
// swift-demangle spells them, and each Source as in Swift source. Lists are in
// an order that does not depend on addresses.
type Report struct {
	File string `json:"file"`
	Arch string `json:"arch"`

	// Modules holds the declarations as source nests them. The lists after it
	// hold the same ones, flat.
	Modules []*Module `json:"modules"`

	Types        []*Declaration `json:"types"` // one for each record, so a C type may repeat
	Protocols    []*Declaration `json:"protocols"`
	Extensions   []*Declaration `json:"extensions"`
	Conformances []*Conformance `json:"conformances"`

	// Unrecorded are the types and protocols that symbols name, in a file whose
	// metadata has no record of them.
	Unrecorded []*Declaration `json:"unrecorded"`

	// The Objective-C runtime's records, Swift's among them, whatever the view.
	ObjCClasses    []*ObjCDeclaration `json:"objc_classes"` // one for each entry of the class list
	ObjCCategories []*ObjCDeclaration `json:"objc_categories"`
	ObjCProtocols  []*ObjCDeclaration `json:"objc_protocols"`

	// Headers holds those that the view shows as Objective-C. It is nil if there are none.
	Headers *Headers `json:"-"`

	// Constructors are Haskell's, by package, module and type. Haskell holds the same
	// ones, nested; it is nil unless the program is Haskell's.
	Constructors []*Constructor   `json:"constructors"`
	Haskell      []*HaskellModule `json:"-"`

	Notes    []string `json:"notes"`    // what is absent from the report, and why
	Problems []string `json:"problems"` // the parts of the file that are damaged
}

// IsEmpty reports whether r declares nothing. Its Notes then say why.
func (r *Report) IsEmpty() bool { return len(r.Modules)+len(r.Constructors) == 0 && r.Headers == nil }

// A Module holds the top-level declarations of one Swift module.
type Module struct {
	Name         string         `json:"name"`
	Declarations []*Declaration `json:"-"`
	Globals      []*Member      `json:"globals"` // free functions and variables
}

// The kinds of [Declaration].
const (
	Class     = "class"
	Struct    = "struct"
	Enum      = "enum"
	Actor     = "actor"
	Protocol  = "protocol"
	Extension = "extension"
)

// A Declaration is a type, a protocol or an extension.
type Declaration struct {
	// Name is qualified. It has no discriminator for a private type, as stripping
	// removes that. An extension has the name of the type that it extends.
	Name    string          `json:"name"`
	Kind    string          `json:"kind"`
	Module  string          `json:"module"`
	Source  string          `json:"source"`  // up to the opening brace
	Address *memory.Address `json:"address"` // of the descriptor

	Private    bool   `json:"private"` // private, fileprivate or local to a function
	Superclass string `json:"superclass,omitempty"`
	Note       string `json:"note,omitempty"`

	*Figures // of a type, if offsets were asked for

	// AssociatedTypes are those that a protocol declares, or that the conformances
	// in Source supply.
	AssociatedTypes []AssociatedType `json:"associated_types"`

	Fields  []*Field  `json:"fields"` // stored properties or cases, in the order of the layout
	Members []*Member `json:"members"`

	// Selectors are the methods that Objective-C can call, and that no symbol ties
	// to a member.
	Selectors []*ObjCMethod `json:"selectors,omitempty"`

	// Slots are the vtable entries that a class introduces, or the functions
	// that a protocol requires.
	Slots []Slot `json:"slots"`

	// Overrides are the entries of its ancestors' vtables that a class replaces.
	Overrides []Slot `json:"overrides,omitempty"`

	Nested   []*Declaration `json:"-"`
	Extended *Declaration   `json:"-"` // by an extension, if it is in this file

	generics []string // the names of the generic parameters in scope, where they are known
}

// An AssociatedType is an associatedtype, or the typealias that supplies one.
type AssociatedType struct {
	Name   string `json:"name"`
	Type   string `json:"type,omitempty"`
	Source string `json:"source"`
}

// A Field is a stored property or an enum case.
type Field struct {
	Name string `json:"name"`

	// Type is nil for a case without a payload, and where Unknown gives a reason.
	Type    *string `json:"type"`
	Unknown string  `json:"unknown,omitempty"`

	Mutable   bool   `json:"mutable"`
	Indirect  bool   `json:"indirect,omitempty"`
	Ownership string `json:"ownership,omitempty"` // weak, unowned or unowned(unsafe)

	*Placement // of a stored property, if offsets were asked for

	// Source is "" for storage that the compiler added.
	Source string `json:"source"`
}

// The kinds of [Member], in the order in which they are listed.
const (
	Property      = "property"
	Initializer   = "initializer"
	Deinitializer = "deinitializer"
	Subscript     = "subscript"
	Function      = "function"
)

// A Member is a function, or a property that is not among the fields.
type Member struct {
	Name     string          `json:"name"` // with its labels: "insert(_:at:)"
	Kind     string          `json:"kind"`
	Source   string          `json:"source"`
	Address  *memory.Address `json:"address"` // of its code, getter or storage
	Static   bool            `json:"static"`
	Override bool            `json:"override"`
	Exported bool            `json:"exported"`
	Selector string          `json:"selector,omitempty"` // of the method or getter that Objective-C calls
	Note     string          `json:"note,omitempty"`

	Code *memory.Address `json:"-"` // Address, unless that is of storage
}

// A Slot is an entry of a vtable or of a protocol's witness tables.
type Slot struct {
	// Index counts the slots that its class or protocol introduces. It is nil
	// for an override of a slot in another image.
	Index  *int   `json:"index"`
	Kind   string `json:"kind"` // method, initializer, getter, setter, modify or read
	Static bool   `json:"static"`
	Async  bool   `json:"async"`

	// Member is the name of what the slot holds, or nil if no symbol tells it.
	Member *string `json:"member"`

	// Address is the implementation. It is nil for a requirement, and where the
	// compiler removed a method that nothing calls.
	Address *memory.Address `json:"address"`

	Base string `json:"base,omitempty"` // for an override, what it replaces
}

// A Conformance records that a type conforms to a protocol.
type Conformance struct {
	Type     string         `json:"type"`
	Protocol string         `json:"protocol"`
	Module   *string        `json:"module"` // that declares it; nil if it could be either side's
	Address  memory.Address `json:"address"`

	Conditions      []string         `json:"conditions"`
	AssociatedTypes []AssociatedType `json:"associated_types"`
	Retroactive     bool             `json:"retroactive"`
}
