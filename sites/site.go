// Package sites finds the instructions of a function that carry a hidden cost:
// allocations, reference counting, dynamic calls, casts, bridging, exclusivity
// checks, metadata lookups and thunks. It says what each one is in the program's own names.
//
// A site is a place in the code, not an execution of it.
package sites

import "github.com/bonnet/bonnet/memory"

// A Kind is a class of cost. Its value is its key in JSON reports.
type Kind string

// The kinds of cost in Swift and Objective-C code.
const (
	Alloc        Kind = "alloc"
	Retain       Kind = "retain"
	Release      Kind = "release"
	VTableCall   Kind = "vtable_call"
	WitnessCall  Kind = "witness_call"
	ClosureCall  Kind = "closure_call"
	ObjCSend     Kind = "objc_send"
	ValueWitness Kind = "value_witness"
	UnknownCall  Kind = "unknown_call"
	Cast         Kind = "cast"
	Bridge       Kind = "bridge"
	Exclusivity  Kind = "exclusivity"
	Metadata     Kind = "metadata"
)

// Thunk is the kind of cost that only Haskell has. It also has Alloc and UnknownCall.
const Thunk Kind = "thunk"

// A Storage says what an allocation is for.
type Storage string

// The things that are allocated.
const (
	Object         Storage = "object"
	ClosureContext Storage = "closure context"
	Box            Storage = "box" // A captured variable, or an indirect enum's payload.
	ExistentialBox Storage = "existential box"
	ErrorBox       Storage = "error box"
	ArrayBuffer    Storage = "array buffer"
	HashTable      Storage = "hash table" // A dictionary's or a set's.
	StringBuffer   Storage = "string buffer"
	KeyPath        Storage = "key path"
	RawMemory      Storage = "raw memory"
)

// A Site is one cost at one instruction. A call to a helper has a site for each
// cost inside the helper, all at the address of the call.
type Site struct {
	Address memory.Address
	Kind    Kind
	// Text says what happens, as in "allocates App.Node, 32 bytes".
	Text string

	// Type is what is allocated, cast to, looked up or dispatched on; "" if unknown.
	// It is "any P" for a box of which only the protocol is known.
	Type string
	// Member is the method, requirement, selector or value witness that a dynamic
	// call reaches; "" if unknown.
	Member string
	// Callee is the symbol of the entry point that is called; "" for an indirect call.
	Callee string

	What  Storage // For an allocation; "" if unknown.
	Bytes uint64  // For an allocation; 0 if it is not a constant.

	LoopDepth int    // How many loops lie around it.
	Via       string // The outlined or merged helper that it is in; "" if none.
}
