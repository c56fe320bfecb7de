package closure

import (
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
)

// A Frame is a stack frame within a STACK, an AP_STACK or a CONTINUATION. Its words are numbered as its closure's.
type Frame struct {
	*Info
	Start, End uint64 // Its return address, and the word after its last.

	function uint64 // The word with the closure that gives its layout, or 0.
	slots    infotable.Bitmap
}

// Words of StgRetFun, and of the frame that returns to bytecode.
const (
	retFunFunction = 2
	retBCOFunction = 1
)

// Top returns the word where the innermost frame of a closure that holds frames starts. That of a running thread's
// STACK is out of date, as the stack pointer is then in a register.
func (c Closure) Top() uint64 {
	switch c.Type {
	case infotable.APStack:
		return apFunction + 1
	case infotable.Continuation:
		return continuationPayload
	}
	return uint64(c.Pointer(stackPointer)-c.Address) / wordSize
}

// EachFrame calls visit for the frames from word top on, innermost first. They must fill the closure exactly.
func (c Closure) EachFrame(top uint64, visit func(Frame)) error {
	end := c.Size() / wordSize
	if top < stackPayload || top > end {
		return fmt.Errorf("the stack pointer of the stack at %v lies outside it", c.Address)
	}
	for top < end {
		f, err := c.FrameAt(top)
		if err != nil {
			return err
		}
		visit(f)
		top = f.End
	}
	return nil
}

// FrameAt returns the frame that starts at a word of the closure.
func (c Closure) FrameAt(word uint64) (Frame, error) {
	info, err := c.runtime.Info(c.Pointer(word))
	if err != nil || !info.Type.IsFrame() {
		return Frame{}, fmt.Errorf("no stack frame at %v", c.Slot(word))
	}
	f := Frame{Info: info, Start: word, slots: info.frame}
	switch info.Type {
	case infotable.RetFun:
		f.function = word + retFunFunction
	case infotable.RetBCO:
		f.function = word + retBCOFunction
	}
	if f.function != 0 {
		if f.slots, err = c.runtime.arguments(c.Pointer(f.function)); err != nil {
			return Frame{}, fmt.Errorf("the stack frame at %v: %w", c.Slot(word), err)
		}
	}
	if f.End = max(word, f.function) + 1 + f.slots.Size; f.End <= word || f.End > c.Size()/wordSize {
		return Frame{}, fmt.Errorf("the stack frame at %v overruns its stack", c.Slot(word))
	}
	return f, nil
}

// EachPointer calls visit with the number of every word of the frame that points to a closure.
func (f Frame) EachPointer(visit func(word uint64)) {
	if f.function != 0 {
		visit(f.function)
	}
	eachSet(f.slots, f.End-f.slots.Size, f.slots.Size, visit)
}
