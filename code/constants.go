package code

import "github.com/bonnet/bonnet/memory"

// Constants follows the constants and addresses that instructions build up in
// registers. In the zero value, nothing is known.
type Constants struct {
	known     RegSet
	addresses RegSet // Those that were worked out from an instruction's own address.
	values    [SP + 1]uint64
}

// Value returns what a register holds, if that is known.
func (c *Constants) Value(r Reg) (uint64, bool) {
	if !c.known.Has(r) {
		return 0, false
	}
	return c.values[r], true
}

// Operand returns the address of an instruction's memory operand, if that is known.
func (c *Constants) Operand(in *Instruction) (memory.Address, bool) {
	m := &in.Mem
	if !in.HasMem || m.ThreadLocal || SetOf(m.Base, m.Index)&^c.known != 0 {
		return 0, false
	}
	return memory.Address(c.values[m.Base] + c.values[m.Index]*uint64(m.Scale)).Add(m.Offset), true
}

// Reference is Operand for an address in the image, as opposed to a number that
// merely adds up to one.
func (c *Constants) Reference(in *Instruction) (memory.Address, bool) {
	addr, ok := c.Operand(in)
	return addr, ok && (in.Mem.Base == NoReg && in.Mem.Index == NoReg || c.addresses.Has(in.Mem.Base))
}

// Forget drops what is known of some registers.
func (c *Constants) Forget(regs RegSet) {
	c.known &^= regs
	c.addresses &^= regs
}

// Meet keeps what other agrees with, and reports whether anything was lost.
func (c *Constants) Meet(other *Constants) bool {
	before := c.known
	for r := range before.All() {
		if value, ok := other.Value(r); !ok || value != c.values[r] {
			c.Forget(r.Set())
		}
	}
	return c.known != before
}

// Step applies an instruction. What a callee changes is for the caller to Forget.
func (c *Constants) Step(in *Instruction) {
	value, ok := c.result(in)
	_, refers := c.Reference(in)
	isAddress := in.Op == Address && refers || in.Op == Move && c.addresses.Has(in.Src)
	c.Forget(in.Writes)
	if !ok || in.Dst == NoReg || in.Dst > SP || in.Size < 4 || in.Signed {
		return
	}
	if in.Size == 4 {
		value = uint64(uint32(value))
	}
	c.known, c.values[in.Dst] = c.known|in.Dst.Set(), value
	if isAddress {
		c.addresses |= in.Dst.Set()
	}
}

func (c *Constants) result(in *Instruction) (uint64, bool) {
	switch in.Op {
	case Const:
		return uint64(in.Constant), true
	case Move:
		return c.Value(in.Src)
	case Insert:
		old, ok := c.Value(in.Dst)
		return old&^(0xffff<<in.Shift) | uint64(in.Constant)<<in.Shift, ok
	case Address:
		addr, ok := c.Operand(in)
		return uint64(addr), ok
	case And, Or, Xor:
		a, ok := c.Value(in.Src)
		b, known := c.Value(in.Src2)
		if in.Src2 == NoReg {
			b, known = uint64(in.Constant), true
		}
		return [...]uint64{a & b, a | b, a ^ b}[in.Op-And], ok && known
	}
	return 0, false
}
