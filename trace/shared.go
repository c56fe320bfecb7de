package trace

import (
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
)

// The structures of stubs/count.c, which says what each field is for. The target
// can write them, so no number in them is trusted.

const (
	maxEntries   = 1 << 20
	maxQuestions = 1 << 18
	maxFrames    = 1 << 24
	maxDepth     = 1024

	indexSize = 4 << 21
	askedSize = 4 << 16
)

// In place of an entry's metadata.
const noObject, boxed, emptyBox = 0, 1, 2

type entry struct {
	_        uint64 // The key.
	metadata memory.Address
	_        uint64 // The thread.
	counts   Counts
	question uint32
	stack    atomic.Uint32
}

// The states of a question, after it has been written.
const open, answered = 1, 2

const aboutCode = 1

type question struct {
	state   atomic.Uint32
	about   uint32
	address memory.Address
	process uint64
}

type shared struct {
	lost                              entry
	entries, _, questions             atomic.Uint64
	undecided                         atomic.Uint64
	doorbell, heartbeat, deaf, gaveUp atomic.Uint32
	cookie, _                         uint64
	entry                             [maxEntries]entry
	question                          [maxQuestions]question
	frame                             [maxFrames]memory.Address
}

// stack returns the return addresses of an entry: none if it is still being written.
func (s *shared) stack(e *entry) []memory.Address {
	start := e.stack.Load()
	if start == 0 || start >= maxFrames {
		return nil
	}
	rest := s.frame[start+1:]
	return rest[:min(uint64(s.frame[start]), maxDepth, uint64(len(rest)))]
}

type settings struct {
	Shared, Index, Asked, Table, Owner memory.Address
	Capacity, Stacks, Only             uint64
	UniqueStart                        memory.Address
	UniqueSize                         uint64
}
