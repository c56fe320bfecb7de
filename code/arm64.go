package code

import (
	"encoding/binary"
	"math/bits"
)

// An arm64Word is one instruction. The classes and their fields are those of the
// Arm Architecture Reference Manual, chapter C4.
type arm64Word uint32

const arm64Len = 4

// Where the registers are.
const (
	fieldD  = 0 // Also Rt.
	fieldN  = 5
	fieldT2 = 10
	fieldM  = 16 // Also Rs.
)

func (w arm64Word) is(mask, value arm64Word) bool { return w&mask == value }
func (w arm64Word) bit(at uint) bool              { return w>>at&1 != 0 }
func (w arm64Word) bits(at, n uint) uint32        { return uint32(w) >> at & (1<<n - 1) }
func (w arm64Word) signed(at, n uint) int64       { return int64(int32(w) << (32 - at - n) >> (32 - n)) }

// regOrSP reads a field in which 31 is the stack pointer.
func (w arm64Word) regOrSP(at uint) Reg { return X0 + Reg(w.bits(at, 5)) }

// reg reads a field in which 31 is the zero register.
func (w arm64Word) reg(at uint) Reg { return w.regOrSP(at) % SP }

func (w arm64Word) vector(at uint) Reg { return V0 + Reg(w.bits(at, 5)) }

// data reads a register that is loaded or stored.
func (w arm64Word) data(at uint) Reg {
	if w.bit(26) {
		return w.vector(at)
	}
	return w.reg(at)
}

func (w arm64Word) size() uint8 { return 4 << w.bits(31, 1) }

func decodeARM64(in *Instruction, text []byte) {
	if len(text) < arm64Len {
		in.Op, in.Len = Invalid, uint8(len(text))
		return
	}
	in.Len = arm64Len
	switch w := arm64Word(binary.LittleEndian.Uint32(text)); w.bits(25, 4) {
	case 0b1000, 0b1001:
		w.withConstant(in)
	case 0b1010, 0b1011:
		w.control(in)
	case 0b0100, 0b0110, 0b1100, 0b1110:
		w.access(in)
	case 0b0101, 0b1101:
		w.withRegisters(in)
	case 0b0111, 0b1111:
		w.floating(in)
	case 0b0010: // Scalable vectors.
		in.Writes = w.reg(fieldD).Set() | w.vector(fieldD).Set()
	default:
		if in.Op = Invalid; w>>16 == 0 {
			in.Op = Trap // udf.
		}
	}
}

func (w arm64Word) withConstant(in *Instruction) {
	in.Size = w.size()
	switch opc := w.bits(29, 2); w.bits(23, 3) {
	case 0b000, 0b001: // adr and adrp.
		base, offset := int64(in.Address), w.signed(5, 19)<<2|int64(opc)
		if w.bit(31) {
			base, offset, in.Shift = base&^0xfff, offset<<12, 12
		}
		in.set(Address, w.reg(fieldD))
		in.Size, in.HasMem, in.Mem.Offset = 8, true, base+offset
	case 0b010:
		w.addConstant(in)
	case 0b100:
		in.Src, in.Constant = w.reg(fieldN), w.bitmask()
		switch {
		case opc == 3: // ands.
			in.set(And, w.reg(fieldD))
		case opc == 1 && in.Src == NoReg:
			in.set(Const, w.regOrSP(fieldD))
		default:
			in.set([...]Op{And, Or, Xor}[opc], w.regOrSP(fieldD))
		}
	case 0b101:
		const movn, movk = 0, 3
		shift, half := uint8(16*w.bits(21, 2)), int64(w.bits(5, 16))
		if opc == movk {
			in.set(Insert, w.reg(fieldD))
			in.Constant, in.Shift = half, shift
			return
		}
		in.set(Const, w.reg(fieldD))
		if in.Constant = half << shift; opc == movn {
			in.Constant = ^in.Constant
		}
		if in.Size == 4 {
			in.Constant = int64(uint32(in.Constant))
		}
	default:
		if in.Writes = w.reg(fieldD).Set(); w.is(0xfffffc00, 0x93407c00) { // sxtw.
			in.Op, in.Dst, in.Src, in.Size, in.Signed = Move, w.reg(fieldD), w.reg(fieldN), 4, true
		}
	}
}

func (w arm64Word) addConstant(in *Instruction) {
	constant := int64(w.bits(10, 12)) << (12 * w.bits(22, 1))
	if w.bit(30) {
		constant = -constant
	}
	dst, src := w.regOrSP(fieldD), w.regOrSP(fieldN)
	switch {
	case w.bit(29) && dst == SP:
		in.Op, in.Src, in.Constant = Compare, src, -constant
	case constant == 0 && (dst == SP || src == SP):
		in.set(Move, dst)
		in.Src = src
	default:
		in.set(Address, dst)
		in.HasMem, in.Mem = true, Memory{Base: src, Offset: constant}
	}
}

// bitmask expands the constant of a logical instruction: a rotated run of ones, repeated.
func (w arm64Word) bitmask() int64 {
	ones, rotation := w.bits(10, 6), w.bits(16, 6)
	width := uint32(1) << max(bits.Len32(w.bits(22, 1)<<6|^ones&63)-1, 0)
	mask := uint64(2)<<(ones&(width-1)) - 1
	for ; width < 64; width *= 2 {
		mask |= mask << width
	}
	mask = bits.RotateLeft64(mask, -int(rotation))
	if w.size() == 4 {
		mask = uint64(uint32(mask))
	}
	return int64(mask)
}

func (w arm64Word) control(in *Instruction) {
	switch {
	case w.is(0x7c000000, 0x14000000): // b and bl.
		in.Op, in.Target = Jump, in.Address.Add(w.signed(0, 26)*arm64Len)
		if w.bit(31) {
			in.Op, in.Writes = Call, LR.Set()
		}
	case w.is(0xff000000, 0x54000000): // b.cond.
		in.Op, in.Target = Branch, in.Address.Add(w.signed(5, 19)*arm64Len)
	case w.is(0x7e000000, 0x34000000): // cbz and cbnz.
		in.Op, in.Src, in.Target = Branch, w.reg(fieldD), in.Address.Add(w.signed(5, 19)*arm64Len)
	case w.is(0x7e000000, 0x36000000): // tbz and tbnz.
		in.Op, in.Src, in.Target = Branch, w.reg(fieldD), in.Address.Add(w.signed(5, 14)*arm64Len)
	case w.is(0xfe000000, 0xd6000000): // br, blr and ret.
		switch w.bits(21, 3) {
		case 0:
			in.Op, in.Src = Jump, w.regOrSP(fieldN)
		case 1:
			in.Op, in.Src, in.Writes = Call, w.regOrSP(fieldN), LR.Set()
		default:
			in.Op = Return
		}
	case w.is(0xffe00000, 0xd4200000), w.is(0xffe00000, 0xd4400000): // brk and hlt.
		in.Op, in.Constant = Trap, int64(w.bits(5, 16))
	case w.is(0xff000000, 0xd4000000): // svc.
		in.Writes = SetOf(X0, X0+1)
	case w.is(0xfffff01f, 0xd503201f): // Hints.
		in.Op = Nop
	case w.is(0xffe00000, 0xd5200000): // mrs.
		in.Writes = w.reg(fieldD).Set()
	}
}

func (w arm64Word) withRegisters(in *Instruction) {
	dst, first, second := w.reg(fieldD), w.reg(fieldN), w.reg(fieldM)
	in.Size, in.Writes = w.size(), dst.Set()
	switch {
	case w.is(0x1fe0fc00, 0x0a000000): // Logic, with nothing shifted or inverted.
		op := [...]Op{And, Or, Xor, And}[w.bits(29, 2)]
		if op == Or && first == NoReg {
			if op, first, second = Move, second, NoReg; first == NoReg {
				op = Const
			}
		}
		in.set(op, dst)
		in.Src, in.Src2 = first, second
	case w.is(0x7fe0fc1f, 0x6b00001f): // cmp.
		in.Op, in.Src, in.Src2 = Compare, first, second
	case w.is(0x5fe0e000, 0x0b000000): // add, with a small shift to the left.
		in.set(Address, dst)
		in.HasMem, in.Mem = true, Memory{Base: first, Index: second, Scale: 1 << w.bits(10, 3)}
	case w.is(0x3f200000, 0x0b200000): // add and sub of an extended register.
		in.Writes = w.regOrSP(fieldD).Set()
	case w.is(0x7fe00c00, 0x1a800000): // csel.
		in.set(Select, dst)
		in.Src, in.Src2 = first, second
	case w.is(0x1fe00000, 0x1a400000): // ccmp and ccmn.
		in.Writes = 0
	case w.is(0xffff0000, 0xdac10000): // pac, aut and xpac.
		in.Op, in.Writes = Nop, 0
	}
}

func (w arm64Word) floating(in *Instruction) {
	switch {
	case w.is(0x7f3efc00, 0x1e260000): // fmov to or from a general register.
		in.Size = w.size()
		if !w.bit(16) {
			in.set(Move, w.reg(fieldD))
			in.Src = w.vector(fieldN)
		} else if in.Src = w.reg(fieldN); in.Src == NoReg {
			in.set(Const, w.vector(fieldD))
		} else {
			in.set(Move, w.vector(fieldD))
		}
	case w.is(0xffffffe0, 0x6f00e400): // movi of zero.
		in.Size = 16
		in.set(Const, w.vector(fieldD))
	case w.is(0x5f20fc00, 0x1e200000), w.is(0x5f200000, 0x1e000000): // Conversions.
		if opcode := w.bits(16, 3); opcode == 2 || opcode == 3 || opcode == 7 {
			in.Writes = w.vector(fieldD).Set()
		} else {
			in.Writes = w.reg(fieldD).Set()
		}
	case w.is(0xbfe0ec00, 0x0e002c00): // smov and umov.
		in.Writes = w.reg(fieldD).Set()
	case w.is(0x5f203c00, 0x1e202000), w.is(0x5f200c00, 0x1e200400): // fcmp and fccmp.
	default:
		in.Writes = w.vector(fieldD).Set()
	}
}
