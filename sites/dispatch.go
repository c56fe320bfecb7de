package sites

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/code/flow"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

const word = memory.WordSize

// valueWitnesses names the functions of a value witness table, by word, as in
// swiftlang/swift's ABI/ValueWitness.def. Its figures lie in the gap.
var valueWitnesses = [...]string{
	"initializeBufferWithCopyOfBuffer", "destroy", "initializeWithCopy", "assignWithCopy", "initializeWithTake", "assignWithTake",
	"getEnumTagSinglePayload", "storeEnumTagSinglePayload",
	11: "getEnumTag", "destructiveProjectEnumData", "destructiveInjectEnumTag",
}

// witnessMetadata says where each value witness takes its type.
var witnessMetadata = [len(valueWitnesses)]operand{arg3, arg2, arg3, arg3, arg3, arg3, arg3, arg4, 11: arg2, arg2, arg3}

const (
	resumeOffset = 1 * word // of the caller's continuation, in an async context
	invokeOffset = 2 * word // of a block's function

	classHeader     = 7 * word // what comes before any vtable in a class's metadata
	objcClassHeader = 10 * word
)

func unknownCall() Site { return Site{Kind: UnknownCall, Text: "indirect call"} }

// indirect describes a call whose callee is not one known function. The kind is ""
// if it is no dynamic call after all.
func (s *search) indirect(call flow.Point) Site {
	target := call.Target()
	site := s.dispatch(call, target)
	if site.Kind != UnknownCall && site.Kind != "" && s.isForeign() && site.Text != blockCall {
		return s.virtualCall(call, target)
	}
	return site
}

// isForeign reports whether the function has a name that is not Swift's. Swift's
// registers mean nothing there.
func (s *search) isForeign() bool {
	name := s.root.named.Name
	return len(name) > 2 && (name[:2] == "_Z" || name[1] == '[' || name[:2] == "_R")
}

func (s *search) dispatch(call flow.Point, target flow.Value) Site {
	if !s.enter() {
		return unknownCall()
	}
	defer s.leave()
	record, isAsync := asyncRecord(target)
	if isAsync {
		target = record
	}
	if target.Is(flow.Merge) {
		return s.mergedDispatch(call, target)
	}
	if t, slot, ok := s.valueWitnessOf(target); ok {
		return s.valueWitness(t, slot)
	}
	if maker, ok := s.firstResult(target); ok && s.isResume(call, maker) {
		return Site{Kind: ClosureCall, Text: "resumes a coroutine accessor"}
	}
	self := call.Register(s.self)
	slot, isLoaded := target.LoadedFrom()
	if isLoaded && !isAsync && s.isAsyncReturn(call, slot) {
		return Site{}
	}
	if s.isClosure(target, self) {
		return closureCall()
	}
	if isLoaded {
		if site, ok := s.tableCall(call, slot, self); ok {
			return site
		}
	}
	if isAsync || s.hasContext(call, target, self) {
		return closureCall()
	}
	return s.virtualCall(call, target)
}

func closureCall() Site { return Site{Kind: ClosureCall, Text: "closure call"} }

// mergedDispatch describes a call that several paths share, each with its own target.
func (s *search) mergedDispatch(call flow.Point, target flow.Value) Site {
	var agreed Site
	known := 0
	for _, choice := range target.Operands() {
		if _, ok := s.pointee(choice); ok || choice.Is(flow.Constant) {
			known++
			continue
		}
		switch site := s.dispatch(call, choice); {
		case site.Kind == UnknownCall:
			agreed = cmp.Or(agreed, site)
		case agreed.Kind == "" || agreed.Kind == UnknownCall:
			if agreed = site; site.Kind == "" {
				return site
			}
		case site.Kind != agreed.Kind:
			return unknownCall()
		case site != agreed:
			agreed = Site{Kind: site.Kind, Text: kindText(site.Kind)}
		}
	}
	if agreed.Kind == "" || agreed.Kind == UnknownCall {
		if self := call.Register(s.self); self.Is(flow.Merge) && s.setsSelf(call) {
			return closureCall()
		} else if known == len(target.Operands()) {
			return Site{Kind: UnknownCall, Text: "indirect call of one of several known functions"}
		}
		return unknownCall()
	}
	return agreed
}

func kindText(kind Kind) string {
	switch kind {
	case VTableCall:
		return "vtable call"
	case WitnessCall:
		return "witness call"
	case ValueWitness:
		return "value witness call"
	}
	return closureCall().Text
}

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

// isResume reports whether call continues the coroutine that maker began. Both take its buffer.
func (s *search) isResume(call, maker flow.Point) bool {
	buffer := s.input(call, arg1)
	return (buffer.Op == flow.Stack || s.input(call, arg2).Op == flow.Constant) && buffer.MayBe(s.input(maker, arg1))
}

// isAsyncReturn recognises the tail jump with which an async function returns: to
// the continuation in the context that it passes on.
func (s *search) isAsyncReturn(call flow.Point, slot flow.Value) bool {
	if slot.Offset != resumeOffset || call.Instruction().Op != code.Jump || slot.Op == flow.Stack {
		return false
	}
	return call.Register(s.asyncContext).MayBe(slot.Base())
}

// isClosure reports whether function and context are the two words of one value.
func (c *convention) isClosure(function, context flow.Value) bool {
	if context.Is(flow.Merge) {
		return slices.ContainsFunc(context.Operands(), func(v flow.Value) bool { return c.isClosure(function, v) })
	}
	follows := func(registers []code.Reg) bool {
		i := slices.Index(registers, function.Register())
		return i >= 0 && i+1 < len(registers) && registers[i+1] == context.Register()
	}
	first, _ := function.LoadedFrom()
	second, isLoaded := context.LoadedFrom()
	switch {
	case function.Is(flow.Argument) && context.Is(flow.Argument):
		return follows(c.arguments)
	case function.Is(flow.Argument):
		return isLoaded && second.Op == flow.Stack && function.Register() == c.arguments[len(c.arguments)-1]
	case function.Is(flow.Result) && context.Is(flow.Result):
		return function.Origin() == context.Origin() && follows(c.results)
	}
	return isLoaded && first.Plus(word).Equal(second)
}

// hasContext recognises a closure whose words cannot be traced to one value: a
// function that is in no table, called just after a context was put in place.
func (s *search) hasContext(call flow.Point, target, self flow.Value) bool {
	return (target.Is(flow.Result) || target.Is(flow.Unknown)) && self.Op != flow.Argument && self.Op != flow.Stack && s.setsSelf(call)
}

// setsSelf reports whether the register for self is written just before a call.
func (s *search) setsSelf(call flow.Point) bool {
	for i := call.Index - 1; i >= max(call.Index-maxSetup, 0); i-- {
		if in := &call.Graph.Code[i]; in.Op == code.Call || in.Ends() {
			break
		} else if in.Writes.Has(s.self) {
			return true
		}
	}
	return false
}

// maxSetup is the most instructions that are taken to prepare one call.
const maxSetup = 24

const blockCall = "block call"

// tableCall describes a call of the function at slot, by the table that slot is in.
func (s *search) tableCall(call flow.Point, slot, self flow.Value) (Site, bool) {
	table, offset := slot.Base(), slot.Offset
	if slot.Op == flow.Stack || offset%word != 0 || offset < 0 {
		return Site{}, false
	}
	if slot.Op == flow.Sum { // The class's part starts at an offset that the runtime works out.
		return Site{Kind: VTableCall, Text: kindText(VTableCall)}, s.isClassOf(table.Operand(0), self) || s.isClassOf(table.Operand(1), self)
	}
	header := int64(classHeader)
	if s.image.Format == image.MachO {
		header = objcClassHeader
	}
	if offset >= header && s.isClassOf(table, self) && slot.Op != flow.Constant {
		return s.vtableCall(table, self, offset), true
	}
	if offset == invokeOffset && s.image.Format == image.MachO && s.isBlock(s.input(call, arg1), table) {
		return Site{Kind: ClosureCall, Text: blockCall}, true
	}
	// A witness takes its table last, after the type that conforms.
	const stackArguments = 6
	for o := arg2; offset > 0 && int(o) <= len(s.arguments)+stackArguments; o++ {
		if passed := s.input(call, o); passed.MayBe(table) && slot.Op != flow.Constant {
			return s.witnessCall(table, offset), true
		} else if distance := slot.Offset - passed.Offset; passed.Op == flow.Constant && slot.Op == flow.Constant && distance > 0 {
			if s.factOf(passed).of == witnessTable && distance < 1<<10 {
				return s.witnessCall(passed, distance), true
			}
		}
	}
	return s.savedValueWitness(call, table, offset)
}

func (s *search) isBlock(first, table flow.Value) bool {
	if call, ok := s.firstResult(first); ok && !first.Equal(table) {
		if callee := s.calleeOf(call); callee != nil && callee.entry != nil && callee.entry.returns == sameValue {
			first = s.input(call, callee.entry.from)
		}
	}
	return first.MayBe(table)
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

// isClassOf reports whether class is the metadata of the object self, or is self.
func (s *search) isClassOf(class, self flow.Value) bool {
	if self.MayBe(class) {
		return true
	}
	if class.Is(flow.Merge) {
		return slices.ContainsFunc(class.Operands(), func(v flow.Value) bool { return !v.Is(flow.Merge) && s.isClassOf(v, self) })
	}
	object, ok := s.objectOf(class)
	return ok && (self.MayBe(object) || s.unretained(self).MayBe(s.unretained(object)))
}

// objectOf returns the object whose first word class is.
func (s *search) objectOf(class flow.Value) (flow.Value, bool) {
	if class.Is(flow.Masked) { // Objective-C keeps other bits there too.
		mask, other := class.Operand(0), class.Operand(1)
		if addr, _ := mask.LoadedFrom(); addr.Op != flow.Constant {
			if _, isGlobal := s.pointee(addr); !isGlobal {
				other = mask
			}
		}
		class = other
	}
	if call, ok := s.firstResult(class); ok {
		if callee := s.calleeOf(call); callee != nil && callee.entry != nil && callee.entry.returns == typeOfInstance {
			return s.input(call, arg1), true
		}
	}
	return class.LoadedFrom()
}

// unretained looks through the retains that return their argument.
func (s *search) unretained(v flow.Value) flow.Value {
	for range maxNesting {
		call, ok := s.firstResult(v)
		if !ok || !call.Instruction().IsDirect() {
			break
		}
		e := s.directly(call.Instruction().Target).entry
		if e == nil || e.kind != Retain || e.returns != sameValue {
			break
		}
		v = s.input(call, e.from)
	}
	return v
}

func (s *search) vtableCall(class, self flow.Value, offset int64) Site {
	site := Site{Kind: VTableCall, Text: fmt.Sprintf("vtable call, offset %#x", offset)}
	t := cmp.Or(s.factOf(class).only(metatype), s.factOf(self).only(instance))
	if owner, slot := s.vtableSlot(t, offset); owner != nil {
		site.Member = s.memberName(owner, slot)
		site.Text = fmt.Sprintf("vtable call, slot %d: %s", slot, site.Member)
	}
	site.Type = spell(t)
	return site
}

func (s *search) witnessCall(table flow.Value, offset int64) Site {
	protocol, slot := s.factOf(table).only(witnessTable), int(offset/word)-1
	site := Site{Kind: WitnessCall, Type: spell(protocol), Text: fmt.Sprintf("witness call, slot %d", slot)}
	if owner := s.declaration(protocol); owner != nil && slot < len(owner.Methods()) && owner.Methods()[slot].Kind.IsFunction() {
		site.Member = s.memberName(owner, slot)
		site.Text += ": " + site.Member
	} else if site.Type != "" {
		site.Text += " of " + site.Type
	}
	return site
}

// thunkCall describes a call of a dispatch thunk, through which a resilient module's
// methods and requirements are reached.
func (s *search) thunkCall(thunk *symbol) Site {
	member := thunk.entity().Child(0)
	owner := declarer(member)
	if owner == nil {
		return Site{}
	}
	site := Site{Kind: VTableCall, Type: spell(owner), Member: spellShort(member)}
	if owner.Kind == demangle.Protocol {
		site.Kind = WitnessCall
	}
	site.Text = kindText(site.Kind) + ", through a thunk: " + site.Member
	return site
}

// virtualCall recognises C++'s form of a vtable call, which has the object first.
func (s *search) virtualCall(call flow.Point, target flow.Value) Site {
	slot, _ := target.LoadedFrom()
	object, ok := slot.Base().LoadedFrom()
	if ok && slot.Offset >= 0 && object.Op != flow.Stack && object.Op != flow.Constant && s.root.global() == nil && s.input(call, arg1).Equal(object) {
		return Site{Kind: VTableCall, Text: fmt.Sprintf("C++ virtual call, offset %#x", slot.Offset)}
	}
	return unknownCall()
}

// vtableSlot returns the ancestor of a class that introduces the slot at an offset
// in its metadata, and the slot's index there.
func (f *Finder) vtableSlot(class *demangle.Node, offset int64) (*metadata.Context, int) {
	for c := range f.ancestry(class) {
		slot := int(offset/word) - int(c.Nominal.Class.VTableOffset)
		if !c.Nominal.Class.HasResilientSuperclass && slot >= 0 && slot < len(c.Methods()) {
			return c, slot
		}
	}
	return nil, 0
}

func (f *Finder) memberName(owner *metadata.Context, slot int) string {
	member, _ := f.program.Swift().Member(owner, slot)
	return spellShort(member)
}
