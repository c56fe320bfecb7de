package sites

import (
	"slices"

	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

// valueWitnesses names the functions of a value witness table, by word, as in
// swiftlang/swift's ABI/ValueWitness.def. Its figures lie in the gap.
var valueWitnesses = [...]string{
	"initializeBufferWithCopyOfBuffer", "destroy", "initializeWithCopy", "assignWithCopy", "initializeWithTake", "assignWithTake",
	"getEnumTagSinglePayload", "storeEnumTagSinglePayload",
	11: "getEnumTag", "destructiveProjectEnumData", "destructiveInjectEnumTag",
}

// witnessMetadata says where each value witness takes its type.
var witnessMetadata = [len(valueWitnesses)]operand{arg3, arg2, arg3, arg3, arg3, arg3, arg3, arg4, 11: arg2, arg2, arg3}

// valueWitnessOf recognises a function of the table that lies just before metadata t.
func (f *Finder) valueWitnessOf(target flow.Value) (t flow.Value, slot int64, ok bool) {
	addr, _ := target.LoadedFrom()
	if slot = addr.Offset / word; addr.Offset%word != 0 || uint64(slot) >= uint64(len(valueWitnesses)) || valueWitnesses[slot] == "" {
		return t, 0, false
	}
	table := addr.Base()
	if table.Is(flow.Merge) {
		return t, slot, slices.ContainsFunc(table.Operands(), f.precedesMetadata)
	}
	before, _ := table.LoadedFrom()
	return before.Plus(word), slot, f.precedesMetadata(table)
}

func (f *Finder) precedesMetadata(table flow.Value) bool {
	before, ok := table.LoadedFrom()
	if before.Op == flow.Constant {
		// MetadataKind, for a struct, an enum or an optional.
		const firstValueKind, lastValueKind = 0x200, 0x202
		kind, _ := memory.Uint64(f.image, memory.Address(before.Offset+word)) // What cannot be read is of no kind.
		return firstValueKind <= kind && kind <= lastValueKind
	}
	return ok && before.Offset == -word && before.Op != flow.Stack
}

func (s *search) valueWitness(t flow.Value, slot int64) Site {
	site := Site{Kind: ValueWitness, Member: valueWitnesses[slot], Type: spell(s.factOf(t).only(metatype))}
	if site.Text = kindText(ValueWitness) + ": " + site.Member; site.Type != "" {
		site.Text += " of " + site.Type
	}
	return site
}

// savedValueWitness recognises a value witness by the metadata that it is passed. Its
// table comes from the word before that, or both were kept in an async context.
func (s *search) savedValueWitness(call flow.Point, table flow.Value, offset int64) (Site, bool) {
	saved, ok := table.LoadedFrom()
	slot := offset / word
	if !ok || slot >= int64(len(valueWitnesses)) || valueWitnesses[slot] == "" {
		return Site{}, false
	}
	t := s.input(call, witnessMetadata[slot])
	from, ok := t.LoadedFrom()
	if t.Equal(saved.Plus(word)) || ok && s.isAsyncContext(saved.Base()) && from.Base().Equal(saved.Base()) && from.Offset < saved.Offset {
		return s.valueWitness(t, slot), true
	}
	return Site{}, false
}

// isAsyncContext reports whether v is the context that the function was resumed with, or its parent.
func (s *search) isAsyncContext(v flow.Value) bool {
	if parent, ok := v.LoadedFrom(); ok {
		v = parent
	}
	return v.Is(flow.Argument) && v.Register() == s.asyncContext
}
