package metadata

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// relativeSize is the size of a relative pointer: a signed offset from its own
// address, or zero for null.
const relativeSize = 4

// A cursor reads a record's fields in order. After an error it reads zeros and
// keeps that error, so a parser checks once, at the end.
type cursor struct {
	r    *Reader
	addr memory.Address
	view []byte // the bytes at addr that are already known
	err  error
}

func (r *Reader) at(addr memory.Address) cursor { return cursor{r: r, addr: addr} }

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

var zeros [8]byte

// take returns the next n bytes. After an error it returns zeros, enough for any integer.
func (c *cursor) take(n int) []byte {
	if c.err == nil && len(c.view) < n {
		if c.view, c.err = c.r.mem.View(c.addr); c.err == nil && len(c.view) < n {
			c.view, c.err = memory.Bytes(c.r.mem, c.addr, uint64(n))
		}
	}
	if c.err != nil {
		return zeros[:min(n, len(zeros))]
	}
	b := c.view[:n]
	c.skip(n)
	return b
}

func (c *cursor) skip(n int) {
	c.addr, c.view = c.addr.Add(int64(n)), c.view[min(n, len(c.view)):]
}

func (c *cursor) align(n uint64) { c.skip(int(c.addr.Align(n) - c.addr)) }

func (c *cursor) uint8() uint8   { return c.take(1)[0] }
func (c *cursor) uint16() uint16 { return binary.LittleEndian.Uint16(c.take(2)) }
func (c *cursor) uint32() uint32 { return binary.LittleEndian.Uint32(c.take(4)) }
func (c *cursor) uint64() uint64 { return binary.LittleEndian.Uint64(c.take(8)) }

// count vouches for a list of n entries of the given size that starts here. It
// returns n, or 0 if the list cannot be there.
func (c *cursor) count(n uint32, size int) int {
	if n == 0 || c.err != nil {
		return 0
	}
	if _, err := c.r.mem.View(c.addr.Add(int64(n)*int64(size) - 1)); err != nil || n > MaxRecords {
		c.fail(fmt.Errorf("a list of %d entries does not fit at %s", n, c.addr))
		return 0
	}
	if c.r.records += uint64(n); c.r.records > MaxRecords {
		c.fail(errTooMany)
		return 0
	}
	if err := c.r.spend(int(n) * size); err != nil {
		c.fail(err)
		return 0
	}
	return int(n)
}

// relative reads a relative pointer. Null gives zero.
func (c *cursor) relative() memory.Address {
	target, _ := c.taggedRelative(0)
	return target
}

// taggedRelative reads a relative pointer whose bits under mask hold a tag.
func (c *cursor) taggedRelative(mask int32) (target memory.Address, tag int32) {
	base := c.addr
	offset := int32(c.uint32())
	if offset&^mask == 0 {
		return 0, 0
	}
	return base.Add(int64(offset &^ mask)), offset & mask
}

// indirectable reads a relative pointer whose low bit says that it leads to an
// absolute pointer, as it must to reach another image.
func (c *cursor) indirectable() memory.Pointer {
	target, tag := c.taggedRelative(1)
	return c.follow(target, tag != 0)
}

func (c *cursor) follow(target memory.Address, indirect bool) memory.Pointer {
	if !indirect || target == 0 {
		// An object file points directly at what its module's other files define.
		if p, ok := c.r.importAt(target); ok {
			return p
		}
		return memory.Pointer{Address: target}
	}
	p, err := c.r.mem.Pointer(target)
	c.fail(err)
	return p
}

// text reads a relative pointer to a C string. Null gives "".
func (c *cursor) text() string { return c.textAt(c.relative()) }

func (c *cursor) textAt(addr memory.Address) string {
	if addr == 0 {
		return ""
	}
	s, err := memory.CString(c.r.mem, addr)
	if err = cmp.Or(err, c.r.spend(len(s))); err != nil {
		c.fail(err)
		return ""
	}
	c.r.ledger.note(addr, uint64(len(s))+1)
	return s
}

// typeName reads a relative pointer to a mangled type. Null gives nil.
func (c *cursor) typeName() *demangle.Node {
	addr := c.relative()
	if addr == 0 {
		return nil
	}
	tree := c.r.typeAt(addr)
	if err := c.r.spend(c.r.lengths[addr]); err != nil {
		c.fail(err)
		return Unknown(err.Error())
	}
	return tree
}

// requiredType is typeName for a pointer that is never null in a sound record.
func (c *cursor) requiredType() *demangle.Node {
	if t := c.typeName(); t != nil {
		return t
	}
	c.fail(errNull)
	return Unknown(errNull.Error())
}
