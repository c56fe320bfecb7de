package ctype

// A Kind is a kind of [Type].
type Kind uint8

// The kinds of type.
const (
	Unknown Kind = iota // what the compiler had no encoding for, such as a vector
	Scalar              // a number, void, SEL or Class
	Object
	Block
	Pointer
	Array
	BitField
	Struct
	Union
	Atomic
)

// A Type is a decoded type. Its zero value is an unknown one.
type Type struct {
	Kind Kind
	// Name spells a Scalar, and is the class of an Object or the tag of a Struct or
	// a Union. It is empty for id and where there is no tag.
	Name      string
	Protocols []string   // of an Object
	Elem      *Type      // of a Pointer, an Array or an Atomic
	Length    uint64     // of an Array, or of a BitField in bits
	Fields    []Field    // of a Struct or a Union, if they are recorded
	Signature *Signature // of a Block, if it is recorded

	Const   bool
	Passing string // how a method passes it, as words that each end in a space: "oneway "

	layout uint64 // a hash that is the same with and without the names of fields
}

// A Field is a member of a struct or a union. Only an ivar's encoding names it.
type Field struct {
	Name string
	Type *Type
}

// A Signature is the type of a method or a block, without its hidden parameters.
type Signature struct {
	Result *Type
	Params []*Type
}

// IsRetainable reports whether a property of this type can own its value.
func (t *Type) IsRetainable() bool { return t.Kind == Object || t.Kind == Block || t.Name == "Class" }

// Matches reports whether two signatures pass the same values, whatever either
// says of their classes.
func (s *Signature) Matches(other *Signature) bool {
	same := len(s.Params) == len(other.Params) && s.Result.layout == other.Result.layout
	for i := 0; same && i < len(s.Params); i++ {
		same = s.Params[i].layout == other.Params[i].layout
	}
	return same
}
