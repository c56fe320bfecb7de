package objects

import (
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Positions in user_regs_struct. GHC keeps its own registers' table in r13, the heap pointer in r12 and the stack
// pointer in rbp.
const (
	baseRegister       = 2
	heapRegister       = 3
	systemCallRegister = 15 // orig_rax, which follows the general registers.
)

func generalRegisters(t *process.Thread) []uint64 {
	return t.Registers[:min(len(t.Registers), systemCallRegister)]
}

// A runningStack is the stack of a thread that was running. Its top is not yet, or no longer, a frame.
type runningStack struct {
	id     uint64
	top    uint64 // The word at the stack pointer.
	frames uint64 // The first word from which it is all frames,
	sound  uint64 // and the end of the first of them, whose slots the code may have reused.
	thread *process.Thread
}

func (s *scheduler) stackOf(tso memory.Address) (closure.Closure, error) {
	c, err := s.At(tso)
	if err != nil {
		return c, err
	}
	t, err := c.Thread()
	if err != nil {
		return c, err
	}
	if c, err = s.At(t.Stack); err == nil && c.Type != infotable.Stack {
		err = fmt.Errorf("the stack of the thread at %v is a %v", tso, c.Type)
	}
	return c, err
}

func within(c closure.Closure, addr memory.Address) bool {
	return addr > c.Address && uint64(addr-c.Address) <= c.Size() && addr%wordSize == 0
}

// threadOn returns the system thread that has a capability's registers and a pointer into a stack, or nil.
func (s *scheduler) threadOn(capability memory.Address, stack closure.Closure) *process.Thread {
	for i := range s.Process.Threads {
		t := &s.Process.Threads[i]
		if within(stack, t.FP) && len(t.Registers) > heapRegister &&
			memory.Address(t.Registers[baseRegister]) == capability+capabilityRegisters {
			return t
		}
	}
	return nil
}

// savedPointer looks for the stack pointer that C code has put aside, during an unsafe foreign call.
func (s *scheduler) savedPointer(stack closure.Closure) (memory.Address, *process.Thread) {
	const deepestCall = 64 << 10
	for i := range s.Process.Threads {
		if t := &s.Process.Threads[i]; within(stack, t.FP) {
			return t.FP, t
		}
	}
	for i := range s.Process.Threads {
		t := &s.Process.Threads[i]
		for offset := memory.Address(0); offset < deepestCall; offset += wordSize {
			if word := s.word(t.SP + offset); within(stack, word) {
				if _, err := stack.FrameAt(uint64(word-stack.Address) / wordSize); err == nil {
					return word, t
				}
			}
		}
	}
	return stack.Slot(stack.Top()), nil
}

func (s *scheduler) readRunning(capability memory.Address, stack closure.Closure) runningStack {
	r := runningStack{thread: s.threadOn(capability, stack)}
	var pointer memory.Address
	if r.thread != nil {
		pointer = r.thread.FP
	} else {
		pointer, r.thread = s.savedPointer(stack)
	}
	end := stack.Size() / wordSize
	r.top = min(uint64(pointer-stack.Address)/wordSize, end)
	// A word from which the frames fail to reach the end is not tried again, which keeps the search linear.
	failed := map[uint64]bool{}
	for r.frames = r.top; r.frames < end; r.frames++ {
		at := r.frames
		for at < end && !failed[at] {
			failed[at] = true
			f, err := stack.FrameAt(at)
			if err != nil {
				break
			}
			if at == r.frames {
				r.sound = f.End
			}
			at = f.End
		}
		if at == end {
			return r
		}
	}
	r.sound = end
	return r
}

// codeSRTs returns the SRTs of the tables just before an instruction. Running code has no frame to keep its CAFs
// alive, and its blocks may follow the table of a neighbouring entry point.
func (s *scheduler) codeSRTs(pc memory.Address) (found []memory.Address) {
	const longestCode, neighbours = 16 << 10, 2
	tables := 0
	for at := closure.Untag(pc); tables < neighbours && pc-at < longestCode; at -= wordSize {
		t, err := infotable.Read(s.Process, at)
		if err != nil || !t.Type.IsFunction() && !t.Type.IsThunk() && t.Type != infotable.RetSmall && t.Type != infotable.RetBig {
			continue
		}
		if tables++; t.SRT() != 0 {
			found = append(found, t.SRT())
		}
	}
	return found
}
