// Package claim is how the sources of evidence tell package size whose bytes
// a range of addresses are.
package claim

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Kind says what bytes are for.
type Kind uint8

// The kinds.
const (
	BySection Kind = iota // Whatever the section that holds them is for.
	Code
	Metadata
	Reflection
	WitnessTable
	Specialisation
	Outlined
	Strings
)

// An Owner is the declaration that bytes were emitted for. Claims share owners.
type Owner struct {
	Package string // A Haskell unit id.
	Module  string // "" if it is unknown.
	Type    string // Qualified, as swift-demangle prints it; "" if there is none.
	// Protocol is set for the bytes of one of Type's conformances.
	Protocol string
}

// A Claim gives a range of addresses to an owner.
type Claim struct {
	Address memory.Address
	Size    uint64
	Owner   *Owner
	Kind    Kind
	// Tree names the Swift function, if the range is one and its name is known.
	Tree *demangle.Node
	// Inferred says that no record points here: the owner follows from callers or neighbours.
	Inferred bool
}
