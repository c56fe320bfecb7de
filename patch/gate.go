package patch

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// A gate is our side of stubs/gate.S, which does a breakpoint's job without one.
type gate struct {
	*gateState
	address  memory.Address
	arrived  chan struct{}
	held     bool // A launched program is waiting to start.
	atLoader bool
	abandon  func() // Lets every thread through from now on.
}

// gateState is shared with the target.
type gateState struct {
	owner            atomic.Uint32 // A robust futex: the kernel clears its thread id if we die.
	arrivals, opened atomic.Uint32
	pid              uint32 // The target's, as it sees it.
	outerPID         uint32 // As we see it.
}

const (
	gateName     = "bonnet-gate"
	futexTIDMask = 0x3fffffff
)

func (s *Session) refuseSecondSession() error {
	for _, m := range s.control.Process().Mappings {
		var state gateState
		if m.Path != memfdPrefix+gateName || s.Read(m.Start, unsafe.Slice((*byte)(unsafe.Pointer(&state)), unsafe.Sizeof(state))) != nil {
			continue
		}
		if state.owner.Load()&futexTIDMask != 0 && int(state.outerPID) == s.PID {
			return errors.New("another bonnet is patching it; end that one first")
		}
	}
	return nil
}

func (s *Session) openGate() error {
	shared, err := s.share(gateName, pageSize)
	if err != nil {
		return err
	}
	pid, err := s.syscall(sysGetpid, "")
	if err != nil {
		return err
	}
	g := &gate{gateState: (*gateState)(unsafe.Pointer(&shared.Bytes[0])), address: shared.Address, arrived: make(chan struct{})}
	g.pid, g.outerPID = uint32(pid), uint32(s.PID)
	owned, quit, done := make(chan error), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		disown, err := own(&g.owner)
		if owned <- err; err == nil {
			defer disown()
			g.watch(quit)
		}
	}()
	if err := <-owned; err != nil {
		return fmt.Errorf("set_robust_list: %w", err)
	}
	g.abandon = sync.OnceFunc(func() {
		close(quit)
		g.arrivals.Add(1) // So that watch cannot miss the wake.
		futexWake(&g.arrivals)
		<-done
		g.open()
	})
	s.gate = g
	return nil
}

func (g *gate) watch(quit <-chan struct{}) {
	for seen := uint32(0); ; {
		now := g.arrivals.Load()
		select {
		case <-quit:
			return
		default:
		}
		if now == seen {
			futexWait(&g.arrivals, seen)
			continue
		}
		select {
		case g.arrived <- struct{}{}:
			seen = now
		case <-quit:
			return
		}
	}
}

func (g *gate) open() {
	g.held = false
	g.opened.Store(g.arrivals.Load())
	futexWake(&g.opened)
}

// installGate puts the gate at an entry. If loaderState is not 0, a thread waits
// only when the word there is 0.
func (s *Session) installGate(m *process.Module, entry, loaderState memory.Address) error {
	stub := []byte(gateCode)
	le.PutUint64(stub[gateStatePointer:], uint64(s.gate.address))
	le.PutUint64(stub[gateLoaderState:], uint64(loaderState))
	results, err := s.Install([]Entry{{Module: m, Address: entry, Stub: func(memory.Address) []byte { return stub }}})
	if err != nil {
		return err
	}
	return results[0].Refusal
}

// watchLoader puts the gate at the function that the loader calls for debuggers.
// See <link.h>.
func (s *Session) watchLoader() error {
	const stateOffset = 24 // Of r_state in r_debug.
	if s.gate.atLoader || s.Modules()[0].Image.Interpreter == "" {
		return nil
	}
	reason := errors.New("its loader has no _dl_debug_state")
	for _, m := range s.Modules()[1:] {
		if len(m.Image.Dependencies) > 0 {
			continue // A loader depends on nothing.
		}
		if notify, debug := addressOf(m, "_dl_debug_state"), addressOf(m, "_r_debug"); notify != 0 && debug != 0 {
			if reason = s.installGate(m, notify, debug+stateOffset); reason == nil {
				s.gate.atLoader = true
				return nil
			}
		}
	}
	s.problems = append(s.problems, fmt.Errorf("libraries that it loads later will not be patched: %w", reason))
	return nil
}

func addressOf(m *process.Module, name string) memory.Address {
	symbols, _ := m.Image.Symbols() // Without them, the name is not found.
	for _, symbol := range symbols {
		if symbol.Name == name {
			return m.Bias + symbol.Address
		}
	}
	return 0
}

func (s *Session) runToLibraries() error {
	if err := s.watchLoader(); err != nil {
		return err
	}
	if !s.gate.atLoader {
		return s.RunToEntry()
	}
	return s.runToGate()
}

// RunToEntry lets a program that [Launch] holds run its libraries' initialisers,
// and holds it again at the executable's entry point, where dlopen can be called.
func (s *Session) RunToEntry() error {
	program := s.Modules()[0]
	entry := program.Bias + program.Image.Entry
	if s.patched[entry] != nil || !s.stopped && !s.gate.held {
		return nil
	}
	if err := s.installGate(program, entry, 0); err != nil {
		return fmt.Errorf("it cannot be held at its entry point: %w", err)
	}
	for {
		if err := s.runToGate(); err != nil || s.heldAt(entry) {
			return err
		}
		if err := s.announceLoads(); err != nil { // An initialiser called dlopen.
			return err
		}
	}
}

// heldAt reports whether a thread was last stopped in the gate at an entry.
func (s *Session) heldAt(entry memory.Address) bool {
	jump := make([]byte, jumpLength)
	if s.Read(entry, jump) != nil {
		return false
	}
	stub := entry.Add(jumpLength + int64(int32(le.Uint32(jump[1:]))))
	return s.threadFor(func(t *process.Thread) bool { return t.PC-stub < memory.Address(len(gateCode)) }) != nil
}

func (s *Session) runToGate() error {
	s.gate.open()
	s.release()
	select {
	case <-s.gate.arrived:
		s.gate.held = true
		return s.Change(func() error { return nil }) // To list the modules.
	case <-s.exit.done:
		return errors.New("it ended before its own code began")
	}
}
