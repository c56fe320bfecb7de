// Package patch changes the code of a running program on Linux x86-64. It knows no
// programming language.
//
// A [Session] puts stubs at the entries of functions, and the program then runs
// untraced. Nothing in the target ever depends on the session: every step leaves a
// program that runs on if the caller is killed there. Each change is first noted in
// a journal inside the target, from which [Session.Restore], or the next session,
// undoes it. Memory that was added stays mapped, since a thread may still be in it.
package patch

//go:generate go run github.com/bonnet/bonnet/internal/stubgen

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

var le = binary.LittleEndian

// A Session is one caller's hold on a process. It is not safe for concurrent use.
// Each method that changes the target stops its threads meanwhile; to make several
// changes in one stop, see [Session.Change].
type Session struct {
	PID int
	// Leftovers is the number of patches of a killed session that Attach removed.
	Leftovers int

	control  process.Control
	launched bool
	stopped  bool
	exit     *exitWatch
	gate     *gate
	journal  journal
	arenas   []*arena
	shared   []*Shared
	patched  map[memory.Address]*process.Module // By each byte of a jump.
	foothold memory.Address                     // Where borrowed threads make system calls.
	diverted map[int]bool                       // The threads that Divert took during this stop.
	onLoad   []func([]*process.Module) error
	seen     []*process.Module // Those that onLoad need not hear of.
	problems []error
}

func supported() error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return fmt.Errorf("a running program can be patched only on Linux x86-64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	return nil
}

// Launch starts cmd, and holds it once its libraries are loaded and before their
// initialisers run, until [Session.Wait]. The caller waits for
// cmd, but only after [Session.Restore] or Close.
func Launch(cmd *exec.Cmd) (*Session, error) {
	if err := supported(); err != nil {
		return nil, err
	}
	control, err := process.StartStopped(cmd)
	if err != nil {
		return nil, err
	}
	s := &Session{PID: cmd.Process.Pid, control: control, launched: true, stopped: true}
	if err = s.prepare(); err == nil {
		err = s.runToLibraries()
	}
	if err != nil {
		_ = cmd.Process.Kill() // None of its own code has run.
		_ = s.Close()
		_ = cmd.Wait()
		return nil, fmt.Errorf("%s: %w", cmd.Path, err)
	}
	return s, nil
}

// Attach begins a session on a running process, which runs on. It removes whatever
// patches a killed session left there.
func Attach(pid int) (*Session, error) {
	if err := supported(); err != nil {
		return nil, err
	}
	control, err := process.TakeControl(pid)
	if err != nil {
		return nil, fmt.Errorf("process %d: %w", pid, err)
	}
	s := &Session{PID: pid, control: control}
	if err := s.Change(s.prepare); err != nil {
		return nil, errors.Join(fmt.Errorf("process %d: %w", pid, err), s.Close())
	}
	return s, nil
}

func (s *Session) prepare() (err error) {
	const strictSeccomp = "1"
	switch arch := s.control.Process().Arch; {
	case arch != image.AMD64:
		return fmt.Errorf("it is a program for %s, and only x86-64 can be patched", arch)
	case s.control.Status("x86_Thread_features") == "shstk":
		return errors.New("it runs with a shadow stack, which forbids moving a call; start it without glibc.cpu.hwcaps=SHSTK")
	case s.control.Status("Seccomp") == strictSeccomp:
		return errors.New("it runs under strict seccomp, which would kill it for mapping memory")
	case s.hasOwnFilter():
		return errors.New("it runs under a seccomp filter of its own, which may kill it for mapping memory; " +
			"if that is its container's, run bonnet in the same container")
	}
	s.patched, s.diverted = map[memory.Address]*process.Module{}, map[int]bool{}
	if s.exit, err = watchExit(s.PID); err != nil {
		return err
	}
	if err := s.refuseSecondSession(); err != nil {
		return err
	}
	if err := s.openJournal(); err != nil {
		return err
	}
	return s.openGate()
}

// hasOwnFilter reports whether the target has more seccomp filters than we do.
// Filters cannot be read without privileges, so only those that we share are trusted.
func (s *Session) hasOwnFilter() bool {
	const field = "Seccomp_filters"
	theirs, _ := strconv.Atoi(s.control.Status(field)) // Before Linux 5.9 there is no count.
	ours := 0
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		_, rest, _ := strings.Cut(string(status), field+":")
		_, _ = fmt.Sscan(rest, &ours)
	}
	return theirs > ours
}

// Launched reports whether the session started the program.
func (s *Session) Launched() bool { return s.launched }

// Modules returns the executable and then the libraries, as of the last stop. Each
// stays open until Close, even if the target unloads it or ends.
func (s *Session) Modules() []*process.Module { return s.control.Process().Modules }

// Mappings returns the target's, as of the last stop.
func (s *Session) Mappings() []process.Mapping { return s.control.Process().Mappings }

// Problems returns what the session could not do, such as to open a library.
func (s *Session) Problems() []error {
	return append(s.control.Process().Problems(), s.problems...)
}

// Read copies from the target's memory, as it is now.
func (s *Session) Read(addr memory.Address, into []byte) error {
	if _, err := s.control.ReadAt(into, int64(addr)); err != nil {
		return fmt.Errorf("reading %d bytes at %v: %w", len(into), addr, err)
	}
	return nil
}

// Write fills memory that [Session.Place] gave. It is not undone.
func (s *Session) Write(addr memory.Address, data []byte) error {
	if _, err := s.control.WriteAt(data, int64(addr)); err != nil {
		return fmt.Errorf("writing %d bytes at %v: %w", len(data), addr, err)
	}
	return nil
}

// Change runs change while every thread is stopped. Calls may nest.
func (s *Session) Change(change func() error) error {
	if s.stopped {
		return change()
	}
	if err := s.stop(); err != nil {
		return err
	}
	s.stopped = true
	defer s.release()
	return change()
}

// stop waits out another tracer that comes and goes, such as bonnet's own heap or print,
// since failing would leave the patches in. A debugger that was there first is not waited for.
func (s *Session) stop() error {
	const patience = 3 * time.Second
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		err := s.control.Stop()
		if err == nil || s.gate == nil || s.gone() || errors.Is(err, process.ErrEnded) || time.Now().After(deadline) {
			return err
		}
	}
}

func (s *Session) release() {
	s.control.Resume()
	s.stopped = false
	clear(s.diverted)
}

// OnLoad has [Session.Wait] call patch with the libraries that dlopen loads from
// now on, before their initialisers run. Those that a fork loads are not seen.
func (s *Session) OnLoad(patch func(loaded []*process.Module) error) error {
	if len(s.onLoad) == 0 {
		s.seen = s.Modules()
	}
	s.onLoad = append(s.onLoad, patch)
	return s.watchLoader()
}

// Wait lets the target run until it ends or ctx is done, neither of which is an error.
func (s *Session) Wait(ctx context.Context) error {
	if s.gate.held {
		s.gate.open()
	}
	check := time.NewTicker(20 * time.Millisecond)
	defer check.Stop()
	for {
		select {
		case <-check.C:
			if !s.gone() {
				continue
			}
			// Its memory is gone. If it were ending, its executable would be too.
			if other, err := os.Readlink(s.control.Path("exe")); err == nil {
				s.problems = append(s.problems, fmt.Errorf("the process went on to run %s, which has no patches; give that program itself", other))
				check.Stop()
			}
		case <-ctx.Done():
			return nil
		case <-s.exit.done:
			return nil
		case <-s.gate.arrived:
			err := s.announceLoads()
			s.gate.open()
			if err != nil && !s.gone() {
				return err
			}
		}
	}
}

func (s *Session) announceLoads() error {
	if len(s.onLoad) == 0 {
		return nil
	}
	// The stop only lists the modules. The gate alone holds the loading thread.
	if err := s.Change(func() error { return nil }); err != nil {
		return err
	}
	loaded := slices.DeleteFunc(slices.Clone(s.Modules()), func(m *process.Module) bool { return slices.Contains(s.seen, m) })
	if s.seen = s.Modules(); len(loaded) == 0 {
		return nil
	}
	for _, patch := range s.onLoad {
		if err := patch(loaded); err != nil {
			return err
		}
	}
	return nil
}

// Ended returns a channel that is closed when the target ends.
func (s *Session) Ended() <-chan struct{} { return s.exit.done }

// gone reports whether the target has ended, or has run another program.
func (s *Session) gone() bool { return s.Read(s.journal.start, make([]byte, 1)) != nil }

// Restore undoes every patch, and lets the target run. Shared memory and modules
// stay readable.
func (s *Session) Restore() error {
	if s.gate != nil {
		defer s.gate.abandon()
	}
	if s.journal.length == 0 || s.gone() {
		return nil
	}
	err := s.Change(func() error { _, err := s.undo(); return err })
	if err != nil && !s.gone() && !errors.Is(err, process.ErrEnded) {
		return fmt.Errorf("process %d keeps its patches, which attaching again will remove: %w", s.PID, err)
	}
	return nil
}

// Close restores the target, and releases its modules and the shared memory.
func (s *Session) Close() error {
	errs := []error{s.Restore(), s.control.Close()}
	if s.exit != nil {
		errs = append(errs, s.exit.file.Close())
	}
	for _, shared := range s.shared {
		errs = append(errs, unmap(shared.Bytes))
	}
	return errors.Join(errs...)
}

// An exitWatch tells when a process ends, without waiting for it as a parent would.
type exitWatch struct {
	file *os.File
	done chan struct{}
}
