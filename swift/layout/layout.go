// Package layout works out how Swift's types lie in memory, from their
// declarations alone: sizes, offsets, enum tags and references. It follows the
// compiler's rules (docs/ABI/TypeLayout.rst in swiftlang/swift) for the target
// that a program was built for, and checks its answers against any that the
// compiler stored.
//
// A [Layout] also decodes values: it tells which case an enum's bytes hold, and
// where the references in a value are.
package layout

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

const word = memory.WordSize

// A Kind says what a layout is made of.
type Kind string

// The kinds of layout.
const (
	Builtin     Kind = "builtin" // plain bits: a number, a vector, a raw pointer
	Struct      Kind = "struct"
	Tuple       Kind = "tuple"
	Enum        Kind = "enum"
	Reference   Kind = "reference" // one word that refers to an object
	Existential Kind = "existential"
	Function    Kind = "function"
	Metatype    Kind = "metatype"
	Array       Kind = "inline array" // Count times its one field
	Object      Kind = "object"       // an instance of a class, as it lies in the heap
	Opaque      Kind = "opaque"       // nothing is known of its inside
)

// An Ownership says how a reference holds its object.
type Ownership string

// The kinds of reference.
const (
	Strong    Ownership = "strong"
	Weak      Ownership = "weak" // points at the object's side table
	Unowned   Ownership = "unowned"
	Unmanaged Ownership = "unowned(unsafe)" // not counted
	Bridged   Ownership = "bridge object"   // strong, unless its tag bits say that it is no object
)

// A Layout describes the values of one type. It is shared, and must not be changed.
type Layout struct {
	Type *demangle.Node
	Kind Kind

	// Declaration is that of a nominal type, if it was found.
	Declaration *metadata.Context

	// Unknown is why the size cannot be known. If it is set, the figures below
	// mean nothing, but the first Fields may still have offsets.
	Unknown string

	// Partial is why the inside is not wholly known, though the size is.
	Partial string

	Size, Alignment uint64

	// ExtraInhabitants counts the bit patterns that are no valid value. An enum
	// around the type uses them for its own cases, at no cost in size.
	ExtraInhabitants uint32

	IsTrivial        bool // copying it is copying its bytes
	IsBitwiseTakable bool // it can move to another address
	IsCopyable       bool

	// Retains is how many reference counts a copy raises, weak and unowned ones
	// too, or -1 if that is unknown. If RetainsVary, it is the most for any enum
	// case, with an existential's value counted as one.
	Retains     int
	RetainsVary bool

	Fields    []Field     // of the kinds that have parts
	Enum      *EnumLayout // of an Enum, unless its cases are unknown
	Ownership Ownership   // of a Reference
	Count     uint64      // of an Array

	// Stored is what the compiler recorded, if it did. Disagrees says that the
	// rules gave something else. The figures are then the compiler's.
	Stored    *metadata.StoredLayout
	Disagrees bool

	addressOnly bool // the compiler never takes it apart in registers
	inhabitants inhabitants
	spare       spareBits
}

// A Field is a part of a value.
type Field struct {
	Name      string // a tuple's unlabelled elements go by their number
	Offset    uint64
	HasOffset bool // false after a field of unknown size
	Layout    *Layout

	// Owner is, in an Object, the class that declares the field. It is nil for
	// the header, and for the parts of an existential or a function.
	Owner *demangle.Node
}

// IsKnown reports whether l has a size.
func (l *Layout) IsKnown() bool { return l.Unknown == "" }

// IsAddressOnly reports whether such a value is always handled in memory, never in registers.
func (l *Layout) IsAddressOnly() bool { return l.addressOnly }

// Stride returns the distance between two values in an array.
func (l *Layout) Stride() uint64 { return max(alignUp(l.Size, l.Alignment), 1) }

// inlineWords is the size of the buffer in an existential.
const inlineWords = 3

// IsBoxed reports whether an existential keeps such a value on the heap.
func (l *Layout) IsBoxed() bool {
	return l.Size > inlineWords*word || l.Alignment > word || !l.IsBitwiseTakable
}

func alignUp(n, alignment uint64) uint64 {
	if alignment <= 1 {
		return n
	}
	return (n + alignment - 1) &^ (alignment - 1)
}

// plain returns the layout of size bytes that can hold anything.
func plain(t *demangle.Node, kind Kind, size, alignment uint64) *Layout {
	return &Layout{
		Type: t, Kind: kind, Size: size, Alignment: alignment,
		IsTrivial: true, IsBitwiseTakable: true, IsCopyable: true,
	}
}

func unknown(t *demangle.Node, reason string) *Layout {
	return &Layout{Type: t, Kind: Opaque, Unknown: reason, Retains: -1}
}

// absorb gives l the properties that holding part implies, apart from its size.
func (l *Layout) absorb(part *Layout) {
	l.Alignment = max(l.Alignment, part.Alignment)
	l.IsTrivial = l.IsTrivial && part.IsTrivial
	l.IsBitwiseTakable = l.IsBitwiseTakable && part.IsBitwiseTakable
	l.IsCopyable = l.IsCopyable && part.IsCopyable
	l.RetainsVary = l.RetainsVary || part.RetainsVary
	l.addressOnly = l.addressOnly || part.addressOnly
	if l.Unknown == "" {
		l.Unknown = part.Unknown
	}
}

// as returns l's layout for another type.
func (l *Layout) as(t *demangle.Node) *Layout {
	same := *l
	same.Type = t
	return &same
}
