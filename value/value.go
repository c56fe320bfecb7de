// Package value describes the values in a program's memory, whatever its language:
// as a tree of typed parts, or as annotated words. A language's own package fills
// them in.
package value

import (
	"encoding/json"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// A Kind says how a value reads.
type Kind string

// The kinds.
const (
	Scalar   Kind = "scalar"   // Value is a number, an address, a type or some bytes
	Text     Kind = "text"     // Value is its contents
	Record   Kind = "record"   // Children are its fields
	Variant  Kind = "variant"  // Value names its case, and Children are the payload
	List     Kind = "list"     // Children are its elements
	Map      Kind = "map"      // each of Children has a Key
	Object   Kind = "object"   // a Record that is known by its Address
	Function Kind = "function" // Value names its code, and Children are what it captures
	Thunk    Kind = "thunk"    // not evaluated: Value names its code, and Children are its free variables
)

// Rest names a last child that is no element, but what follows the elements of a
// lazy List or Text: a thunk, or a cycle.
const Rest = "rest"

// A Value is one value, with its parts. It borrows nothing from the target.
type Value struct {
	Name string `json:"name"` // a field's, or an index such as "[2]"
	Type string `json:"type"` // qualified in full
	Kind Kind   `json:"kind,omitempty"`

	// ShortType is Type as source code spells it. DeclaredType is that of the place
	// that holds the value, if that is another.
	ShortType    string `json:"short_type"`
	DeclaredType string `json:"declared_type,omitempty"`

	Value   *string        `json:"value"`             // unquoted; nil if it has only parts, or is unknown
	Literal string         `json:"literal,omitempty"` // Value as source code spells it, if that is otherwise
	Address memory.Address `json:"address,omitempty"` // of the value, or of the object that it refers to
	Storage string         `json:"storage,omitempty"` // where its contents are kept
	Facts   Facts          `json:"facts,omitempty"`

	Key      *Value   `json:"key,omitempty"`
	Children []*Value `json:"children"`

	// Omitted counts the children, or the bytes of Value, that a limit left out.
	Omitted uint64 `json:"omitted,omitempty"`

	// An object is opened once. It is a Cycle inside itself, and Repeated elsewhere.
	Cycle    bool `json:"cycle,omitempty"`
	Repeated bool `json:"repeated,omitempty"`

	Unknown string `json:"unknown,omitempty"` // why some of it cannot be known
	Error   string `json:"error,omitempty"`   // what is wrong with its memory
}

// Set gives v its kind and its Value.
func (v *Value) Set(kind Kind, text string) { v.Kind, v.Value = kind, &text }

// Note adds a fact.
func (v *Value) Note(name string, value any) { v.Facts = append(v.Facts, Fact{name, value}) }

// IsDamaged reports whether v or any of its parts has an Error.
func (v *Value) IsDamaged() bool {
	return v != nil && (v.Error != "" || v.Key.IsDamaged() || slices.ContainsFunc(v.Children, (*Value).IsDamaged))
}

// Trouble says why some of v is not shown, or returns "".
func (v *Value) Trouble() string {
	switch {
	case v.Error != "":
		return "unreadable: " + v.Error
	case v.Cycle:
		return "cycle"
	case v.Repeated:
		return "shown above"
	case v.Unknown != "":
		return "unknown: " + v.Unknown
	}
	return ""
}

// A Fact is something about a value that is not part of it, such as its capacity.
type Fact struct {
	Name  string
	Value any // a bool, a number or a string
}

// Facts keep their order. In JSON they are one object.
type Facts []Fact

// MarshalJSON implements [json.Marshaler].
func (facts Facts) MarshalJSON() ([]byte, error) {
	byName := make(map[string]any, len(facts))
	for _, f := range facts {
		byName[f.Name] = f.Value
	}
	return json.Marshal(byName)
}
