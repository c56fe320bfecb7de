package process

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/memory"
)

type control struct {
	live    *live
	memory  *os.File
	tracer  *tracer // nil while the process runs.
	atStart bool    // It is stopped by its exec, and so was not seized.
}

// TakeControl returns a Control of a running process, which it does not yet stop.
func TakeControl(pid int) (Control, error) {
	c := &control{}
	if err := c.open(pid); err != nil {
		return nil, err
	}
	return c, nil
}

// StartStopped starts cmd, and returns it stopped before its first instruction.
// Nothing may wait for cmd while it is stopped, as the wait would take the stop.
func StartStopped(cmd *exec.Cmd) (Control, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Ptrace = true
	t := &tracer{}
	c := &control{atStart: true}
	err := t.hold(func() error {
		if err := cmd.Start(); errors.Is(err, unix.EPERM) {
			return procfs(os.Getpid()).explain(err)
		} else if err != nil {
			return err
		}
		pid := cmd.Process.Pid
		_, err := t.awaitStop(pid, time.Now().Add(stopTimeout))
		if err == nil {
			err = c.open(pid)
		}
		if err == nil {
			t.proc, t.arch = c.live.proc, c.live.Arch
			err = t.await(pid, time.Now().Add(stopTimeout))
		}
		if err != nil {
			_ = cmd.Process.Kill() // It has run nothing.
			_ = cmd.Wait()
		}
		t.signals[pid] = 0 // The SIGTRAP of its exec was meant for us.
		return err
	})
	if err != nil {
		return nil, err
	}
	c.tracer, c.live.Threads = t, t.threads
	return c, nil
}

func (c *control) open(pid int) error {
	proc, err := findProcess(pid)
	if err != nil {
		return err
	}
	c.live = &live{Process: &Process{PID: pid, runs: func() []span { return nil }}, proc: proc, tried: map[memory.Address]bool{}}
	if err = c.live.prepare(false); err == nil {
		c.memory, err = os.OpenFile(proc.path("mem"), os.O_RDWR, 0)
	}
	if err != nil {
		return errors.Join(proc.explain(err), c.live.Close())
	}
	return nil
}

func (c *control) ReadAt(into []byte, addr int64) (int, error) { return c.memory.ReadAt(into, addr) }
func (c *control) WriteAt(data []byte, addr int64) (int, error) {
	// File.WriteAt would try for ever, as a process that has ended takes 0 bytes.
	n, err := unix.Pwrite(int(c.memory.Fd()), data, addr)
	if err == nil && n < len(data) {
		err = unix.EIO
	}
	return max(n, 0), err
}

func (c *control) Process() *Process          { return c.live.Process }
func (c *control) Status(field string) string { return c.live.proc.status(field) }
func (c *control) Path(name string) string    { return c.live.proc.path(name) }

func (c *control) Stop() (err error) {
	l := c.live
	if l.proc.ended() {
		if l.proc, err = findProcess(l.PID); err != nil {
			return ErrEnded
		}
	}
	t, err := stopThreads(l.proc, l.Arch)
	if err != nil {
		return l.proc.explain(err)
	}
	c.tracer, l.Threads = t, t.threads
	if l.Mappings, err = l.proc.mappings("maps"); err == nil {
		c.forgetUnloaded()
		err = l.openModules()
	}
	if err != nil {
		c.Resume()
	}
	return err
}

func (c *control) forgetUnloaded() {
	l := c.live
	l.Modules = slices.DeleteFunc(slices.Clone(l.Modules), func(module *Module) bool {
		if m := l.MappingAt(module.Start); m != nil && m.Path == module.Path {
			return false
		}
		delete(l.tried, module.Start)
		return true
	})
}

func (c *control) Resume() {
	if c.tracer != nil {
		c.live.Pause += c.tracer.resume()
		c.tracer, c.atStart = nil, false
	}
}

func (c *control) SetRegisters(id int, registers []uint64) error {
	return c.tracer.do(func() error { return setRegisters(id, registers) })
}

func (c *control) SignalMask(id int) (mask uint64, err error) {
	err = c.tracer.do(func() error { return ptraceInto(unix.PTRACE_GETSIGMASK, id, memory.WordSize, unsafe.Pointer(&mask)) })
	return mask, err
}

func (c *control) SetSignalMask(id int, mask uint64) error {
	return c.tracer.do(func() error { return ptraceInto(unix.PTRACE_SETSIGMASK, id, memory.WordSize, unsafe.Pointer(&mask)) })
}

func (c *control) FinishSyscall(id int) ([]uint64, error) {
	t := c.tracer
	var thread Thread
	err := t.do(func() error {
		// Without this option, our death at a system call's stop would send it SIGTRAP.
		if err := ptrace(unix.PTRACE_SETOPTIONS, id, 0, unix.PTRACE_O_TRACESYSGOOD); err != nil {
			return err
		}
		const entryAndExit = 2
		for stops := 0; stops < entryAndExit; {
			code, err := t.advance(unix.PTRACE_SYSCALL, id)
			if err != nil {
				return err
			} else if code == syscallStop {
				stops++
			}
		}
		if !thread.setRegisters(t.arch, registerSet(id, noteStatus)) {
			return ErrEnded
		}
		if c.atStart {
			return nil
		}
		if err := ptrace(unix.PTRACE_INTERRUPT, id, 0, 0); err != nil {
			return err
		}
		_, err := t.advance(unix.PTRACE_CONT, id)
		return err
	})
	return thread.Registers, err
}

// advance runs a thread to its next stop. It passes on the signal that the thread
// was about to receive, which the kernel queues again if it is blocked.
func (t *tracer) advance(request, id int) (code int32, err error) {
	if err := ptrace(request, id, 0, t.signals[id]); err != nil {
		return 0, err
	}
	t.signals[id] = 0
	return t.awaitStop(id, time.Now().Add(stopTimeout))
}

func (c *control) Close() error {
	c.Resume()
	return errors.Join(c.memory.Close(), c.live.Close())
}
