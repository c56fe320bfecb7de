// Package layouts reports how a program's Swift types lie in memory, and how
// their methods are dispatched. Package swift/layout holds the rules; this one
// finds the types that a person names, and spells out the answers. For a
// Haskell program it reports the closures of constructors.
package layouts

import "github.com/bonnet/bonnet/memory"

// A Report holds the layouts that were asked for. Each Type in it is spelled as
// swift-demangle spells it, and each Source as in Swift source. A figure that
// cannot be known is nil, and an Unknown or a Partial near it says why.
type Report struct {
	File string `json:"file"`
	Arch string `json:"arch"`

	Layouts []*Layout `json:"layouts"` // in the order asked for, or ranked
	Summary *Summary  `json:"summary,omitempty"`

	Unresolved []*NameError `json:"unresolved"` // the names that fit no type, or several
	Notes      []string     `json:"notes"`      // what is absent from the report, and why
	Problems   []string     `json:"problems"`   // the parts of the file that are damaged
}

// A Summary counts over all the types of a ranked report, shown or not.
type Summary struct {
	Types   int `json:"types"`
	Known   int `json:"known"`   // those that have a size
	Generic int `json:"generic"` // of the others, those that are generic

	Reorderable  int      `json:"reorderable"`
	CouldBeFinal []string `json:"could_be_final"`

	// Rest sums the types past the limit, as far as they are known.
	Rest struct {
		Types      int    `json:"types"`
		Size       uint64 `json:"size"`
		Padding    uint64 `json:"padding"`
		References int    `json:"references"`
	} `json:"rest"`
}

// A Layout describes one type. For a class, Size, Stride, Alignment and the
// figures about copying are those of a reference, while Padding, References and
// Fields are those of an instance.
type Layout struct {
	Type string `json:"type"`

	// Name asks for this type again. It is Type without mention of extensions, and
	// with an ordinal such as "#2" where private types share a name.
	Name string `json:"name"`

	// Declaration names what declares it, without generic arguments, if anything does.
	Declaration string `json:"declaration,omitempty"`

	// Kind is struct, enum, class, actor, protocol, tuple, existential, function,
	// metatype, reference, builtin, "inline array", opaque or, in Haskell, constructor.
	Kind string `json:"kind"`

	// Generic says that the type was given no arguments. Its figures hold for all.
	Generic bool `json:"generic"`

	Size             *uint64 `json:"size"`
	Stride           *uint64 `json:"stride"`
	Alignment        *uint64 `json:"alignment"`
	ExtraInhabitants *uint32 `json:"extra_inhabitants"`
	Padding          *uint64 `json:"padding"`
	References       *int    `json:"references"` // that are counted

	Unknown string `json:"unknown,omitempty"` // why there is no size, or no instance size
	Partial string `json:"partial,omitempty"` // why the inside is not wholly known

	Trivial        *bool `json:"trivial"`
	Copyable       *bool `json:"copyable"`
	BitwiseTakable *bool `json:"bitwise_takable"`
	Boxed          *bool `json:"boxed"` // in an existential

	// Retains is what a copy costs: at most, if RetainsVary with the value.
	Retains     *int   `json:"retains"`
	RetainsVary bool   `json:"retains_vary"`
	Ownership   string `json:"ownership,omitempty"` // of a reference

	*Class
	*Closure

	Fields    []*Field    `json:"fields"` // a class's inherited ones first
	Count     uint64      `json:"count,omitempty"`
	Reordered *Reordering `json:"reordered,omitempty"`
	Enum      *Enum       `json:"enum,omitempty"`

	// WitnessTables are a type's conformances or, for an existential, what its
	// protocols require.
	WitnessTables []*WitnessTable `json:"witness_tables"`
}

// Footprint returns the size of a value or of a class's instance, or nil.
func (l *Layout) Footprint() *uint64 {
	if l.Class != nil {
		return l.InstanceSize
	}
	return l.Size
}

// A Field is a stored property, an element, or a word of a header or a container.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"`

	// These two are set only where types were named.
	Source  string `json:"source,omitempty"`
	Generic bool   `json:"generic,omitempty"` // Type has generic parameters in it

	Offset  *uint64 `json:"offset"` // from the start of the outermost value or object
	Size    *uint64 `json:"size"`
	Retains *int    `json:"retains"`
	Unknown string  `json:"unknown,omitempty"`

	RetainsVary   bool   `json:"retains_vary,omitempty"`
	Ownership     string `json:"ownership,omitempty"`
	InheritedFrom string `json:"inherited_from,omitempty"`

	Fields []*Field `json:"fields,omitempty"` // if values are expanded
}

// A Reordering is an order of a type's own fields that makes it smaller.
type Reordering struct {
	Order  []string `json:"order"`
	Size   uint64   `json:"size"`
	Stride uint64   `json:"stride,omitempty"` // a class has none
	Saving uint64   `json:"saving"`           // in size
}

// An Enum says how the cases of an enum are stored.
type Enum struct {
	Strategy     string  `json:"strategy"`
	PayloadSize  uint64  `json:"payload_size"`
	TagBytes     uint64  `json:"tag_bytes"`      // after the payload
	SpareTagBits int     `json:"spare_tag_bits"` // among the payload's own
	Cases        []*Case `json:"cases"`          // those with a payload first
}

// A Case is one case of an enum.
type Case struct {
	Name     string `json:"name"`
	Indirect bool   `json:"indirect"`
	Payload  *Field `json:"payload"` // if Indirect, the reference to a box of its Type

	// Pattern lists the bits that mark the case, from the highest. It is nil if they
	// are unknown.
	Pattern []Bits `json:"pattern"`

	// Otherwise says that the case is every value that fits Pattern and no other case.
	Otherwise bool `json:"otherwise"`
}

// Bits are a run of bits in a value, and the little-endian number that they hold.
type Bits struct {
	Offset uint64 `json:"offset"` // of the byte that has the lowest
	Bit    uint64 `json:"bit"`    // its place in that byte
	Width  uint64 `json:"width"`
	Value  uint64 `json:"value"`

	ValueText string `json:"value_text"` // as many readers of JSON lose a number's bits past 53
}

// Class is what only the layout of a class or an actor has.
type Class struct {
	InstanceSize      *uint64 `json:"instance_size"`
	InstanceAlignment *uint64 `json:"instance_alignment"`

	// Header is what the runtime keeps in an instance.
	Header []*Field `json:"header"`

	Ancestors  []string `json:"ancestors"`  // the nearest first
	Subclasses []string `json:"subclasses"` // the direct ones, in this file

	// CouldBeFinal is true in an executable where nothing subclasses the class, and
	// it has methods that could be overridden. It is nil if it has none, as it may be
	// final already, and for a class of a library.
	CouldBeFinal *bool `json:"could_be_final"`

	// Leaf says that nothing subclasses it, and it is in an executable.
	Leaf bool `json:"leaf"`

	VTable []*Slot `json:"vtable"`

	// VTableUnknown is why some inherited slots are missing.
	VTableUnknown string `json:"vtable_unknown,omitempty"`
}

// A Slot is an entry of a vtable or of a witness table.
type Slot struct {
	// Offset is in the class's metadata, or in the witness table. It is nil where
	// that is settled at run time.
	Offset *uint64 `json:"offset"`
	Kind   string  `json:"kind"`
	Async  bool    `json:"async,omitempty"`

	// Name is the member's, as in "add(_:count:)". Unless Named, no symbol gives it,
	// and it is a description such as "(method in slot 3)".
	Name  string `json:"name"`
	Named bool   `json:"named"`

	// Address is that of the implementation, or of an async one's record. It is nil if
	// that is in another image, or was Removed because nothing calls it.
	Address *memory.Address `json:"address"`
	Removed bool            `json:"removed,omitempty"`

	Code *memory.Address `json:"code,omitempty"` // the first instruction, even of an async one

	IntroducedBy  string   `json:"introduced_by,omitempty"`
	ImplementedBy string   `json:"implemented_by,omitempty"`
	OverriddenBy  []string `json:"overridden_by,omitempty"` // subclasses

	Type string `json:"type,omitempty"` // that a conformance gives to an associated type
}

// A WitnessTable lists a protocol's requirements, and for a conformance what meets them.
type WitnessTable struct {
	Protocol   string          `json:"protocol"`
	Address    *memory.Address `json:"address"`              // nil for one that the runtime builds
	Conditions []string        `json:"conditions,omitempty"` // under which the type conforms
	Entries    []*Slot         `json:"entries"`
	Unknown    string          `json:"unknown,omitempty"` // why entries are missing
}

// known returns value, or nil unless ok.
func known[T any](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return new(value)
}
