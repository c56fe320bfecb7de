package image

import (
	"bytes"
	"encoding/binary"

	"github.com/bonnet/bonnet/memory"
)

// A cursor reads a stream of fields. After a read past the end, failed is set
// and every field is zero, so a caller checks once for a run of reads.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) fail() { c.rest, c.failed = nil, true }

func (c *cursor) more() bool { return len(c.rest) > 0 }

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.fail()
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// uint reads a little-endian integer of size bytes.
func (c *cursor) uint(size uint64) (value uint64) {
	for i, b := range c.take(size) {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (c *cursor) byte() byte { return byte(c.uint(1)) }

func (c *cursor) uleb() uint64 {
	value, size := binary.Uvarint(c.rest)
	if size <= 0 {
		c.fail()
		return 0
	}
	c.rest = c.rest[size:]
	return value
}

func (c *cursor) sleb() int64 {
	var value uint64
	for bits := uint(0); bits < 64 && c.more(); bits += 7 {
		b := c.byte()
		value |= uint64(b&0x7f) << bits
		if b&0x80 == 0 {
			return signExtend(value, min(bits+7, 64))
		}
	}
	c.fail()
	return 0
}

// cstring reads a NUL-terminated string, which is borrowed.
func (c *cursor) cstring() string {
	length := bytes.IndexByte(c.rest, 0)
	if length < 0 {
		c.fail()
		return ""
	}
	return memory.String(c.take(uint64(length) + 1)[:length])
}
