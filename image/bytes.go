package image

import (
	"bytes"
	"encoding/binary"
	"iter"

	"github.com/bonnet/bonnet/memory"
)

var le = binary.LittleEndian

// clip returns the part of a range that lies within data.
func clip(data []byte, offset, size uint64) []byte {
	data = tail(data, offset)
	size = min(size, uint64(len(data)))
	return data[:size:size]
}

// tail returns what follows offset in data, which may be nothing.
func tail(data []byte, offset uint64) []byte { return data[min(offset, uint64(len(data))):] }

// decode reads a little-endian record, and reports whether data held all of it.
func decode[T any](data []byte) (record T, ok bool) {
	_, err := binary.Decode(data, le, &record)
	return record, err == nil
}

// records yields each whole record of a table, with its index.
func records(table []byte, size int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := range len(table) / size {
			if !yield(i, table[i*size:][:size]) {
				return
			}
		}
	}
}

// paddedString returns the text before the first NUL, or all of it.
func paddedString(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

// A nameBudget is the number of bytes that a table's names may still add up to.
// Names share bytes, so a small hostile table could otherwise spell gigabytes.
type nameBudget int

func budgetFor(table []byte) nameBudget { return nameBudget(64*len(table) + memory.MaxString) }

func (b *nameBudget) spend(n int) bool {
	*b -= nameBudget(n)
	return *b >= 0
}

// A stringTable hands out NUL-terminated names, for one pass over their users.
type stringTable struct {
	data   []byte
	budget nameBudget
}

func newStringTable(data []byte) *stringTable { return &stringTable{data, budgetFor(data)} }

// at returns the borrowed name at offset, and reports whether there is one.
func (t *stringTable) at(offset uint64) (string, bool) {
	if t.budget < 0 {
		return "", false
	}
	rest := tail(t.data, offset)
	length := bytes.IndexByte(rest, 0)
	if length < 0 {
		t.budget.spend(len(rest))
		return "", false
	}
	return memory.String(rest[:length]), t.budget.spend(length)
}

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

// bitField returns width bits of word, starting at bit low.
func bitField(word uint64, low, width uint) uint64 { return word >> low & (1<<width - 1) }

// signExtend reads the low width bits of value as a signed number.
func signExtend(value uint64, width uint) int64 { return int64(value<<(64-width)) >> (64 - width) }
