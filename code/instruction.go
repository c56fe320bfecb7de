// Package code reads x86-64 and arm64 machine code. It knows no programming language.
//
// [Decode] reduces an instruction of either set to one small [Instruction], which
// says what dataflow analysis needs and costs no allocation. [Text] spells
// one for people. [Functions] finds the bounds of functions, and a [Linkage] says
// where calls lead.
package code

import (
	"iter"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// An Op says what an instruction does, in terms of the fields of [Instruction].
// Wherever a source register is [NoReg], Constant stands in for it.
type Op uint8

// The operations. A form with pointer authentication counts as its plain one, so
// signing or authenticating a register is a Nop.
const (
	Invalid   Op = iota // Not an instruction. Len steps over it.
	Other               // Only Writes, Stores, Size, Mem and Writeback are known.
	Nop                 // Landing pads and other hints too.
	Move                // Dst = Src.
	Const               // Dst = Constant. Also `xor r, r`.
	Insert              // The 16 bits of Dst at Shift become Constant: movk.
	Load                // Dst = the Size bytes at Mem. Also pop.
	LoadPair            // Dst and Dst2 = Size bytes each at Mem.
	Store               // The Size bytes at Mem = Src. Also push.
	StorePair           // Size bytes each at Mem = Src and Src2.
	Address             // Dst = the address of Mem: lea, adr, adrp, add, and sub of a constant.
	And                 // Dst = Src & Src2.
	Or                  // Dst = Src | Src2.
	Xor                 // Dst = Src ^ Src2.
	Select              // Dst = Src or Src2, by a condition. On x86-64, Src2 may be Mem.
	Compare             // Sets the flags from Src (or Mem) less Src2.
	Call                // To the register Src, or else through Mem, or else to Target.
	Jump                // As a Call, without coming back.
	Branch              // To Target, if a condition holds; cbz and tbz test Src.
	Return              // To the caller.
	Trap                // Does not go on: ud2, int3, hlt, brk, udf.
)

// A Memory operand is the address Base + Index*Scale + Offset. One that is relative
// to the instruction has neither register, and its address in Offset.
type Memory struct {
	Offset      int64
	Base, Index Reg
	Scale       uint8
	ThreadLocal bool // It is relative to fs or gs.
}

// An Instruction is one decoded instruction.
type Instruction struct {
	Address  memory.Address
	Target   memory.Address // Of a direct Call, Jump or Branch.
	Constant int64
	Mem      Memory // Only if HasMem. It is in terms of the registers beforehand.
	// Writes holds the registers that change, Writeback's included. For a Call it
	// leaves out what the callee does.
	Writes RegSet
	// Writeback is added to Mem.Base afterwards. A push is a Store at [rsp-8] with
	// a Writeback of -8.
	Writeback int16

	Op  Op
	Len uint8
	// Size is the width in bytes of the operands, or of what is read if that is
	// narrower. It is 0 if it is not known.
	Size                 uint8
	Dst, Dst2, Src, Src2 Reg
	Shift                uint8 // Of an Insert; or 12 for adrp, whose Address is only a page.
	Signed               bool  // A Load or Move extends the sign.
	HasMem               bool
	Stores               bool // It writes to Mem.
}

// Next returns the address that follows the instruction.
func (in *Instruction) Next() memory.Address { return in.Address + memory.Address(in.Len) }

// IsDirect reports whether the instruction passes control to Target.
func (in *Instruction) IsDirect() bool {
	return in.Op == Branch || (in.Op == Call || in.Op == Jump) && in.Src == NoReg && !in.HasMem
}

// Ends reports whether control never goes on to the next instruction.
func (in *Instruction) Ends() bool {
	return in.Op == Jump || in.Op == Return || in.Op == Trap || in.Op == Invalid
}

// Absolute returns the address of the memory operand, if that needs no register.
func (in *Instruction) Absolute() (memory.Address, bool) {
	m := &in.Mem
	return memory.Address(m.Offset), in.HasMem && m.Base == NoReg && m.Index == NoReg && !m.ThreadLocal
}

func (in *Instruction) set(op Op, dst Reg) {
	in.Op, in.Dst = op, dst
	in.Writes |= dst.Set()
}

// Decode fills in with the instruction at the start of text, which lies at addr
// and is not empty. Its Len is at least 1, and no more than text holds.
func Decode(in *Instruction, arch image.Arch, text []byte, addr memory.Address) {
	*in = Instruction{Address: addr, Op: Other}
	if arch == image.ARM64 {
		decodeARM64(in, text)
	} else {
		decodeAMD64(in, text)
	}
}

// All yields the instructions of text, which lies at addr. Each overwrites the last.
func All(arch image.Arch, text []byte, addr memory.Address) iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		var in Instruction
		for at := 0; at < len(text); at += int(in.Len) {
			Decode(&in, arch, text[at:], addr.Add(int64(at)))
			if !yield(&in) {
				return
			}
		}
	}
}

// Append appends the instructions of text, which lies at addr, to dst.
func Append(dst []Instruction, arch image.Arch, text []byte, addr memory.Address) []Instruction {
	for at := 0; at < len(text); {
		dst = append(dst, Instruction{})
		in := &dst[len(dst)-1]
		Decode(in, arch, text[at:], addr.Add(int64(at)))
		at += int(in.Len)
	}
	return dst
}

// Bytes returns as much of a function's code as the image holds, borrowed.
func Bytes(img *image.Image, f image.Function) []byte {
	text, _ := img.View(f.Address) // What is not mapped has no code.
	return text[:min(uint64(len(text)), f.Size)]
}
