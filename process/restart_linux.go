package process

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Positions in x86-64's user_regs_struct: rax, and the system call that the thread is in.
const amd64Result, amd64Syscall = 10, 15

// Results of a system call, from the kernel's <linux/errno.h>.
const (
	interrupted       = -4
	restartIfNoSignal = -514
)

// hideInterruption restarts a wait that our stop has ended with EINTR, as the program
// was sent no signal. Its timeout begins again. On arm64 the call's first argument is
// lost by now, so nothing can be done.
func (t *tracer) hideInterruption(thread *Thread) {
	r := thread.Registers
	if t.arch != image.AMD64 || int64(r[amd64Result]) != interrupted || !isEndedByStops(r[amd64Syscall]) {
		return
	}
	restart := int64(restartIfNoSignal)
	r[amd64Result] = uint64(restart)
	_ = setRegisters(thread.ID, r) // It fails only for a thread that has ended.
}

// isEndedByStops reports whether signal(7) lists a system call of x86-64 as failing after a stop.
func isEndedByStops(number uint64) bool {
	const (
		read, write, readv, writev, connect, accept, accept4    = 0, 1, 19, 20, 42, 43, 288
		sendto, recvfrom, sendmsg, recvmsg, recvmmsg, sendmmsg  = 44, 45, 46, 47, 299, 307
		semop, semtimedop, sigtimedwait, ioGetevents, uringWait = 65, 220, 128, 208, 426
		epollWait, epollPwait, epollPwait2                      = 232, 281, 441
	)
	switch number {
	case read, write, readv, writev, connect, accept, accept4, sendto, recvfrom, sendmsg, recvmsg, recvmmsg, sendmmsg,
		semop, semtimedop, sigtimedwait, ioGetevents, uringWait, epollWait, epollPwait, epollPwait2:
		return true
	}
	return false
}

func setRegisters(id int, registers []uint64) error {
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(&registers[0]))}
	vector.SetLen(len(registers) * memory.WordSize)
	return ptraceInto(unix.PTRACE_SETREGSET, id, uintptr(noteStatus.kind), unsafe.Pointer(&vector))
}
