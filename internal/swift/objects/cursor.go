package objects

import (
	"encoding/binary"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
)

// A cursor reads memory that is mostly near the last read, for one goroutine.
type cursor struct {
	source memory.Reader
	base   memory.Address
	window []byte
}

// bytes returns the n bytes at addr, or nil.
func (c *cursor) bytes(addr memory.Address, n uint64) []byte {
	if offset, length := uint64(addr-c.base), uint64(len(c.window)); offset < length && n <= length-offset {
		return c.window[offset : offset+n]
	}
	return c.move(addr, n)
}

func (c *cursor) move(addr memory.Address, n uint64) []byte {
	window, err := c.source.View(addr)
	if err != nil {
		return nil
	}
	if c.base, c.window = addr, window; n <= uint64(len(window)) {
		return window[:n]
	}
	joined, _ := memory.Bytes(c.source, addr, n) // nil says enough
	return joined
}

// word returns the word at addr, or 0.
func (c *cursor) word(addr memory.Address) uint64 {
	if b := c.bytes(addr, word); b != nil {
		return wordAt(b, 0)
	}
	return 0
}

func wordAt(b []byte, offset uint64) uint64 { return binary.LittleEndian.Uint64(b[offset:]) }

// A typeCache remembers which words point at metadata and which do not, for one goroutine.
type typeCache struct {
	heap    *Heap
	entries [1 << typeCacheBits]typeEntry
}

const typeCacheBits = 12

type typeEntry struct {
	metadata uint64
	typ      *live.Type
	class    *class
}

func (c *typeCache) at(metadata uint64) *typeEntry {
	const goldenRatio = 0x9e3779b97f4a7c15
	e := &c.entries[metadata*goldenRatio>>(64-typeCacheBits)]
	if e.metadata != metadata {
		*e = typeEntry{metadata: metadata, typ: c.heap.runtime.TypeAt(memory.Address(metadata))}
	}
	return e
}

// class returns that of the objects which start with the given word, or nil.
func (c *typeCache) class(metadata uint64) *class {
	if !isAddress(metadata) {
		return nil
	}
	e := c.at(metadata)
	if e.class == nil && e.typ != nil {
		e.class = c.heap.classes.of(e.typ)
	}
	return e.class
}

const (
	leastAddress = 1 << 12
	addressMask  = 1<<56 - 1 // enums and bridge objects keep tags above it
)

// isAddress reports whether w could be the plain address of something aligned.
func isAddress(w uint64) bool { return w&^(addressMask&^(word-1)) == 0 && w >= leastAddress }
