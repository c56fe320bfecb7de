package layouts

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A slotKey names a slot: by its descriptor, or across images by its member.
type slotKey struct {
	owner  *metadata.Context
	index  int
	member string
}

// A vtable is the slots of a class, while they are gathered.
type vtable struct {
	slots []*Slot
	byKey map[slotKey]*Slot
}

// vtable lists the slots that the classes of lineage introduce, from the root to c.
func (b *builder) vtable(lineage []*metadata.Context, c *metadata.Context) []*Slot {
	table := vtable{slots: []*Slot{}, byKey: map[slotKey]*Slot{}}
	for _, class := range lineage {
		catalog, name := b.catalogOf(class), b.nameOf(class)
		isOwn := catalog == b.program.Swift()
		for _, override := range class.Nominal.Class.Overrides {
			if slot := table.overridden(catalog, override, true); slot != nil && b.spend(len(name)) {
				slot.ImplementedBy, slot.Removed = name, override.Impl == 0
				slot.Address = known(override.Impl, isOwn && override.Impl != 0)
			}
		}
		for i, slot := range b.slotsOf(class) {
			if !b.spend(len(slot.Name) + 2*len(name)) {
				break
			}
			impl := class.Methods()[i].Impl
			slot.IntroducedBy, slot.ImplementedBy = name, name
			slot.Address, slot.Removed = known(impl, isOwn && impl != 0), impl == 0
			table.slots, table.byKey[slotKey{owner: class, index: i}] = append(table.slots, &slot), &slot
			if !isOwn {
				member, _ := catalog.Member(class, i)
				table.byKey[slotKey{member: member.String()}] = &slot
			}
		}
	}
	b.addOverriders(&table, c)
	b.findCode(table.slots)
	return table.slots
}

// findCode finds where each slot's function starts. An async one's record begins
// with the distance to it.
func (b *builder) findCode(slots []*Slot) {
	for _, slot := range slots {
		if slot.Code = slot.Address; slot.Async && slot.Address != nil {
			distance, err := memory.Uint32(b.program.Image, *slot.Address)
			slot.Code = known(slot.Address.Add(int64(int32(distance))), err == nil && distance != 0)
		}
	}
}

// overridden returns the slot that an override replaces. One that an unseen
// ancestor introduced is known by the import's name, and is added if add is set.
func (t *vtable) overridden(catalog *metadata.Catalog, override metadata.Override, add bool) *Slot {
	if i, ok := override.Class.Context.Slot(override.Method); ok {
		return t.byKey[slotKey{owner: override.Class.Context, index: i}]
	}
	member, method := catalog.ImportedMethod(override.Method.Symbol)
	if member == nil {
		return nil
	}
	key := slotKey{member: member.String()}
	if t.byKey[key] == nil && add {
		slot := &Slot{
			Kind: string(method.Kind), Async: method.IsAsync, Name: memberName(member), Named: true,
			IntroducedBy: override.Class.Type.String(),
		}
		t.slots, t.byKey[key] = append(t.slots, slot), slot
	}
	return t.byKey[key]
}

// addOverriders marks the slots that the descendants of c replace.
func (b *builder) addOverriders(table *vtable, c *metadata.Context) {
	seen := map[*metadata.Context]bool{c: true} // a damaged file may have a cycle
	for queue := slices.Clone(b.subclasses[c]); len(queue) > 0 && b.spend(0); queue = queue[1:] {
		subclass := queue[0]
		if seen[subclass] {
			continue
		}
		seen[subclass], queue = true, append(queue, b.subclasses[subclass]...)
		for _, override := range subclass.Nominal.Class.Overrides {
			if slot := table.overridden(b.program.Swift(), override, false); slot != nil {
				slot.OverriddenBy = append(slot.OverriddenBy, b.nameOf(subclass))
			}
		}
	}
	for _, slot := range table.slots {
		slices.Sort(slot.OverriddenBy)
	}
}

// slotsOf names and places the slots that a class introduces or a protocol
// requires. It returns none if their image is not at hand.
func (b *builder) slotsOf(c *metadata.Context) []Slot {
	slots, seen := b.slots[c]
	if seen {
		return slots
	}
	if catalog := b.catalogOf(c); catalog != nil {
		first, isFixed := uint64(1), true // a witness table starts with its conformance
		if c.Protocol == nil {
			first, isFixed = uint64(c.Nominal.Class.VTableOffset), !c.Nominal.Class.HasResilientSuperclass
		}
		for i, m := range c.Methods() {
			member, named := catalog.Member(c, i)
			slots = append(slots, Slot{
				Offset: known((first+uint64(i))*memory.WordSize, isFixed), Kind: string(m.Kind), Async: m.IsAsync,
				Name: memberName(member), Named: named,
			})
		}
		nameRequirements(c.Protocol, slots)
	}
	b.slots[c] = slots
	return slots
}

// memberName spells a member without its type: "add(_:count:)", "static zero.getter".
func memberName(member *demangle.Node) string {
	owner := member
	for owner != nil && !metadata.IsDeclaration(owner) {
		owner = owner.Child(0)
	}
	short := demangle.Options{Simplified: true}
	prefix, _ := short.Append(nil, owner) // what cannot be printed adds nothing
	text, _ := short.Append(nil, member)
	name := strings.Replace(string(text), string(prefix)+".", "", 1)
	return strings.Replace(name, "__allocating_init", "init", 1)
}
