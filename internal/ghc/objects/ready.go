package objects

import (
	"errors"
	"slices"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// How many stops that show no collection, and yet are not plainly safe, are passed over. A program may stay in such a
// state, as it does during a long unsafe foreign call.
const patience = 100

// sampledThreads is how many threads of each generation are read to find the capabilities.
const sampledThreads = 64

var errUnsettled = errors.New("its runtime was between two states")

// Ready returns a [process.Options.Ready] that refuses a GHC program while it collects garbage, and accepts any other.
func Ready() func(*process.Process) error {
	var rt *closure.Runtime
	doubts := 0
	return func(p *process.Process) error {
		if rt == nil {
			if rt, _ = closure.New(p); rt == nil {
				return nil // Whoever reads the heap says why it cannot.
			}
		}
		s, err := findGenerations(rt)
		if err == nil {
			err = s.listGenerations(sampledThreads)
		}
		if err == nil && len(s.threads) == 0 {
			s.listNonMoving(s.globals(), sampledThreads)
		}
		if errors.Is(err, closure.ErrCollecting) {
			return err
		}
		if doubts++; doubts > patience || err == nil && s.settled() {
			return nil
		}
		return errUnsettled
	}
}

// settled reports whether no collection can be under way, and each running thread is in code whose stack is known.
// A collection that is starting or ending leaves no sign in the generations, but it holds every capability.
func (s *scheduler) settled() bool {
	if len(s.capabilities) == 0 {
		return false
	}
	for _, capability := range s.capabilities {
		if tso := s.running(capability); tso != 0 {
			if !s.inHaskellCode(capability, tso) {
				return false
			}
		} else if s.Threaded && s.word(capability+capabilityRunningTask) != 0 || !s.Threaded && !s.waiting() {
			return false
		}
	}
	return true
}

func (s *scheduler) inHaskellCode(capability, tso memory.Address) bool {
	stack, err := s.stackOf(tso)
	if err != nil {
		return false
	}
	t := s.threadOn(capability, stack)
	return t != nil && !slices.ContainsFunc(generalRegisters(t), func(word uint64) bool {
		if _, inHeap := s.Block(memory.Address(word)); !inHeap {
			return false
		}
		c, err := s.At(memory.Address(word))
		return err == nil && c.Type == infotable.Whitehole // It is locked, and its type is hidden.
	})
}

// waiting reports whether the runtime without threads is idle, or in a foreign call.
func (s *scheduler) waiting() bool {
	isIdle := func(t process.Thread) bool {
		return t.ID == s.Process.PID && len(t.Registers) > systemCallRegister && isWait(t.Registers[systemCallRegister])
	}
	inCall := func(t thread) bool { return t.Blocked == closure.OnCCall || t.Blocked == closure.OnInterruptibleCCall }
	return slices.ContainsFunc(s.Process.Threads, isIdle) || slices.ContainsFunc(s.threads, inCall)
}

// isWait reports whether a system call of x86-64 is one that an idle runtime waits in.
func isWait(number uint64) bool {
	const (
		poll, selectCall, pause, nanosleep              = 7, 23, 34, 35
		restartSyscall, clockNanosleep, pselect6, ppoll = 219, 230, 270, 271
	)
	return slices.Contains([]uint64{poll, selectCall, pause, nanosleep, restartSyscall, clockNanosleep, pselect6, ppoll}, number)
}
