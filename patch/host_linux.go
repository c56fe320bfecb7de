package patch

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

func watchExit(pid int) (*exitWatch, error) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, fmt.Errorf("pidfd_open, which needs Linux 5.3 and the id of a process, not of a thread: %w", err)
	}
	_ = unix.SetNonblock(fd, true) // For Go's poller. It fails only for a bad descriptor.
	w := &exitWatch{os.NewFile(uintptr(fd), "pidfd"), make(chan struct{})}
	conn, err := w.file.SyscallConn()
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(w.done)
		_ = conn.Read(func(fd uintptr) bool { // It fails when the file is closed.
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			return ready > 0
		})
	}()
	return w, nil
}

func mapHere(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

func unmap(data []byte) error { return unix.Munmap(data) }

// The operations of futex(2). Their callers look at the word again, whatever they return.
const futexOpWait, futexOpWake = 0, 1

func futexWait(word *atomic.Uint32, value uint32) {
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexOpWait, uintptr(value), 0, 0, 0)
}

func futexWake(word *atomic.Uint32) {
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexOpWake, math.MaxInt32, 0, 0, 0)
}

// own stores the id of the calling thread in a word, which the kernel clears if
// the thread dies before disown. See set_robust_list(2).
func own(word *atomic.Uint32) (disown func(), err error) {
	type robustListHead struct{ next, futexOffset, pending uintptr }
	head := new(robustListHead)
	var pinner runtime.Pinner
	pinner.Pin(head)
	head.next, head.pending = uintptr(unsafe.Pointer(head)), uintptr(unsafe.Pointer(word))
	runtime.LockOSThread()
	disown = func() {
		word.Store(0)
		_, _, _ = unix.RawSyscall(unix.SYS_SET_ROBUST_LIST, 0, unsafe.Sizeof(*head), 0)
		runtime.UnlockOSThread()
		pinner.Unpin()
	}
	if _, _, errno := unix.RawSyscall(unix.SYS_SET_ROBUST_LIST, uintptr(unsafe.Pointer(head)), unsafe.Sizeof(*head), 0); errno != 0 {
		disown()
		return nil, errno
	}
	word.Store(uint32(unix.Gettid()))
	return disown, nil
}
