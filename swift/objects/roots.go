package objects

import (
	"encoding/binary"
	"fmt"
	"path/filepath"

	"github.com/bonnet/bonnet/heap/graph"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Roots returns the words in globals, stacks, registers and unmanaged memory that
// could point at objects. The Slot of a stack's root is the index of its thread.
func (h *Heap) Roots() (roots []graph.Root) {
	for i := range h.process.Threads {
		h.eachInThread(&h.process.Threads[i], func(to graph.Object) {
			roots = append(roots, graph.Root{Slot: uint64(i), To: to, Place: graph.Stack, Kind: graph.Conservative})
		})
	}
	for _, a := range h.loose {
		for slot := a.start; slot+word <= a.end(); slot += word {
			w := wordAt(a.data, uint64(slot-a.start))
			if w < leastAddress {
				continue
			}
			if inside := h.objects.Around(uint64(slot)); inside != graph.None {
				if a.place == graph.Global && h.address(inside) == slot {
					roots = append(roots, graph.Root{Slot: uint64(slot), To: inside, Place: graph.Global, Kind: graph.Conservative})
				}
				slot = max(slot, (h.address(inside)+memory.Address(h.objects.Size(inside))).Align(word)-word)
			} else if to := h.around(w); to != graph.None && !h.isAllocatorsOwn(slot, memory.Address(w), to) {
				roots = append(roots, graph.Root{Slot: uint64(slot), To: to, Place: a.place, Kind: graph.Conservative})
			}
		}
	}
	return roots
}

// isAllocatorsOwn reports whether a word lies in free memory, or is glibc's pointer to
// a free chunk, whose header overlaps the last word of the object before it.
func (h *Heap) isAllocatorsOwn(slot, target memory.Address, to graph.Object) bool {
	const chunkHeader = 2 * word
	if h.allocator.IsFree(slot) {
		return true
	}
	m := h.runtime.ModuleAt(slot)
	return m != nil && !m.HasSwift && target != h.address(to) && h.allocator.Allocator == "glibc" && h.allocator.IsFree(target+chunkHeader)
}

// eachInThread visits what a thread's registers and stack could point at.
func (h *Heap) eachInThread(t *process.Thread, visit func(graph.Object)) {
	try := func(_ memory.Address, w uint64) {
		if to := h.around(w); to != graph.None {
			visit(to)
		}
	}
	for _, w := range t.Registers {
		try(0, w)
	}
	if !h.isWaiting(t) { // no call keeps an address in a vector register
		for v := t.Vectors; len(v) >= word; v = v[word:] {
			try(0, wordAt(v, 0))
		}
	}
	if _, used := h.stackOf(t); eachWord(h.process, used, try) != nil {
		h.unreadable(t.SP)
	}
}

// heldByRunningThreads returns the objects that may be in the middle of a change.
func (h *Heap) heldByRunningThreads() (held map[graph.Object]bool) {
	for i := range h.process.Threads {
		if t := &h.process.Threads[i]; !h.isWaiting(t) {
			if held == nil {
				held = map[graph.Object]bool{}
			}
			h.eachInThread(t, func(o graph.Object) { held[o] = true })
		}
	}
	return held
}

// isWaiting reports whether the stop interrupted a thread's system call.
func (h *Heap) isWaiting(t *process.Thread) bool {
	const (
		syscall, syscallLength, rax = 0x050f, 2, 10
		svc, svcLength, x0          = 0xd4000001, 4, 0
	)
	if h.process.Arch == image.AMD64 {
		before, err := memory.Uint16(h.process, t.PC-syscallLength)
		return err == nil && before == syscall && len(t.Registers) > rax && isInterrupted(t.Registers[rax])
	}
	// On arm64 the kernel has already stepped back, to make the call again.
	code, err := memory.Bytes(h.process, t.PC-svcLength, 2*svcLength)
	return err == nil && (binary.LittleEndian.Uint32(code[svcLength:]) == svc ||
		binary.LittleEndian.Uint32(code) == svc && len(t.Registers) > x0 && isInterrupted(t.Registers[x0]))
}

// isInterrupted reports whether a system call's result is EINTR, or one of the kernel's ERESTART codes.
func isInterrupted(result uint64) bool {
	const interrupted, firstRestart, lastRestart = 4, 512, 516
	return -result == interrupted || firstRestart <= -result && -result <= lastRestart
}

// RootName returns a root's thread, or its global's symbol, or else where it lies.
func (h *Heap) RootName(r graph.Root) string {
	switch r.Place {
	case graph.Stack:
		t := &h.process.Threads[r.Slot]
		if t.Name == "" {
			return fmt.Sprintf("thread %d", t.ID)
		}
		return fmt.Sprintf("thread %d (%s)", t.ID, t.Name)
	case graph.Global:
		name, offset := h.runtime.SymbolAt(memory.Address(r.Slot))
		switch {
		case name == "":
			return h.placeInModule(memory.Address(r.Slot))
		case offset != 0:
			return fmt.Sprintf("%s +%d", name, offset)
		}
		return name
	case graph.Allocation:
		return memory.Address(r.Slot).String()
	}
	return ""
}

// placeInModule spells an address as its file's name and its address in that file.
func (h *Heap) placeInModule(addr memory.Address) string {
	m := h.process.ModuleAt(addr)
	if m == nil {
		return addr.String()
	}
	return fmt.Sprintf("%s+%s", filepath.Base(m.Path), addr-m.Bias)
}
