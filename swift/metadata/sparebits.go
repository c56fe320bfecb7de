package metadata

import "github.com/bonnet/bonnet/swift/demangle"

// SpareBits are those that none of an enum's payloads uses: the bits set in Mask,
// which starts Offset bytes into the value.
type SpareBits struct {
	Offset int
	Mask   []byte
}

// SpareBits returns what the compiler recorded for an enum with several payloads.
// Older compilers record nothing.
func (c *Catalog) SpareBits(name *demangle.Node) (SpareBits, bool) {
	spare, ok := c.spareBits()[identify(c.Declaration(name), name)]
	return spare, ok
}

// readSpareBits reads each MultiPayloadEnumDescriptor: a type, flags, and the
// number of 32-bit words from the flags on. With usesSpareBits, the mask's
// length, its offset and its bytes follow.
func (c *Catalog) readSpareBits() map[identity]SpareBits {
	const usesSpareBits = 1
	all := map[identity]SpareBits{}
	addr, end := spareBitsSection.bounds(c.image)
	for addr < end && len(all) < MaxRecords {
		start, cur := addr, c.at(addr)
		name := cur.relative()
		addr = cur.addr
		flags, words := cur.uint16(), cur.uint16()
		addr = addr.Add(4 * int64(words))

		var spare SpareBits
		if flags&usesSpareBits != 0 {
			length := cur.uint16()
			spare.Offset = int(cur.uint16())
			spare.Mask = cur.take(cur.count(uint32(length), 1))
		}
		if cur.err != nil || cur.addr > addr {
			break
		}
		if name != 0 {
			all[c.subjectOf(start, uint64(addr-start), name)] = spare
		}
	}
	return all
}
