package patch

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Divert has one of the target's threads call a C function with up to four
// arguments, and then go back to what it was doing with every register as it was.
// It does not wait: the call begins when the threads next run, and should leave its
// result in shared memory. Signals are blocked meanwhile, and errno is the function's
// to keep. The thread is one that is waiting or is outside the C library, so that
// the function can start a thread of its own.
func (s *Session) Divert(function memory.Address, args ...uint64) error {
	const patience = 5 * time.Second
	registers := []int{rdi, rsi, rdx, rcx}
	if len(args) > len(registers) {
		return fmt.Errorf("a diverted thread takes at most %d arguments", len(registers))
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		var t *process.Thread
		err := s.Change(func() error {
			if t = s.threadFor(func(t *process.Thread) bool { return s.holdsNoLibraryLock(t) && !s.isHandlingSignal(t) }); t == nil {
				return nil
			}
			code, err := s.Place(s.Modules()[0], []byte(borrowCode))
			if err != nil {
				return err
			}
			s.diverted[t.ID] = true
			_, err = s.borrow(t, code+borrowCall, "", func(r []uint64, _ uint64) {
				r[r12], r[r15] = uint64(function), restartingFlags(t.Registers)
				for i, arg := range args {
					r[registers[i]] = arg
				}
			})
			return err
		})
		if err != nil || t != nil {
			return err
		}
		if s.stopped || time.Now().After(deadline) {
			return errors.New("no thread was found waiting or outside the C library, and in no signal's handler, where it could safely be borrowed")
		}
	}
}

// restartingFlags returns the flags of a signal's handler, any of which lets a thread go
// on as if it had not run. Every handler has some flag, as x86-64 requires SA_RESTORER.
func restartingFlags(registers []uint64) uint64 {
	const saRestart = 0x10000000
	if int64(registers[origRAX]) >= 0 {
		switch int64(registers[rax]) {
		case restartIfAsked:
			return saRestart
		case restartIfNoSignal, restartFromBlock:
			return 0
		}
	}
	return math.MaxUint64
}

func (s *Session) holdsNoLibraryLock(t *process.Thread) bool {
	switch t.Registers[origRAX] {
	case sysRead, sysPoll, sysSelect, sysPause, sysNanosleep, sysAccept, sysAccept4, sysRecvfrom, sysRecvmsg,
		sysWait4, sysSigtimedwait, sysSigsuspend, sysRestart, sysClockNanosleep, sysPselect, sysPpoll,
		sysEpollWait, sysEpollPwait, sysEpollPwait2:
		return true
	case sysFutex:
		// glibc waits for its own locks so, and may hold another meanwhile.
		const waitPrivate, contended = 128, 2
		return uint32(t.Registers[rsi]) != waitPrivate || uint32(t.Registers[rdx]) != contended
	}
	m := s.control.Process().ModuleAt(t.PC)
	if m == nil || holdsAllocator(m.Image) {
		return false
	}
	return !slices.ContainsFunc([]string{"libc.so", "libc-", "libpthread", "ld-", "libjemalloc", "libmimalloc", "libtcmalloc"},
		func(prefix string) bool { return strings.HasPrefix(path.Base(m.Path), prefix) })
}

// isHandlingSignal reports whether a thread may be in a handler, which may have
// interrupted malloc, and may run on a small stack of its own.
func (s *Session) isHandlingSignal(t *process.Thread) bool {
	// A handler returns to mov $15, %rax; syscall, which is rt_sigreturn.
	const restorer = "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05"
	const savedCS, savedMask = 192, 304 // In the kernel's rt_sigframe, which begins with that address.
	mask, err := s.control.SignalMask(t.ID)
	_, stack, _ := s.stackOf(t) // What cannot be read holds no frame.
	text := make([]byte, len(restorer))
	for ; len(stack) >= savedMask+memory.WordSize; stack = stack[memory.WordSize:] {
		// A frame may stay on the stack after its handler returns, but by then its mask is back.
		if le.Uint16(stack[savedCS:]) == userCodeSegment && le.Uint64(stack[savedMask:]) != mask &&
			s.Read(memory.Address(le.Uint64(stack)), text) == nil && string(text) == restorer {
			return true
		}
	}
	return err != nil
}

// holdsAllocator reports whether the C library or another malloc was linked into
// an image, so that any of its code may be under their locks.
func holdsAllocator(img *image.Image) bool {
	symbols, _ := img.Symbols() // Without them, it replaces no malloc.
	return img.Kind == image.Executable && img.Interpreter == "" ||
		slices.ContainsFunc(symbols, func(s image.Symbol) bool { return s.Name == "malloc" })
}
