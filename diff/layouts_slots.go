package diff

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// label names a slot for people: "add(_:count:)", "zero.getter".
func (s slot) label() string {
	for n := s.member; n != nil; n = n.Child(0) {
		if name := memberLabel(n); name != "" && (n.Kind == demangle.Variable || n.Kind == demangle.Subscript) {
			return name + "." + string(s.kind)
		} else if name != "" {
			return name
		}
	}
	if s.key != "" {
		return s.key
	}
	return fmt.Sprintf("an unnamed %s", s.kind)
}

func slotIndex(slots []slot) (index map[string]slot, allNamed bool) {
	index, allNamed = make(map[string]slot, len(slots)), true
	for _, s := range slots {
		if _, repeated := index[s.key]; s.key != "" && !repeated {
			index[s.key] = s
		} else if s.kind.IsFunction() {
			allNamed = false
		}
	}
	return index, allNamed
}

// compareSlots compares the vtables that two classes introduce, or two protocols' witness tables.
func (p *layoutPair) compareSlots() {
	old, new := p.old.slots, p.new.slots
	if len(old)+len(new) == 0 {
		return
	}
	oldIndex, oldNamed := slotIndex(old)
	newIndex, _ := slotIndex(new)
	var moved moves
	for i, was := range old {
		is, kept := newIndex[was.key]
		switch {
		case kept && oldIndex[was.key].position == was.position:
		// With no name to go by, a slot is followed only if the whole table has shifted.
		case len(old) == len(new) && was.kind == new[i].kind && (was.key == "" || new[i].key == ""):
			is = new[i]
		default:
			continue
		}
		if is.position != was.position {
			moved.add(was.label(), "slot", was.position, is.position)
		}
	}
	kind := "vtable_slot_moved"
	if p.old.kind == metadata.KindProtocol {
		kind = "witness_slot_moved"
	}
	moved.report(p, kind, needsOrder, "moved")
	if moved.texts == nil {
		p.compareUnnamedSlots(kind)
	}
	if p.old.kind == metadata.KindProtocol {
		p.compareRequirements(oldIndex, oldNamed)
	}
}

// compareUnnamedSlots finds the moves that only the start of a table or the kinds of its slots show.
func (p *layoutPair) compareUnnamedSlots(kind string) {
	for i, was := range p.old.slots[:min(len(p.old.slots), len(p.new.slots))] {
		switch is := p.new.slots[i]; {
		case was.key != "" && is.key != "":
		case was.position != is.position:
			p.add(kind, true, needsOrder, "its own slots start at %d, not %d", is.position-int64(i), was.position-int64(i))
			return
		case was.kind != is.kind:
			p.add(kind, true, needsOrder, "slot %d went from %s to %s", was.position, was.kind, is.kind)
			return
		}
	}
}

// compareRequirements reports what a public protocol's conformers, and its callers,
// can no longer do. A resilient protocol's defaults are filled in at run time, and
// each requirement of one has a symbol, whose loss is reported as such.
func (p *layoutPair) compareRequirements(oldIndex map[string]slot, oldNamed bool) {
	if p.old.exposure == unseen || p.new.exposure == unseen {
		return
	}
	isNeeded := func(s slot) bool { return !s.hasDefault || p.old.exposure == fixed }
	needed := func(slots []slot) []slot {
		return slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return !isNeeded(s) })
	}
	var added []string
	for _, s := range needed(p.new.slots) {
		if _, had := oldIndex[s.key]; s.key != "" && !had && (oldNamed || !s.kind.IsFunction()) {
			added = append(added, s.label())
		}
	}
	old, new := int64(len(p.old.slots)), int64(len(p.new.slots))
	switch {
	case added != nil:
		p.add("requirement_added", true, needsName, "conformers must now supply %s", listSome(added)).Aspect = ABI
	case len(needed(p.new.slots)) > len(needed(p.old.slots)):
		p.add("requirement_added", true, needsName, "conformers must now supply %d entries of a witness table, not %d", len(needed(p.new.slots)), len(needed(p.old.slots))).Aspect = ABI
	case new < old && p.old.exposure == fixed:
		p.add("requirement_removed", true, needsName, "its witness table went from %d to %d entries", old, new).Aspect = ABI
	}
}
