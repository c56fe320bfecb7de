package code

import (
	"iter"
	"math/bits"
)

// A Reg is a whole register: eax is RAX, w3 is X0+3, and xmm1 and d1 are V0+1.
type Reg uint8

// The general registers of x86-64, in the order of their encoding.
const (
	NoReg Reg = iota // Also arm64's zero register.
	RAX
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// The general registers of arm64, and the vector registers of both.
const (
	X0 Reg = 1 // And so on, up to X0+30.
	FP     = X0 + 29
	LR     = X0 + 30
	SP     = X0 + 31
	V0     = SP + 1 // And so on, up to V0+31.

	// NumRegs is the length of an array that any Reg can index.
	NumRegs = int(V0) + 32
)

// A RegSet is a set of registers.
type RegSet uint64

// Set returns the set of r alone, which for NoReg is empty.
func (r Reg) Set() RegSet { return 1 << (r - 1) }

// SetOf returns the set of the given registers.
func SetOf(regs ...Reg) (set RegSet) {
	for _, r := range regs {
		set |= r.Set()
	}
	return set
}

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// All yields the registers of the set, in order.
func (s RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(Reg(bits.TrailingZeros64(uint64(rest)) + 1)) {
				return
			}
		}
	}
}
