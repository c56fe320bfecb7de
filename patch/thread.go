package patch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"syscall"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Positions in user_regs_struct, from <sys/user.h>.
const (
	r15 = iota
	_
	_
	r12
	_
	_
	_
	r10
	r9
	r8
	rax
	rcx
	rdx
	rsi
	rdi
	origRAX // The system call that the thread is in, or -1.
	rip
	cs
	rflags
	rsp
	ss
)

// System calls of x86-64.
const (
	sysRead, sysClose, sysPoll, sysMmap          = 0, 3, 7, 9
	sysSelect, sysPause, sysNanosleep, sysGetpid = 23, 34, 35, 39
	sysAccept, sysRecvfrom, sysRecvmsg, sysWait4 = 43, 45, 47, 61
	sysSigtimedwait, sysSigsuspend, sysFutex     = 128, 130, 202
	sysRestart, sysClockNanosleep, sysEpollWait  = 219, 230, 232
	sysPselect, sysPpoll, sysEpollPwait          = 270, 271, 281
	sysAccept4, sysMemfdCreate, sysEpollPwait2   = 288, 319, 441
)

// What an interrupted system call returns, from the kernel's <linux/errno.h>.
const (
	restartIfAsked    = -512
	restartAlways     = -513
	restartIfNoSignal = -514
	restartFromBlock  = -516
	lowestError       = -4095
)

const (
	redZone       = 128
	syscallLength = 2
	directionFlag = 1 << 10
)

// resumption returns the registers with which the kernel would let a thread go on:
// in an interrupted system call, those that make the call again.
func resumption(registers []uint64) []uint64 {
	r := slices.Clone(registers)
	if int64(r[origRAX]) >= 0 {
		switch int64(r[rax]) {
		case restartIfAsked, restartAlways, restartIfNoSignal:
			r[rax], r[rip] = r[origRAX], r[rip]-syscallLength
		case restartFromBlock:
			r[rax], r[rip] = sysRestart, r[rip]-syscallLength
		}
	}
	r[origRAX] = math.MaxUint64
	return r
}

// frameOf returns what stubs/borrow.S restores a thread from.
func frameOf(registers []uint64, mask uint64) []byte {
	r := resumption(registers)
	frame, _ := binary.Append(nil, le, slices.Concat([]uint64{mask}, r[r15:rdi+1], r[rip:ss+1])) // Its size is fixed.
	return frame
}

// borrow points a stopped thread at the code at entry, with its signals blocked.
// Above its frame goes text, whose address set is given. It returns the old mask.
func (s *Session) borrow(t *process.Thread, entry memory.Address, text string, set func(r []uint64, text uint64)) (mask uint64, err error) {
	if mask, err = s.control.SignalMask(t.ID); err != nil {
		return 0, err
	}
	frame := frameOf(t.Registers, mask)
	data := append(append(frame, text...), 0)
	r := slices.Clone(t.Registers)
	r[rsp] = (r[rsp] - redZone - uint64(len(data))) &^ (memory.WordSize - 1)
	r[rip], r[origRAX], r[rflags] = uint64(entry), math.MaxUint64, r[rflags]&^directionFlag
	set(r, r[rsp]+uint64(len(frame)))
	if err := s.Write(memory.Address(r[rsp]), data); err != nil {
		return 0, err
	}
	// In this order, as only the frame would unblock the signals if we were killed.
	if err := s.control.SetRegisters(t.ID, r); err != nil {
		return 0, err
	}
	return mask, s.control.SetSignalMask(t.ID, math.MaxUint64)
}

// syscall has a stopped thread make a system call. Any text is the first argument.
func (s *Session) syscall(number uint64, text string, args ...uint64) (uint64, error) {
	if err := s.findFoothold(); err != nil {
		return 0, err
	}
	t := s.threadFor(func(*process.Thread) bool { return true })
	if t == nil {
		return 0, errors.New("its only thread is running injected code")
	}
	mask, err := s.borrow(t, s.foothold+borrowSyscall, text, func(r []uint64, textAddr uint64) {
		r[rax] = number
		for i, arg := range args {
			r[[...]int{rdi, rsi, rdx, r10, r8, r9}[i]] = arg
		}
		if text != "" {
			r[rdi] = textAddr
		}
	})
	if err != nil {
		return 0, err
	}
	after, err := s.control.FinishSyscall(t.ID)
	if err == nil {
		err = s.control.SetSignalMask(t.ID, mask)
	}
	if err == nil {
		err = s.control.SetRegisters(t.ID, t.Registers)
	}
	if err != nil {
		s.diverted[t.ID] = true // It will restore itself.
		return 0, err
	}
	if result := int64(after[rax]); result < 0 && result >= lowestError {
		return 0, syscall.Errno(-result)
	}
	return after[rax], nil
}

// threadFor prefers a thread that is in a system call. One that is running may be on
// a coroutine's small stack, in a restartable sequence, or in a signal's handler.
func (s *Session) threadFor(suits func(*process.Thread) bool) (found *process.Thread) {
	threads := s.control.Process().Threads
	for i := range threads {
		switch t := &threads[i]; {
		case s.diverted[t.ID] || !suits(t):
		case int64(t.Registers[origRAX]) >= 0:
			return t
		case found == nil:
			found = t
		}
	}
	return found
}

// ThreadAt returns where a thread is now, unless it has ended.
func (s *Session) ThreadAt(id int) (pc memory.Address, ok bool) {
	err := s.Change(func() error {
		if t := s.threadFor(func(t *process.Thread) bool { return t.ID == id }); t != nil {
			pc, ok = t.PC, true
		}
		return nil
	})
	return pc, ok && err == nil
}

// findFoothold writes the code for system calls where nothing else runs: after the
// end of a module's code, in the rest of its last page, or else at the end of the vDSO.
func (s *Session) findFoothold() error {
	code := []byte(borrowCode[:borrowEndOfSyscall])
	size := memory.Address(len(code))
	p := s.control.Process()
	now := make([]byte, size)
	if s.foothold != 0 && s.Read(s.foothold, now) == nil && bytes.Equal(now, code) {
		return nil
	}
	var places []memory.Address
	for _, m := range p.Modules {
		for _, segment := range m.Image.Segments {
			end := m.Bias + segment.Address + memory.Address(segment.Size)
			mapping := p.MappingAt(end)
			if segment.Executable && mapping != nil && mapping.Execute && !mapping.Write && end+size <= end.Align(pageSize) {
				places = append(places, end.Align(pageSize)-size)
			}
		}
	}
	for _, m := range p.Mappings {
		if m.Path == "[vdso]" && s.Read(m.End-size, now) == nil && (slices.Max(now) == 0 || bytes.Equal(now, code)) {
			places = append(places, m.End-size)
		}
	}
	err := errors.New("its code has no spare bytes from which to map memory")
	for _, place := range places {
		if err = s.Write(place, code); err == nil {
			s.foothold = place
			break
		}
	}
	return err
}

// userCodeSegment is the value of cs, by which saved registers are known on a stack.
const userCodeSegment = 0x33

// stackOf returns as much of a thread's stack as a signal's handler is taken to use.
func (s *Session) stackOf(t *process.Thread) (bottom memory.Address, stack []byte, err error) {
	const deepestHandler = 256 << 10
	mapping := s.control.Process().MappingAt(t.SP)
	if mapping == nil {
		return 0, nil, nil
	}
	bottom = t.SP &^ (memory.WordSize - 1)
	stack = make([]byte, min(mapping.End-bottom, deepestHandler))
	return bottom, stack, s.Read(bottom, stack)
}

// moveThreads sends the threads that are among displaced instructions, or that will
// return there from a signal's handler, to the copies. Those work with or without the patch.
func (s *Session) moveThreads(moves map[memory.Address]memory.Address) error {
	threads := s.control.Process().Threads
	for i := range threads {
		t := &threads[i]
		if s.diverted[t.ID] {
			return errors.New("functions cannot be patched in the stop in which a thread was diverted")
		}
		if r := resumption(t.Registers); moves[memory.Address(r[rip])] != 0 {
			t.Registers[rip] += uint64(moves[memory.Address(r[rip])]) - r[rip]
			if err := s.control.SetRegisters(t.ID, t.Registers); err != nil {
				return err
			}
		}
		bottom, stack, err := s.stackOf(t)
		if err != nil {
			return err
		}
		// The saved rip comes two words before cs in a sigcontext, and one in our own frame.
		for at := 0; at+3*memory.WordSize <= len(stack); at += memory.WordSize {
			if le.Uint64(stack[at+memory.WordSize:]) != userCodeSegment && le.Uint16(stack[at+2*memory.WordSize:]) != userCodeSegment {
				continue
			}
			if to := moves[memory.Address(le.Uint64(stack[at:]))]; to != 0 {
				if err := s.Write(bottom.Add(int64(at)), le.AppendUint64(nil, uint64(to))); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
