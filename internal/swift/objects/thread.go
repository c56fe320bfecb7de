package objects

import (
	"encoding/binary"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// stackOf returns a thread's stack, and the part that is in use. Above its frames
// lie its thread-local variables, unless it is the first thread.
func (h *Heap) stackOf(t *process.Thread) (whole, used span) {
	const redZone = 128 // that a leaf function may use below the stack pointer
	m := h.process.MappingAt(t.SP)
	if _, allocated := h.allocator.RegionAt(t.SP); m == nil || allocated || h.process.ModuleAt(t.SP) != nil {
		return span{}, span{} // it is searched as what it lies in
	}
	whole = span{m.Start, m.End}
	// The kernel joins a stack to any like mapping above it.
	if t.SP < t.ThreadPointer && t.ThreadPointer < m.End {
		whole.end = t.ThreadPointer.Align(word)
	}
	return whole, span{max(m.Start+redZone, t.SP&^(word-1)) - redZone, whole.end}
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
