package trace

import (
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/process"
)

// heartbeat is well within the two seconds that a stub waits for one.
const heartbeat = 100 * time.Millisecond

// An answerer looks at the types and code that stubs ask about, while they wait.
type answerer struct {
	shared  *shared
	address memory.Address // Of shared, in the target.
	files   *files
	stop    func()

	pid, ownPID int  // The target's id, and what it takes that to be.
	nested      bool // It is in another namespace, where the ids of its forks mean nothing to us.

	view    *view // Of the process that asked last.
	runtime *live.Runtime
	names   map[uint32]string // By question.
}

func startAnswering(s *shared, address memory.Address, f *files, first *view) *answerer {
	a := &answerer{shared: s, address: address, files: f, pid: first.control.Process().PID, runtime: new(live.Runtime), names: map[uint32]string{}}
	status, _ := os.ReadFile(first.control.Path("status")) // Without it, there is taken to be one namespace.
	_, ids, _ := strings.Cut(string(status), "\nNSpid:")
	ids, _, _ = strings.Cut(ids, "\n")
	a.ownPID = a.pid
	if each := strings.Fields(ids); len(each) > 1 {
		a.ownPID, _ = strconv.Atoi(each[len(each)-1])
		a.nested = true
	}
	a.use(first)
	for i, m := range a.runtime.Modules {
		if isSystemFile(first.modules[i].Path) {
			first.modules[i].program = m.Program // So that its metadata is read once, for both types and sites.
		}
	}

	var running sync.WaitGroup
	done := make(chan struct{})
	running.Go(func() { a.serve(done) })
	running.Go(func() {
		for tick := time.Tick(heartbeat); ; s.heartbeat.Add(1) {
			select {
			case <-tick:
				s.deaf.Store(0)
			case <-done:
				s.deaf.Store(1)
				s.doorbell.Add(1)
				patch.Wake(&s.doorbell)
				return
			}
		}
	})
	a.stop = sync.OnceFunc(func() { close(done); running.Wait(); a.view.release() })
	return a
}

func (a *answerer) serve(done <-chan struct{}) {
	s := a.shared
	a.prepare()
	for first, last := uint64(0), false; !last; {
		rung := s.doorbell.Load()
		select {
		case <-done:
			last = true
		default:
		}
		for i := first; i < min(s.questions.Load(), maxQuestions); i++ {
			q := &s.question[i]
			if q.state.Load() == open {
				if err := memory.Guard(func() error { return a.answer(uint32(i+1), q) }); err != nil {
					a.files.problemf("some types or sites have no name: %v", err)
				}
				q.state.Store(answered)
				patch.Wake(&q.state)
			}
			if i == first && q.state.Load() == answered {
				first++
			}
		}
		if !last {
			patch.SleepWhile(&s.doorbell, rung)
		}
	}
}

// prepare reads the runtime's frames while it is being patched, as the first stack will need them.
func (a *answerer) prepare() {
	for _, m := range a.view.modules {
		if path.Base(m.Path) == "libswiftCore.so" {
			// Patching reads the same file, and reports a fault.
			_ = memory.Guard(func() error { a.files.walkThrough(m, 0); return nil })
		}
	}
}

func (a *answerer) answer(number uint32, q *question) error {
	if q.about != aboutCode && q.address <= emptyBox {
		return nil
	}
	pid := int(q.process)
	if pid == a.ownPID {
		pid = a.pid
	} else if a.nested {
		return fmt.Errorf("its fork %d is in another PID namespace; run bonnet inside the container", pid)
	}
	if pid == a.view.control.Process().PID && a.try(number, q) {
		return nil
	}
	// It is another process, or has loaded a library since the last look.
	v, err := a.files.look(pid)
	if err != nil {
		return err
	}
	if cookie, _ := memory.Uint64(v, a.address+memory.Address(unsafe.Offsetof(a.shared.cookie))); cookie != a.shared.cookie {
		v.release()
		return fmt.Errorf("process %d has become another program", pid)
	}
	a.view.release()
	a.use(v)
	a.try(number, q)
	return nil
}

func (a *answerer) use(v *view) {
	loaded := make([]*process.Module, len(v.modules))
	for i, m := range v.modules {
		loaded[i] = m.Module
	}
	a.view = v
	// Until it has loaded any Swift, it has no type to ask about.
	if rt, err := a.runtime.With(v, loaded); err == nil {
		a.runtime = rt
	}
}

// try answers from the current view, if it can.
func (a *answerer) try(number uint32, q *question) bool {
	if q.about == aboutCode {
		m := a.view.moduleAt(q.address)
		if m != nil {
			a.files.walkThrough(m, a.shared.entries.Load())
		}
		return m != nil
	}
	if a.runtime.Engine == nil {
		return false
	}
	t := a.runtime.TypeAt(q.address &^ boxed)
	switch {
	case t == nil:
		return false
	case q.address&boxed != 0:
		a.names[number] = "(box of " + t.Name() + ")"
	default:
		a.names[number] = strings.Clone(t.Name())
	}
	return true
}

// typeName returns the name of an entry's type, once the answerer has stopped.
func (a *answerer) typeName(e *entry) string {
	switch name := a.names[e.question]; {
	case e.metadata == noObject:
		return "(no object)"
	case e.metadata == emptyBox:
		return "(empty box)"
	case name != "":
		return name
	}
	return fmt.Sprintf("(unknown type at %s)", e.metadata)
}
