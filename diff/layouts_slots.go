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
	older, newer := p.older.slots, p.newer.slots
	if len(older)+len(newer) == 0 {
		return
	}
	oldIndex, oldNamed := slotIndex(older)
	newIndex, _ := slotIndex(newer)
	var moved moves
	for i, was := range older {
		is, kept := newIndex[was.key]
		switch {
		case kept && oldIndex[was.key].position == was.position:
		// With no name to go by, a slot is followed only if the whole table has shifted.
		case len(older) == len(newer) && was.kind == newer[i].kind && (was.key == "" || newer[i].key == ""):
			is = newer[i]
		default:
			continue
		}
		if is.position != was.position {
			moved.add(was.label(), "slot", was.position, is.position)
		}
	}
	kind := "vtable_slot_moved"
	if p.older.kind == metadata.KindProtocol {
		kind = "witness_slot_moved"
	}
	moved.report(p, kind, needsOrder, "moved")
	if moved.texts == nil {
		p.compareUnnamedSlots(kind)
	}
	if p.older.kind == metadata.KindProtocol {
		p.compareRequirements(oldIndex, oldNamed)
	}
}

// compareUnnamedSlots finds the moves that only the start of a table or the kinds of its slots show.
func (p *layoutPair) compareUnnamedSlots(kind string) {
	for i, was := range p.older.slots[:min(len(p.older.slots), len(p.newer.slots))] {
		switch is := p.newer.slots[i]; {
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
	if p.older.exposure == unseen || p.newer.exposure == unseen {
		return
	}
	isNeeded := func(s slot) bool { return !s.hasDefault || p.older.exposure == fixed }
	needed := func(slots []slot) []slot {
		return slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return !isNeeded(s) })
	}
	var added []string
	for _, s := range needed(p.newer.slots) {
		if _, had := oldIndex[s.key]; s.key != "" && !had && (oldNamed || !s.kind.IsFunction()) {
			added = append(added, s.label())
		}
	}
	older, newer := len(p.older.slots), len(p.newer.slots)
	was, is := len(needed(p.older.slots)), len(needed(p.newer.slots))
	switch {
	case added != nil:
		p.add("requirement_added", true, needsName, "conformers must now supply %s", listSome(added)).Aspect = ABI
	case is > was:
		p.add("requirement_added", true, needsName, "conformers must now supply %d entries of a witness table, not %d", is, was).Aspect = ABI
	case newer < older && p.older.exposure == fixed:
		p.add("requirement_removed", true, needsName, "its witness table went from %d to %d entries", older, newer).Aspect = ABI
	}
}
