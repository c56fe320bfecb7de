package closure

import (
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
)

// Words of StgTSO that have never moved.
const (
	tsoGlobalLink = 2
	tsoStack      = 3
	tsoWhatNext   = 4
)

// A Thread is what a TSO says of a Haskell thread.
type Thread struct {
	ID         uint64
	Finished   bool
	Blocked    Blocked
	On         memory.Address // What it is blocked on, by Blocked: a closure, a file descriptor or a time.
	Stack      memory.Address // Its innermost STACK.
	Label      memory.Address // An ARR_WORDS of UTF-8; 0 if it has none, and before GHC 9.6.
	Capability memory.Address
	Next       memory.Address // In the list of its generation's threads.
}

// Blocked says why a thread cannot run.
type Blocked uint16

// The values of why_blocked, from rts/Constants.h.
const (
	NotBlocked           Blocked = 0
	OnMVar               Blocked = 1
	OnBlackhole          Blocked = 2
	OnRead               Blocked = 3
	OnWrite              Blocked = 4
	OnDelay              Blocked = 5
	OnSTM                Blocked = 6
	OnCCall              Blocked = 10
	OnInterruptibleCCall Blocked = 11
	OnThrowTo            Blocked = 12
	Migrating            Blocked = 13
	OnMVarRead           Blocked = 14
	OnIOCompletion       Blocked = 15
)

// The values of what_next run from ThreadRunGHC to ThreadComplete.
const (
	threadRuns     = 1
	threadKilled   = 3
	threadComplete = 4
)

// Thread reads a TSO. It fails if the fields are not what this version of GHC would have there.
func (c Closure) Thread() (Thread, error) {
	if c.Type != infotable.TSO {
		return Thread{}, fmt.Errorf("the closure at %v is a %v, not a thread", c.Address, c.Type)
	}
	layout, next := &c.runtime.release.tso, uint16(c.Word(tsoWhatNext))
	t := Thread{
		ID: c.Word(layout.blockInfo + 1), Finished: next >= threadKilled,
		Blocked: c.blocked(), On: c.Pointer(layout.blockInfo),
		Stack: c.Pointer(tsoStack), Capability: c.Pointer(layout.capability), Next: c.Pointer(tsoGlobalLink),
	}
	if layout.narrowID {
		t.ID = uint64(uint32(t.ID))
	}
	if layout.label != 0 {
		t.Label = c.Pointer(layout.label)
	}
	sound := threadRuns <= next && next <= threadComplete && t.Blocked <= OnIOCompletion
	c.eachRecordPointer(func(word uint64) {
		_, err := c.runtime.At(c.Pointer(word))
		sound = sound && err == nil
	})
	if !sound {
		return Thread{}, fmt.Errorf("the thread at %v is not laid out as in GHC %s", c.Address, c.runtime.Version)
	}
	return t, nil
}

func (c Closure) blocked() Blocked {
	offset := c.runtime.release.tso.whyBlocked
	return Blocked(c.Word(offset/wordSize) >> (offset % wordSize * 8))
}

func (c Closure) eachThreadPointer(visit func(word uint64)) {
	layout := &c.runtime.release.tso
	visit(tsoStack)
	switch c.blocked() {
	case OnMVar, OnMVarRead, OnBlackhole, OnThrowTo, OnIOCompletion:
		visit(layout.blockInfo)
	}
	c.eachRecordPointer(visit)
}

// eachRecordPointer visits a TSO's transaction record, label, and queues of exceptions and of blocked threads.
func (c Closure) eachRecordPointer(visit func(word uint64)) {
	layout := &c.runtime.release.tso
	for i := range layout.pointers {
		if word := layout.capability + 1 + i; word != layout.label || c.Word(word) != 0 {
			visit(word)
		}
	}
}
