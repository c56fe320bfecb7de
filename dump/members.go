package dump

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A member is a Member while its symbols are gathered.
type member struct {
	*spelling
	symbol    string // one of those that name it
	address   memory.Address
	code      memory.Address
	accessors accessors
	exported  bool
	thunks    []thunk
	selector  string

	// entries are the addresses by which an override can refer to it.
	entries []memory.Address

	inVTable bool
	override bool
	isField  bool
}

// accessors is the set of things that can be done with a property or a subscript.
type accessors uint8

const (
	canGet accessors = 1 << iota
	canSet
	hasStorage
)

// accessorsOf returns what a node of the given kind shows, or 0 if it is no accessor.
func accessorsOf(kind demangle.Kind) accessors {
	switch kind {
	case demangle.Getter, demangle.GlobalGetter, demangle.ReadAccessor, demangle.Read2Accessor,
		demangle.UnsafeAddressor, demangle.BorrowAccessor:
		return canGet
	case demangle.Setter, demangle.ModifyAccessor, demangle.Modify2Accessor, demangle.MaterializeForSet,
		demangle.MutateAccessor, demangle.WillSet, demangle.DidSet:
		return canGet | canSet
	case demangle.UnsafeMutableAddressor: // a lazily initialised global has one, even if it is a let
		return canGet | hasStorage
	}
	return 0
}

// see merges what one symbol says into d's members.
func (d *declaration) see(s *sighting) {
	m := d.memberByKey[s.memberKey]
	if m == nil {
		if d.memberByKey == nil {
			d.memberByKey = map[memberKey]*member{}
		}
		m = &member{spelling: s.spelling, symbol: s.symbol.Name}
		d.memberByKey[s.memberKey] = m
		d.members = append(d.members, m)
	}
	m.accessors |= accessorsOf(s.accessor)
	m.exported = m.exported || s.symbol.Exported && s.relation != witness
	switch s.relation {
	case definition:
		if m.kind == Property && s.accessor == 0 {
			m.accessors |= hasStorage
		}
		if m.address == 0 || s.accessor == demangle.Getter {
			m.address = s.symbol.Address
		}
		if (m.kind != Property || s.accessor != 0) && (m.code == 0 || s.accessor == demangle.Getter) {
			m.code = s.symbol.Address
		}
		fallthrough
	case entry:
		m.entries = append(m.entries, s.symbol.Address)
	case objcThunk:
		m.thunks = append(m.thunks, thunk{s.symbol.Address, s.accessor == demangle.Setter})
	}
}

// declaredType returns the type of a property.
func (m *member) declaredType() *demangle.Node {
	return parseEntity(new(demangle.Demangler), m.symbol).Find(demangle.Type)
}

var memberOrder = []string{Property, Initializer, Deinitializer, Subscript, Function}

// finishMembers spells and sorts d's members.
func (b *builder) finishMembers(d *declaration) []*Member {
	slices.SortFunc(d.members, func(x, y *member) int {
		if x.kind != y.kind {
			return slices.Index(memberOrder, x.kind) - slices.Index(memberOrder, y.kind)
		}
		return cmp.Or(compareBools(y.static, x.static), cmp.Compare(x.name, y.name), cmp.Compare(x.text, y.text))
	})
	members := make([]*Member, 0, len(d.members))
	for _, m := range d.members {
		if m.isField {
			continue
		}
		block, note := m.accessorBlock(d.Kind == Protocol)
		members = append(members, &Member{
			Name: m.name, Kind: m.kind, Source: reserved(m.name, m.attributes()+m.modifiers()+m.text+block),
			Address: optional.Of(m.address), Static: m.static, Override: m.override, Exported: m.exported, Note: note,
			Selector: m.selector, Code: optional.Of(m.code),
		})
	}
	return members
}

// attributes returns the words that a member has whether or not it is a field.
func (m *member) attributes() string {
	text := m.objcAttribute()
	if m.private {
		text += "private "
	}
	return text
}

func (m *member) modifiers() string {
	text := ""
	if m.override {
		text = "override "
	}
	switch {
	case m.static && m.inVTable:
		text += "class "
	case m.static:
		text += "static "
	}
	return text
}

// accessorBlock returns what follows a property or a subscript. Outside a
// protocol, an accessor does not parse without a body.
func (m *member) accessorBlock(inProtocol bool) (block, note string) {
	settable := m.accessors&canSet != 0
	switch {
	case m.kind != Property && m.kind != Subscript:
		return "", ""
	case inProtocol && settable:
		return " { get set }", ""
	case inProtocol:
		return " { get }", ""
	case m.kind == Property && m.accessors&hasStorage != 0 && settable:
		return "", ""
	case m.kind == Property && m.accessors&hasStorage != 0:
		return "", "may be a let" // or its setter was optimised away
	case settable:
		return " { get {} set {} }", ""
	}
	return " { get {} }", ""
}
