package process

import (
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Thread is one thread of the target, as it stood.
type Thread struct {
	ID   int
	Name string // Empty in most cores.

	// Registers are the general registers in the order of the kernel's
	// user_regs_struct: r15, r14, r13, r12, rbp, rbx... or x0 to x30, sp, pc.
	Registers []uint64
	// Vectors is the kernel's record of the floating-point and 128-bit vector
	// registers, which may hold pointers too. It is nil if unknown.
	Vectors []byte

	PC, SP        memory.Address
	FP            memory.Address // rbp or x29, whatever the code keeps there.
	ThreadPointer memory.Address // fs_base or tpidr_el0; 0 if unknown.
}

// A registerFile gives positions in user_regs_struct, from <sys/user.h>.
type registerFile struct{ count, pc, sp, fp int }

const amd64FSBase = 21

func registersOf(arch image.Arch) registerFile {
	if arch == image.ARM64 {
		return registerFile{count: 34, pc: 32, sp: 31, fp: 29}
	}
	return registerFile{count: 27, pc: 16, sp: 19, fp: 4}
}

// setRegisters decodes a user_regs_struct, and reports whether it was whole.
func (t *Thread) setRegisters(arch image.Arch, data []byte) bool {
	file := registersOf(arch)
	if len(data) < file.count*memory.WordSize {
		return false
	}
	t.Registers = make([]uint64, file.count)
	for i := range t.Registers {
		t.Registers[i] = le.Uint64(data[i*memory.WordSize:])
	}
	at := func(i int) memory.Address { return memory.Address(t.Registers[i]) }
	t.PC, t.SP, t.FP = at(file.pc), at(file.sp), at(file.fp)
	if arch == image.AMD64 {
		t.ThreadPointer = at(amd64FSBase)
	}
	return true
}
