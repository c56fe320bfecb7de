package objects

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// A marker finds the live closures as a major collection would, with a list of work in place of recursion.
type marker struct {
	*Heap
	work    []memory.Address
	statics map[memory.Address]bool
	shapes  shapes
	types   typeTable
	srtSeen []bool // By the index of an info table.

	// guessing is set while what is followed may not be pointers, so that a failure is no damage.
	guessing   bool
	damaged    int
	firstError error
}

func (m *marker) push(pointer memory.Address) { m.work = append(m.work, pointer) }

func (m *marker) fail(err error) {
	if m.guessing {
		return
	}
	if m.damaged++; m.firstError == nil || errors.Is(err, closure.ErrCollecting) {
		m.firstError = err
	}
}

func (m *marker) drain() {
	for len(m.work) > 0 {
		last := len(m.work) - 1
		addr := closure.Untag(m.work[last])
		m.work = m.work[:last]
		block := m.megablockAt(addr)
		if block == nil {
			m.markStatic(addr)
			continue
		}
		word, mask := block.bit(addr)
		if *word&mask != 0 {
			continue
		}
		if shape, data := m.shapes.at(block, addr); shape != nil && block.holds(addr) && !m.hasCompact {
			*word |= mask
			for at := shape.end; at > shape.first; at -= wordSize {
				m.push(memory.Address(le.Uint64(data[at-wordSize:])))
			}
			continue
		}
		c, err := block.closureAt(m.rt, addr)
		if err == nil && !block.holds(addr) {
			err = fmt.Errorf("the closure at %v lies in a free block", addr)
		}
		if err != nil {
			m.fail(err)
			continue
		}
		if m.standsIn(c) {
			if target := m.resolve(addr); target != addr {
				m.push(target)
				continue
			}
		}
		*word |= mask
		if id := m.types.of(c.Info); !m.standsIn(c) {
			m.shapes.learn(c, id)
		}
		m.scan(c)
	}
}

func (m *marker) scan(c closure.Closure) {
	m.keepCode(c.Info)
	if !isPlain(c.Info) {
		m.scanOther(c)
		return
	}
	// The first field is taken first. It is often the element of a list, which keeps the work short.
	first, count := c.Fields()
	for i := first + count; i > first; i-- {
		m.push(c.Pointer(i - 1))
	}
}

func (m *marker) scanOther(c closure.Closure) {
	if c.Type == infotable.Whitehole && !m.guessing {
		m.problemf("the closure at %v was locked, so what it alone holds is missing", c.Address)
	}
	if err := m.eachHeld(c, func(word uint64) { m.push(c.Pointer(word)) }, m.keepCode); err != nil {
		m.fail(err)
	}
}

// keepCode marks the static closures that some code uses, and so its CAFs.
func (m *marker) keepCode(info *closure.Info) {
	if info.Index >= len(m.srtSeen) || !m.srtSeen[info.Index] {
		m.keepNewCode(info)
	}
}

func (m *marker) keepNewCode(info *closure.Info) {
	m.srtSeen = append(m.srtSeen, make([]bool, max(0, info.Index+1-len(m.srtSeen)))...)
	m.srtSeen[info.Index] = true
	if srt := info.SRT(); srt != 0 {
		m.push(srt)
	}
}

// markStatic follows a closure of the program's own data. Those are no objects: one that points into the heap is a root.
func (m *marker) markStatic(addr memory.Address) {
	if m.statics[addr] {
		return
	}
	c, err := m.rt.At(addr)
	if err != nil {
		m.fail(err)
		return
	}
	m.statics[addr] = true
	if c.Type == infotable.ConstrNoCAF {
		return
	}
	m.keepCode(c.Info)
	first, count := c.Fields()
	for i := range count {
		pointer := c.Pointer(first + i)
		if m.megablockAt(pointer) != nil {
			m.addRoot(root{kind: cafRoot, where: uint64(addr), to: pointer})
		} else {
			m.push(pointer)
		}
	}
}

func (m *marker) addRoot(r root) {
	r.guessed = m.guessing
	m.roots = append(m.roots, r)
	m.push(r.to)
}

// markWeaks keeps each weak pointer whose key is alive, with its value and finalizer, which may revive more keys.
func (m *marker) markWeaks(pending []closure.Closure) {
	const maxRounds = 1000
	for range maxRounds {
		waiting := pending[:0]
		for _, weak := range pending {
			key := m.resolve(weak.Pointer(closure.WeakKey))
			block := m.megablockAt(key)
			if block != nil && !block.marked(key) {
				waiting = append(waiting, weak)
				continue
			}
			for _, held := range heldByKey(weak) {
				if block == nil {
					m.addRoot(root{kind: weakRoot, to: held})
				} else {
					m.push(held)
				}
			}
			m.weaks[key] = append(m.weaks[key], weak)
			m.drain()
		}
		if len(waiting) == len(pending) {
			return
		}
		pending = waiting
	}
	m.problemf("weak pointers keep one another alive more than %d deep, and the rest are left out", maxRounds)
}

func heldByKey(weak closure.Closure) [3]memory.Address {
	return [...]memory.Address{weak.Address, weak.Pointer(closure.WeakValue), weak.Pointer(closure.WeakFinalizer)}
}

// collect lists the marked closures by address.
func (m *marker) collect() (*graph.Objects, error) {
	var batch graph.Batch
	for _, block := range m.megablocks {
		if block == nil {
			continue
		}
		for addr := range block.eachMarked {
			if shape, _ := m.shapes.at(block, addr); shape != nil {
				m.live += uint64(shape.size)
				batch.Add(uint64(addr), uint64(shape.size), shape.id)
				continue
			}
			c, err := block.closureAt(m.rt, addr)
			if err != nil {
				return nil, err
			}
			id := m.types.of(c.Info)
			m.shapes.learn(c, id)
			m.live += c.Size()
			batch.Add(uint64(addr), c.Size(), id)
		}
	}
	return graph.NewObjects(m.describe(m.types.infos), &batch)
}
