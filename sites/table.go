package sites

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// What comes before any vtable in a class's metadata, without and with Objective-C's part.
const (
	classHeader     = 7 * word
	objcClassHeader = 10 * word
)

// tableCall describes a call of the function at slot, by the table that slot is in.
func (s *search) tableCall(call flow.Point, slot, self flow.Value) (Site, bool) {
	table, offset := slot.Base(), slot.Offset
	if slot.Op == flow.Stack || offset%word != 0 || offset < 0 {
		return Site{}, false
	}
	if slot.Op == flow.Sum { // The class's part starts at an offset that the runtime works out.
		isMethod := s.isClassOf(table.Operand(0), self) || s.isClassOf(table.Operand(1), self)
		return Site{Kind: VTableCall, Text: kindText(VTableCall)}, isMethod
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
	const stackArguments, maxTableSize = 6, 1 << 10
	for o := arg2; offset > 0 && int(o) <= len(s.arguments)+stackArguments; o++ {
		if passed := s.input(call, o); passed.MayBe(table) && slot.Op != flow.Constant {
			return s.witnessCall(table, offset), true
		} else if distance := slot.Offset - passed.Offset; passed.Op == flow.Constant && slot.Op == flow.Constant && distance > 0 {
			if s.factOf(passed).of == witnessTable && distance < maxTableSize {
				return s.witnessCall(passed, distance), true
			}
		}
	}
	return s.savedValueWitness(call, table, offset)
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
	if ok && slot.Offset >= 0 && object.Op != flow.Stack && object.Op != flow.Constant &&
		s.root.global() == nil && s.input(call, arg1).Equal(object) {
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
