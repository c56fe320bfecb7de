package patch

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

func attachTo(t *testing.T, f testenv.Fixture, args ...string) (*testenv.Running, *Session) {
	if runtime.GOARCH != "amd64" {
		testenv.Missing(t, "programs are patched on x86-64 alone")
	}
	app := testenv.Start(t, testenv.Build(t, f), nil, args...)
	s := must(Attach(app.PID))(t)
	t.Cleanup(func() { _ = s.Close() })
	return app, s
}

// countCalls patches the fixture's functions, and returns their one counter.
func countCalls(t *testing.T, s *Session) []byte {
	counter := must(s.Share(memory.WordSize))(t)
	stub := append(le.AppendUint64([]byte{0x48, 0xb8}, uint64(counter.Address)), 0x48, 0xff, 0x00) // movabs to rax; incq (%rax)
	entries, names := entriesOf(t, s.Modules()[0], "moved_")
	for i := range entries {
		entries[i].Stub = func(memory.Address) []byte { return stub }
	}
	for i, result := range must(s.Install(entries))(t) {
		if result.Refusal != nil {
			t.Errorf("%s: %v", names[i], result.Refusal)
		}
	}
	return counter.Bytes
}

func TestPatchedFunctionsGiveTheSameResults(t *testing.T) {
	app, s := attachTo(t, entriesFixture)
	counter := countCalls(t, s)
	check := func(when string) {
		if got := app.Send(t, ""); !slices.Equal(got, app.Lines) || le.Uint64(counter) != uint64(2*len(got)) {
			t.Errorf("%s: %d calls gave %q, want %q", when, le.Uint64(counter), got, app.Lines)
		}
	}
	check("patched")
	if _, err := Attach(app.PID); err == nil || !strings.Contains(err.Error(), "another bonnet") {
		t.Errorf("a second session: %v", err)
	}
	// Another tracer has it for a moment, just as the patches are to come out.
	other := must(process.Attach(app.PID, process.Options{}))(t)
	time.AfterFunc(50*time.Millisecond, func() { _ = other.Close() })
	if err := s.Restore(); err != nil {
		t.Fatal(err)
	}
	check("restored")
}

var waitingFixture = testenv.Fixture{Sources: []string{"testdata/waiting.c"}}

// inSyscall runs do in a stop that finds the target's one thread in a system call.
func inSyscall(t *testing.T, s *Session, number uint64, do func() error) {
	for found := false; !found; {
		err := s.Change(func() error {
			if found = s.control.Process().Threads[0].Registers[origRAX] == number; found {
				return do()
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestStopsDoNotInterruptASend(t *testing.T) {
	_, s := attachTo(t, waitingFixture, "sending")
	for range 20 { // If one does, the program ends.
		inSyscall(t, s, syscall.SYS_SENDTO, func() error { _, err := s.Share(1); return err })
	}
}

func TestASignalDuringADiversionStillEndsAPause(t *testing.T) {
	app, s := attachTo(t, waitingFixture, "pausing")
	nothing := must(s.Place(s.Modules()[0], []byte{0xc3}))(t) // ret
	inSyscall(t, s, sysPause, func() error { return errors.Join(syscall.Kill(app.PID, syscall.SIGUSR1), s.Divert(nothing)) })
	if lines := app.Send(t, ""); len(lines) > 0 { // It fails unless the program wakes.
		t.Errorf("it printed %q", lines)
	}
}

func TestThreadsThatMayHoldMallocAreNotDiverted(t *testing.T) {
	ownMalloc := waitingFixture
	ownMalloc.CFlags = []string{"-DOWN_MALLOC"}
	for _, c := range []struct {
		name, state string
		fixture     testenv.Fixture
		diverted    bool
	}{
		{"in its own code", "spinning", waitingFixture, true},
		{"in a handler", "handler", waitingFixture, false},
		{"with malloc linked in", "spinning", ownMalloc, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, s := attachTo(t, c.fixture, c.state)
			program := s.Modules()[0]
			nothing := must(s.Place(program, []byte{0xc3}))(t) // ret
			var err error
			for spinning := false; !spinning && err == nil; {
				err = s.Change(func() error {
					if spinning = s.control.Process().ModuleAt(s.control.Process().Threads[0].PC) == program; spinning {
						return s.Divert(nothing)
					}
					return nil
				})
			}
			if (err == nil) != c.diverted {
				t.Errorf("Divert gave %v", err)
			}
		})
	}
}
