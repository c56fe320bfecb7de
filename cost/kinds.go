package cost

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/sites"
)

// A Kind describes one class of cost.
type Kind struct {
	Name sites.Kind `json:"name"`
	// Weight is what a site outside any loop adds to a score. It gives the rough
	// order of the costs, and is no measurement.
	Weight int    `json:"weight"`
	Why    string `json:"why"`
	Remedy string `json:"remedy"`

	runtime bool // It is found by the name of a runtime entry point.
}

var kinds = [...]Kind{
	{sites.Alloc, 10, "An allocation calls malloc, and later free.",
		"Use a struct, keep closures non-escaping, reserve capacity, or move it out of the loop.", true},
	{sites.Retain, 2, "A retain is an atomic write, and a copy makes one for each reference inside.",
		"Pass large values borrowing or inout, or hold fewer references in them.", true},
	{sites.Release, 2, "A release is an atomic write, and the last one runs deinit.",
		"It goes with the retain or the allocation that it balances.", true},
	{sites.VTableCall, 2, "A call through a class's vtable cannot be inlined.",
		"Make the class or the method final or private.", false},
	{sites.WitnessCall, 3, "A call through a protocol's witness table cannot be inlined.",
		"Use some P or a generic in place of any P, with @inlinable across modules.", false},
	{sites.ClosureCall, 2, "A call of a closure or a coroutine cannot be inlined.",
		"Pass a closure literal to a function that can be inlined or specialised.", false},
	{sites.ObjCSend, 3, "An Objective-C message looks up its method on each send.",
		"Drop dynamic, or call a Swift method.", true},
	{sites.ValueWitness, 3, "A value of unknown layout is copied and destroyed through a table.",
		"Let the generic be specialised, with @inlinable or @_specialize, or mark the type @frozen.", false},
	{sites.UnknownCall, 1, "An indirect call of no known shape, such as one through a C function pointer.",
		"Read it with bonnet asm.", false},
	{sites.Cast, 20, "A dynamic cast walks metadata, and one to a protocol may scan every conformance.",
		"Use an enum, a generic or a protocol requirement.", true},
	{sites.Bridge, 20, "Bridging to or from Objective-C may allocate and copy.",
		"Convert once, and keep the value on one side.", true},
	{sites.Exclusivity, 3, "An access to a class's property or a global is checked for overlap at run time.",
		"Work on a local copy and store it once, or keep the state in a struct.", true},
	{sites.Metadata, 2, "A type's metadata or witness table is built on first use, then looked up.",
		"Let the generic be specialised, or use a concrete type.", true},
	{sites.Thunk, 10, "A thunk keeps its free variables alive until it is forced, and is then updated.",
		"If the value is always needed, force it with a bang pattern, seq or a strict field.", true},
}

// Kinds returns every kind, in the order that reports list them.
func Kinds() []Kind { return append([]Kind(nil), kinds[:]...) }

// ParseKinds returns the kinds that words name. A hyphen may stand for an underscore.
func ParseKinds(words []string) (chosen []sites.Kind, err error) {
	for _, word := range words {
		kind := sites.Kind(strings.ReplaceAll(word, "-", "_"))
		if indexOf(kind) < 0 {
			return nil, fmt.Errorf("%q is not a kind of cost", word)
		}
		chosen = append(chosen, kind)
	}
	return chosen, nil
}

func indexOf(kind sites.Kind) int {
	for i := range kinds {
		if kinds[i].Name == kind {
			return i
		}
	}
	return -1
}

// A site weighs LoopFactor times as much for each loop around it, up to MaxLoops.
const (
	LoopFactor = 8
	MaxLoops   = 2
)

func score(kind, loopDepth int) int {
	weight := kinds[kind].Weight
	for range min(loopDepth, MaxLoops) {
		weight *= LoopFactor
	}
	return weight
}
