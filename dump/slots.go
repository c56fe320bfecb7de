package dump

import (
	"fmt"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// memberIn returns the member that one of d's slots is for, or nil.
func (b *builder) memberIn(d *declaration, slot int) *member {
	m, known := d.memberBySlot[slot] // each override of the slot asks again
	if known {
		return m
	}
	if entity, named := b.catalog.Member(d.context, slot); named {
		if s := (&symbolReader{builder: b}).sight(mention, entity, false); s.spelling != nil {
			m = d.memberByKey[s.memberKey]
		}
	}
	if d.memberBySlot == nil {
		d.memberBySlot = map[int]*member{}
	}
	d.memberBySlot[slot] = m
	return m
}

// membersByEntry finds d's members by what an override holds. An address has
// several where the linker merged identical functions.
func (d *declaration) membersByEntry() map[memory.Address][]*member {
	index := map[memory.Address][]*member{}
	for _, m := range d.members {
		for _, addr := range m.entries {
			if list := index[addr]; len(list) == 0 || list[len(list)-1] != m {
				index[addr] = append(list, m)
			}
		}
	}
	return index
}

// finishSlots lists d's slots, and marks the members that are in a vtable.
func (b *builder) finishSlots(d *declaration) {
	d.Slots = []Slot{}
	for i, method := range d.context.Methods() {
		if !method.Kind.IsFunction() && method.Kind != metadata.UnknownSlot {
			continue
		}
		slot := newSlot(method)
		slot.Index = new(i)
		if d.Kind != Protocol {
			slot.Address = optional.Of(method.Impl)
		}
		if m := b.memberIn(d, i); m != nil {
			slot.Member, m.inVTable = &m.name, d.Kind != Protocol
		}
		d.Slots = append(d.Slots, slot)
	}
	if d.context != nil && d.context.Nominal != nil && d.context.Nominal.Class != nil {
		byEntry := d.membersByEntry()
		for _, override := range d.context.Nominal.Class.Overrides {
			d.Overrides = append(d.Overrides, b.override(d, override, byEntry[override.Impl]))
		}
	}
}

func newSlot(method metadata.Method) Slot {
	return Slot{
		Kind: string(method.Kind), Async: method.IsAsync,
		Static: !method.IsInstance && method.Kind != metadata.Initializer,
	}
}

func (b *builder) override(d *declaration, override metadata.Override, candidates []*member) Slot {
	var slot Slot
	var name string // of the overridden member, if known
	base := b.byContext[override.Class.Context]
	if i, ok := override.Class.Context.Slot(override.Method); ok && base != nil {
		slot = newSlot(base.context.Methods()[i])
		slot.Index = new(i)
		if m := b.memberIn(base, i); m != nil {
			name = m.name
		}
	} else if imported, method := b.catalog.ImportedMethod(override.Method.Symbol); imported != nil {
		slot = newSlot(method)
		name = memberName(imported)
	} else {
		slot.Kind = string(metadata.UnknownSlot)
	}
	slot.Address = optional.Of(override.Impl)
	if slot.Base = d.scope.Type(override.Class.Type); name != "" {
		slot.Base += "." + name
	} else if slot.Index != nil {
		slot.Base += fmt.Sprintf(" slot %d", *slot.Index)
	}
	b.spend(slot.Base)

	for _, m := range candidates {
		if m.name == name || name == "" && len(candidates) == 1 {
			slot.Member, m.override, m.inVTable = &m.name, true, true
		}
	}
	return slot
}

func memberName(method *demangle.Node) string {
	declared := splitEntity(method).declared
	if declared == nil || memberKind(declared) == "" {
		return ""
	}
	name, _ := declareMember(&source.Scope{}, memberKind(declared), declared)
	return name
}
