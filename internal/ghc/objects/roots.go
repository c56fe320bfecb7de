package objects

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

type rootKind uint8

const (
	cafRoot    rootKind = iota // where is its address
	threadRoot                 // where is its id
	stableRoot                 // where is its index
	weakRoot
)

type root struct {
	kind    rootKind
	guessed bool
	where   uint64
	to      memory.Address
}

// markAll marks from every root: first from the certain ones, so that damage is told from a bad guess.
func (m *marker) markAll() error {
	s := m.scheduler
	globals := s.globals()
	weaks, err := m.readLists(globals)
	if err != nil {
		return err
	}
	for _, capability := range s.capabilities {
		if tso := s.running(capability); tso != 0 {
			if err := m.noteRunning(capability, tso); err != nil {
				return err
			}
		}
	}
	for _, t := range s.threads {
		if !t.Finished {
			m.addRoot(root{kind: threadRoot, where: t.ID, to: t.address})
		}
	}
	table, size := s.stableTable(globals)
	if size == 0 {
		return errors.New("its table of stable pointers was not found")
	}
	for i := range size {
		entry := s.word(table + memory.Address(i*wordSize))
		if m.megablockAt(entry) != nil || m.rt.Process.ModuleAt(entry) != nil {
			m.addRoot(root{kind: stableRoot, where: uint64(i), to: entry})
		}
	}
	m.drain()
	m.guessing = true
	for _, addr := range slices.Sorted(maps.Keys(m.running)) {
		m.guessRoots(addr, m.running[addr])
	}
	m.drain()
	m.guessing = false
	m.markWeaks(weaks)
	return nil
}

// readLists lists the threads, and returns the weak pointers that have not been finalized.
func (m *marker) readLists(globals []memory.Address) (weaks []closure.Closure, err error) {
	s := m.scheduler
	if err := s.listGenerations(math.MaxInt32); err != nil {
		return nil, err
	}
	var heads []memory.Address
	if m.hasNonMoving {
		heads = s.listNonMoving(globals, math.MaxInt32)
	}
	if len(s.threads) == 0 {
		return nil, errNoThreads
	}
	for _, g := range s.generations {
		heads = append(heads, s.word(g+generationWeaks))
	}
	for _, capability := range s.capabilities {
		heads = append(heads, s.newWeaks(capability))
	}
	seen := map[memory.Address]bool{}
	for _, head := range heads {
		for c, ok := s.weakAt(head); ok && !seen[c.Address]; c, ok = s.weakAt(c.Pointer(closure.WeakLink)) {
			if seen[c.Address] = true; c.Type == infotable.Weak {
				weaks = append(weaks, c)
			}
		}
	}
	return weaks, nil
}

func (m *marker) noteRunning(capability, tso memory.Address) error {
	stack, err := m.scheduler.stackOf(tso)
	if err != nil {
		return err
	}
	r := m.scheduler.readRunning(capability, stack)
	for _, t := range m.scheduler.threads {
		if t.address == tso {
			r.id = t.ID
		}
	}
	m.running[stack.Address] = r
	return nil
}

// guessRoots takes what looks like a pointer in a running thread's registers, and in the top of its stack.
func (m *marker) guessRoots(addr memory.Address, r runningStack) {
	stack, err := m.rt.At(addr)
	if err != nil {
		return
	}
	guess := func(word memory.Address) {
		if m.megablockAt(word) != nil && !within(stack, word) || m.rt.Process.ModuleAt(word) != nil {
			m.addRoot(root{kind: threadRoot, where: r.id, to: word})
		}
	}
	for i := r.top; i < r.sound; i++ {
		guess(stack.Pointer(i))
		if f, err := stack.FrameAt(i); err == nil {
			m.keepCode(f.Info)
		}
	}
	if r.thread == nil {
		return
	}
	for i, word := range generalRegisters(r.thread) {
		if i != heapRegister {
			guess(memory.Address(word))
		}
	}
	for _, srt := range m.scheduler.codeSRTs(r.thread.PC) {
		guess(srt)
	}
}

// Roots implements [graph.Language].
func (h *Heap) Roots() []graph.Root {
	places := [...]graph.RootKind{cafRoot: graph.Global, threadRoot: graph.Stack, stableRoot: graph.Runtime, weakRoot: graph.Runtime}
	roots := make([]graph.Root, len(h.roots))
	for i, r := range h.roots {
		roots[i] = graph.Root{Slot: uint64(i), To: h.objectAt(r.to), Place: places[r.kind]}
		if r.guessed {
			roots[i].Kind = graph.Conservative
		}
	}
	return roots
}

// RootName implements [graph.Language].
func (h *Heap) RootName(of graph.Root) string {
	if of.Place == graph.Unseen || of.Slot >= uint64(len(h.roots)) {
		return ""
	}
	switch r := h.roots[of.Slot]; r.kind {
	case cafRoot:
		return h.names.caf(memory.Address(r.where))
	case threadRoot:
		return fmt.Sprintf("thread %d", r.where)
	case stableRoot:
		return "stable pointer"
	}
	return "weak pointer with a static key"
}
