package process

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A tracer holds every thread of a process still. See ptrace(2).
//
// It sends no signal: PTRACE_INTERRUPT's stop lasts only as long as its tracer.
// Nor does it call wait, which would take a signal that a thread was about to
// receive out of the kernel's hands, to be lost if we were killed.
type tracer struct {
	proc    procfs
	arch    image.Arch
	threads []Thread
	signals map[int]uintptr // By seized thread: the signal that it was about to receive, or 0.
	jobs    chan func()
	resume  func() time.Duration
}

// stopTimeout is how long a thread may stay in the kernel before we give up.
const stopTimeout = 5 * time.Second

func stopThreads(proc procfs, arch image.Arch) (*tracer, error) {
	t := &tracer{proc: proc, arch: arch}
	return t, t.hold(t.seizeAll)
}

// hold starts the thread that traces, on which stop runs first.
func (t *tracer) hold(stop func() error) error {
	t.signals, t.jobs = map[int]uintptr{}, make(chan func())
	pause := make(chan time.Duration)
	t.resume = sync.OnceValue(func() time.Duration { close(t.jobs); return <-pause })
	go onDoomedThread(func() {
		start := time.Now()
		for job := range t.jobs {
			job()
		}
		for id, signal := range t.signals {
			_ = ptrace(unix.PTRACE_DETACH, id, 0, signal) // The rest go free as this thread ends.
		}
		pause <- time.Since(start)
	})
	err := t.do(stop)
	if err != nil {
		t.resume()
	}
	return err
}

// do runs job on the tracing thread, the only one that ptrace obeys.
func (t *tracer) do(job func() error) error {
	done := make(chan error)
	t.jobs <- func() { done <- job() }
	return <-done
}

// onDoomedThread runs work on one system thread, which ends with its goroutine.
func onDoomedThread(work func()) {
	runtime.LockOSThread()
	if unix.Gettid() != unix.Getpid() {
		work()
		return
	}
	// The main thread never ends. Holding it makes the next goroutine take another.
	defer runtime.UnlockOSThread()
	moved := make(chan struct{})
	go onDoomedThread(func() { close(moved); work() })
	<-moved
}

// seizeAll repeats until it finds no new thread, as a running one may start more.
func (t *tracer) seizeAll() error {
	deadline := time.Now().Add(stopTimeout)
	for {
		ids, err := t.proc.threads()
		if err != nil {
			return err
		}
		var fresh []int
		for _, id := range ids {
			if _, seized := t.signals[id]; seized {
				continue
			}
			if err := ptrace(unix.PTRACE_SEIZE, id, 0, 0); err != nil {
				if procfs(id).ended() {
					continue
				}
				return procfs(id).explain(err)
			}
			t.signals[id] = 0
			_ = ptrace(unix.PTRACE_INTERRUPT, id, 0, 0) // It fails only for a thread that has ended.
			fresh = append(fresh, id)
		}
		for _, id := range fresh {
			if err := t.await(id, deadline); err != nil {
				return err
			}
		}
		// A listing can skip threads while others end, so the kernel's count decides.
		if len(fresh) == 0 && t.proc.status("Threads") == fmt.Sprint(len(ids)) {
			break
		}
		if time.Now().After(deadline) {
			return errors.New("its threads come and go faster than they can be stopped")
		}
	}
	if len(t.threads) == 0 {
		return ErrEnded
	}
	return nil
}

// syscallStop is the code of a stop at a system call, under PTRACE_O_TRACESYSGOOD.
const syscallStop = int32(unix.SIGTRAP) | 0x80

// awaitStop returns the code of a thread's next stop, or ErrEnded if it ends.
func (t *tracer) awaitStop(id int, deadline time.Time) (code int32, err error) {
	var info unix.Siginfo
	isStopped := func() bool { return ptraceInto(unix.PTRACE_GETSIGINFO, id, 0, unsafe.Pointer(&info)) == nil }
	for delay := 10 * time.Microsecond; !isStopped(); delay = min(2*delay, time.Millisecond) {
		if procfs(id).ended() {
			return 0, ErrEnded
		}
		if time.Now().After(deadline) {
			return 0, fmt.Errorf("thread %d would not stop within %v, as it is waiting in the kernel, perhaps for a disk; try again",
				id, stopTimeout)
		}
		interval := unix.NsecToTimespec(delay.Nanoseconds())
		_ = unix.Nanosleep(&interval, nil) // time.Sleep would round up to a millisecond.
	}
	if info.Code>>8 != unix.PTRACE_EVENT_STOP && info.Code != syscallStop {
		t.signals[id] = uintptr(info.Signo)
	}
	return info.Code, nil
}

// await waits for a thread to stop or end, and records its registers.
func (t *tracer) await(id int, deadline time.Time) error {
	if _, err := t.awaitStop(id, deadline); errors.Is(err, ErrEnded) {
		return nil
	} else if err != nil {
		return err
	}
	thread := Thread{ID: id, Vectors: registerSet(id, noteVectors)}
	if tls := registerSet(id, noteARMTLS); len(tls) >= memory.WordSize {
		thread.ThreadPointer = memory.Address(le.Uint64(tls))
	}
	if thread.setRegisters(t.arch, registerSet(id, noteStatus)) {
		t.hideInterruption(&thread)
		t.threads = append(t.threads, thread)
	}
	return nil
}

// registerSet returns the registers that a core would keep in a note, or nil.
func registerSet(id int, note noteKind) []byte {
	const largestSet = 1024
	data := make([]byte, largestSet)
	vector := unix.Iovec{Base: &data[0], Len: largestSet}
	if ptraceInto(unix.PTRACE_GETREGSET, id, uintptr(note.kind), unsafe.Pointer(&vector)) != nil {
		return nil
	}
	return data[:vector.Len]
}

func ptrace(request, id int, addr, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(id), addr, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// ptraceInto is ptrace for a request that fills in a record. Go lets a pointer
// become a number only within the call itself.
func ptraceInto(request, id int, addr uintptr, record unsafe.Pointer) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(id), addr, uintptr(record), 0, 0); errno != 0 {
		return errno
	}
	return nil
}
