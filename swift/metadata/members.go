package metadata

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// slotNames ties slots to the members that symbols name.
type slotNames struct {
	mu         sync.Mutex
	parser     demangle.Demangler
	symbols    []*image.Symbol // Swift's, by address
	conformers map[*Context][]*Conformance
	members    map[*Context][]*demangle.Node
}

// Member returns the function or accessor that one of owner's Methods stands for,
// and whether a symbol names it. If none does, it has a description for a name, as
// in "App.Node.(method in slot 3)".
func (c *Catalog) Member(owner *Context, slot int) (member *demangle.Node, named bool) {
	c.slots.mu.Lock()
	defer c.slots.mu.Unlock()
	if c.slots.members == nil {
		c.indexSlots()
	}
	members := c.slots.members[owner]
	if members == nil {
		members = c.findMembers(owner)
		c.slots.members[owner] = members
	}
	if members[slot] != nil {
		return members[slot], true
	}
	m := owner.Methods()[slot]
	return unnamedMethod(owner, m, fmt.Sprintf("%s in slot %d", m.Kind, slot)), false
}

func (c *Catalog) indexSlots() {
	s := &c.slots
	s.members, s.conformers = map[*Context][]*demangle.Node{}, map[*Context][]*Conformance{}
	symbols, _ := c.image.Symbols() // the image reports its own damage
	for i := range symbols {
		if mayNameSlot(symbols[i].Name) {
			s.symbols = append(s.symbols, &symbols[i])
		}
	}
	slices.SortFunc(s.symbols, func(a, b *image.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	for _, conformance := range c.Conformances {
		s.conformers[conformance.Protocol.Context] = append(s.conformers[conformance.Protocol.Context], conformance)
	}
}

// mayNameSlot goes by a name's last operator: a function, an initialiser or an
// accessor, or the descriptor, witness or async record of one.
func mayNameSlot(name string) bool {
	if !strings.HasPrefix(name, "$s") {
		return false
	}
	switch before, last := name[len(name)-2], name[len(name)-1]; before {
	case 'T':
		return last == 'q' || last == 'W' || last == 'u'
	case 'v', 'i':
		return true
	default:
		return last == 'F' || last == 'Z' || last == 'C'
	}
}

// findMembers names each slot by its descriptor, which a stripped library still
// exports, or else by what fills it: a class's method, or a conformance's witness.
func (c *Catalog) findMembers(owner *Context) []*demangle.Node {
	methods, path := owner.Methods(), Path(owner.Tree)
	members, unnamed := make([]*demangle.Node, len(methods)), 0
	for slot, m := range methods {
		members[slot] = c.slots.memberAt(m.Address, m, owner, path)
		if members[slot] == nil && owner.Kind == KindClass {
			members[slot] = c.slots.memberAt(m.Impl, m, owner, path)
		}
		if members[slot] == nil && m.Kind.IsFunction() {
			unnamed++
		}
	}
	const enough = 8 // one will do, unless the linker merged its witnesses
	conformers := c.slots.conformers[owner]
	for i := 0; unnamed > 0 && i < min(len(conformers), enough); i++ {
		for _, w := range c.Witnesses(conformers[i]) {
			if w.Slot < 0 || members[w.Slot] != nil || w.Impl.IsImport() || !methods[w.Slot].Kind.IsFunction() {
				continue
			}
			if members[w.Slot] = c.slots.memberAt(w.Impl.Address, methods[w.Slot], owner, path); members[w.Slot] != nil {
				unnamed--
			}
		}
	}
	return members
}

// memberAt returns the member of owner, of m's kind, that the symbols at addr
// name, if there is just one. The linker gives identical functions one address.
func (s *slotNames) memberAt(addr memory.Address, m Method, owner *Context, path string) (found *demangle.Node) {
	const maxAliases = 64
	first, _ := slices.BinarySearchFunc(s.symbols, addr, func(s *image.Symbol, addr memory.Address) int {
		return cmp.Compare(s.Address, addr)
	})
	if addr == 0 || first+maxAliases < len(s.symbols) && s.symbols[first+maxAliases].Address == addr {
		return nil
	}
	for i := first; i < len(s.symbols) && s.symbols[i].Address == addr; i++ {
		global, err := s.parser.Parse(s.symbols[i].Name)
		if err != nil {
			continue
		}
		member := global.Child(len(global.Children) - 1)
		switch member.Kind {
		case demangle.MethodDescriptor:
			return member.Child(0)
		case demangle.ProtocolWitness:
			member = member.Child(1)
		}
		if member == nil || !isMemberOf(member, owner, path) || MethodOf(member).Kind != m.Kind {
			continue
		}
		if found != nil && found.String() != member.String() {
			return nil
		}
		found = member
	}
	return found
}

// isMemberOf reports whether owner declares member. A private type goes by its
// name alone, as only symbols keep its discriminator.
func isMemberOf(member *demangle.Node, owner *Context, path string) bool {
	for member != nil && !IsDeclaration(member) {
		if member.Kind == demangle.Extension { // as is any member of a type with a ~Copyable parameter
			member = member.Child(1)
		} else {
			member = member.Child(0)
		}
	}
	if member == nil || !owner.IsPrivate() {
		return Path(member) == path
	}
	name := member.Child(1)
	return name.Text == owner.Name || name.Child(1) != nil && name.Child(1).Text == owner.Name
}
