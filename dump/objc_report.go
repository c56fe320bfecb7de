package dump

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/objc/ctype"
)

// A Language is a view of a program that mixes Swift with Objective-C.
type Language string

// The views.
const (
	AsWritten  Language = ""      // each declaration once, in the language of its source
	Swift      Language = "swift" // no Headers
	ObjectiveC Language = "objc"  // all that the Objective-C runtime sees, as Headers; no Swift
)

// IsView reports whether l is one of the views.
func (l Language) IsView() bool { return l == AsWritten || l == Swift || l == ObjectiveC }

// Category is the kind of an [ObjCDeclaration] that is no [Class] or [Protocol].
const Category = "category"

// An ObjCDeclaration is a class, a category or a protocol, as the Objective-C
// runtime sees it.
type ObjCDeclaration struct {
	Name      string         `json:"name"` // the runtime's
	Kind      string         `json:"kind"`
	SwiftName *string        `json:"swift_name"` // qualified; of the extended class for a category
	IsSwift   bool           `json:"swift"`
	Source    string         `json:"source"` // its first line
	Address   memory.Address `json:"address"`
	Note      string         `json:"note,omitempty"`

	Class        string   `json:"class,omitempty"` // that a category extends
	Superclass   string   `json:"superclass,omitempty"`
	InstanceSize uint32   `json:"instance_size,omitempty"`
	Protocols    []string `json:"protocols"`

	Ivars      []*Ivar         `json:"ivars"` // in the order of the layout
	Properties []*ObjCProperty `json:"properties"`
	Methods    []*ObjCMethod   `json:"methods"`

	Module string `json:"-"` // as [Options].Modules names it

	// Needs are those of the same Headers that must be declared before it.
	Needs []*ObjCDeclaration `json:"-"`

	// InSDK says that this is the file's copy of a protocol that Apple's headers
	// declare, to judge by its name.
	InSDK bool `json:"-"`
}

// An Ivar is an instance variable.
type Ivar struct {
	Name     string  `json:"name"`
	Type     *string `json:"type"` // nil if it is not recorded, as in Swift
	Encoding string  `json:"encoding"`
	Offset   *uint32 `json:"offset"` // nil if it is left to the runtime
	Size     uint32  `json:"size"`
	Source   string  `json:"source"`

	declared string // its name in Source
}

// An ObjCProperty is a declared property.
type ObjCProperty struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	Attributes string `json:"attributes"` // as encoded
	Static     bool   `json:"static"`
	Optional   bool   `json:"optional,omitempty"`
	Source     string `json:"source"`
	Note       string `json:"note,omitempty"`
}

// An ObjCMethod is an instance method or a class method.
type ObjCMethod struct {
	Selector string          `json:"selector"`
	Encoding string          `json:"encoding"`
	Static   bool            `json:"static"`
	Optional bool            `json:"optional,omitempty"`
	Address  *memory.Address `json:"address"` // nil in a protocol
	Source   string          `json:"source"`
}

// Headers are the declarations that a view shows as Objective-C, with all that a
// compiler needs to have seen first.
type Headers struct {
	// Declarations come after those that they need.
	Declarations []*ObjCDeclaration

	// Incidental says that the file is Swift's and has no class of Objective-C's
	// own, so that its text should still parse as Swift.
	Incidental bool

	Imports   []string  // the headers of the system's frameworks that the file links
	StandIns  []StandIn // the superclasses and extended classes that are not declared
	Classes   []string  // to declare forward
	Protocols []string  // likewise
	Typedefs  []string
	Records   []Record
}

// A StandIn is a class that [Headers] build on, and do not declare.
type StandIn struct {
	Name   string
	Header string // that should declare it: "UIKit/UIKit.h"; empty if none is known
}

// A Record is a struct or a union.
type Record struct {
	ctype.Record
	InSDK bool // Apple's headers define it, to judge by its name
}
