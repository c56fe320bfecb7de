package malloc

import (
	"encoding/binary"
	"iter"
	"sync/atomic"

	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
)

// pageSize is the smallest page of either processor. Larger ones are multiples of it.
const pageSize = 4096

// A target is what the readers need of a process.
type target struct {
	reader    memory.Reader
	anonymous []span // writable memory with no file behind it
	data      []span // the modules' initialised variables
	globals   []span // those, and their variables that start as zeros
	written   []span // whatever else is writable reads as zeros

	threads     int
	threadLocal []span // around each thread pointer, where the core records them

	faulted atomic.Bool
}

// parallel calls work for each number below n.
func (t *target) parallel(n int, work func(i int, c *cursor)) {
	err := parallel.Share(n, func(mine iter.Seq[int]) error {
		c := t.newCursor()
		for i := range mine {
			work(i, &c)
		}
		return nil
	})
	if err != nil {
		t.faulted.Store(true)
	}
}

// writtenIn returns the written parts of spans.
func (t *target) writtenIn(spans []span) []span {
	var parts []span
	for _, s := range spans {
		parts = append(parts, intersect(t.written, s)...)
	}
	return parts
}

// A cursor reads words that are mostly near each other, for one goroutine.
// What cannot be read is zero, which no record's checks accept.
type cursor struct {
	source memory.Reader
	base   memory.Address
	window []byte
}

func (t *target) newCursor() cursor { return cursor{source: t.reader} }

func (c *cursor) word(addr memory.Address) uint64 {
	offset, n := uint64(addr-c.base), uint64(len(c.window))
	if offset < n && offset+memory.WordSize <= n {
		return binary.LittleEndian.Uint64(c.window[offset:])
	}
	return c.move(addr)
}

func (c *cursor) move(addr memory.Address) uint64 {
	window, err := c.source.View(addr)
	if err != nil {
		return 0
	}
	if len(window) < memory.WordSize {
		word, _ := memory.Uint64(c.source, addr)
		return word
	}
	c.base, c.window = addr, window
	return binary.LittleEndian.Uint64(window)
}

func (c *cursor) word32(addr memory.Address) uint32 { return uint32(c.word(addr)) }

// pointer reads an address, or a size that is to be added to one.
func (c *cursor) pointer(addr memory.Address) memory.Address { return memory.Address(c.word(addr)) }
