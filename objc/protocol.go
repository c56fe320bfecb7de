package objc

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// A Protocol is one that the image declares or uses: each image that adopts a
// protocol holds a copy of it.
type Protocol struct {
	Name    string
	Address memory.Address
	IsSwift bool
	Members
}

// protocol_t. The fields after its flags are there if its size covers them.
const (
	protocolName                 = 8
	protocolProtocols            = 16
	protocolMethods              = 24
	protocolClassMethods         = 32
	protocolOptionalMethods      = 40
	protocolOptionalClassMethods = 48
	protocolProperties           = 56
	protocolSize                 = 64
	protocolFlags                = 68
	protocolExtendedTypes        = 72
	protocolClassProperties      = 88

	protocolIsSwift = 1 << 0
)

func (r *reader) protocol(addr memory.Address) (*Protocol, error) {
	rec := r.at(addr)
	p := &Protocol{Name: rec.name(protocolName), Address: addr, IsSwift: rec.uint32(protocolFlags)&protocolIsSwift != 0}
	size := int64(rec.uint32(protocolSize))
	trailing := func(offset int64) memory.Address {
		if size < offset+memory.WordSize {
			return 0
		}
		return rec.local(offset)
	}
	p.Protocols = r.protocolNames(rec.local(protocolProtocols))
	p.Properties = r.properties(rec.local(protocolProperties))
	p.ClassProperties = r.properties(trailing(protocolClassProperties))

	// One array holds the extended encodings of all four lists, in this order.
	extended := r.at(trailing(protocolExtendedTypes))
	for _, list := range []struct {
		offset   int64
		into     *[]Method
		optional bool
	}{
		{protocolMethods, &p.Methods, false},
		{protocolClassMethods, &p.ClassMethods, false},
		{protocolOptionalMethods, &p.Methods, true},
		{protocolOptionalClassMethods, &p.ClassMethods, true},
	} {
		start := rec.local(list.offset)
		if start == 0 {
			continue
		}
		for i, m := range r.methods(start) {
			if extended.addr != 0 {
				if types := extended.text(int64(i) * memory.WordSize); types != "" {
					m.Types = types
				}
			}
			m.Optional = list.optional
			*list.into = append(*list.into, m)
		}
		if header := r.at(start); extended.addr != 0 {
			extended.addr = extended.addr.Add(int64(header.uint32(listCount)) * memory.WordSize)
		}
	}
	if start := trailing(protocolExtendedTypes); extended.err == nil {
		r.note(start, uint64(extended.addr-start))
	}
	r.note(addr, uint64(size))
	r.report("protocol", addr, extended.err)
	return p, rec.err
}

// protocolNames reads a protocol_list_t: a count in a word, and then pointers.
func (r *reader) protocolNames(addr memory.Address) (names []string) {
	if addr == 0 {
		return nil
	}
	list := r.at(addr)
	n := int64(list.uint32(0))
	if list.err == nil {
		list.err = r.reserve(addr.Add(memory.WordSize), uint64(n), memory.WordSize)
	}
	if list.err == nil {
		r.note(addr, uint64(1+n)*memory.WordSize)
	}
	for i := int64(1); i <= n && list.err == nil; i++ {
		p := list.pointer(i * memory.WordSize)
		if p.IsImport() {
			names = append(names, strings.TrimPrefix(p.Symbol, "_OBJC_PROTOCOL_$_"))
			continue
		}
		protocol := record{r, p.Address, list.err}
		r.unnoted(func() {
			if name := protocol.name(protocolName); protocol.err == nil {
				names = append(names, name)
			}
		})
		list.err = protocol.err
	}
	r.report("protocol list", addr, list.err)
	return names
}
