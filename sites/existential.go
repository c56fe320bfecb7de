package sites

import (
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// An opaque existential is a buffer, a type and witness tables: docs/ABI/TypeLayout.rst.
const (
	existentialTypeAt  = 3 * word
	existentialTableAt = 4 * word
)

// typeJustStored returns the type that a helper reads from an existential as described,
// if its caller has just put it there. Otherwise it is nil.
func (s *search) typeJustStored(call flow.Point, described flow.Value) *demangle.Node {
	addr, ok := described.LoadedFrom()
	if !ok || call.Graph.Caller.Graph == nil {
		return nil
	}
	return s.factOf(call.Graph.Caller.JustStored(addr)).only(metatype)
}

// protocolOf returns the one protocol of the existential at addr, or nil. That much is
// declared, where the type of the value inside is known only at run time.
func (s *search) protocolOf(addr flow.Value) *demangle.Node {
	if addr.Op == flow.Constant { // A global is known by the symbol at its first word alone.
		return nil
	}
	return s.loaded(addr.Plus(existentialTableAt)).only(witnessTable)
}

// isBuffer reports whether an allocation is for a value that may not fit an
// existential's buffer: whether it follows a test of the flag that says so.
func isBuffer(call flow.Point) bool {
	const (
		reach     = 16
		flags     = 10 * word // in a value witness table
		flagsByte = flags + 2 // The one with IsNonInline, which x86-64 tests alone.
	)
	return slices.ContainsFunc(call.Graph.Code[max(call.Index-reach, 0):call.Index], func(in code.Instruction) bool {
		return in.HasMem && !in.Stores && in.Size < memory.WordSize && (in.Mem.Offset == flags || in.Mem.Offset == flagsByte)
	})
}
