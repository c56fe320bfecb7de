package code

import (
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Fate is what a function does with the value that a register holds on entry.
type Fate uint8

// The fates.
const (
	Unclear Fate = iota // It does not plainly do either of the others.
	Used                // It copies the value, or takes it for an address.
	Ignored             // It overwrites the value first, or returns.
)

// FateOf follows the function at addr up to its first branch, to tell whether it
// expects an argument in a register. isPreserved says that calls leave that register alone.
func FateOf(img *image.Image, addr memory.Address, register Reg, isPreserved bool) Fate {
	const maxInstructions = 256
	var in Instruction
	for range maxInstructions {
		text, err := img.View(addr)
		if err != nil || len(text) == 0 {
			break
		}
		Decode(&in, img.Arch, text, addr)
		addr = in.Next()
		// A prologue saves registers, and on x86-64 pushes rax to align the stack.
		saves := in.Stores && (in.Writeback != 0 || in.Op == StorePair && isPreserved && in.Mem.Base == SP)
		switch {
		case in.HasMem && (in.Mem.Base == register || in.Mem.Index == register),
			!saves && in.Op != Other && (in.Src == register || in.Src2 == register):
			return Used
		case in.Op == Return, in.Writes.Has(register) && in.Op != Other:
			return Ignored
		case in.Op == Jump && in.IsDirect() && !isPreserved, in.Op == Call && !isPreserved,
			in.Writes.Has(register), in.Op == Branch, in.Op == Invalid:
			return Unclear
		case in.Op == Jump && in.IsDirect(): // To a function that it was merged with.
			addr = in.Target
		case in.Ends():
			return Unclear
		}
	}
	return Unclear
}
