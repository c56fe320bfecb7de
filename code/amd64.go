package code

// What each opcode writes, sixteen to a row:
//
//	.  nothing             r  ModRM's register    e  ModRM's other operand    x  both
//	a  rax                 A  rax and rdx         d  rdx                      c  rcx
//	o  the opcode's own    O  that and rax        E  as e, and rax            s  rsp
//	S  those of strings    k  a system call's     f  rsp and rbp              m  as e, if in memory
//	v  as r, a vector      w  as e, a vector
const (
	plainWrites = "" +
		"eerraa..eerraa.." + "eerraa..eerraa.." + "eerraa..eerraa.." + "eerraa.........." + // 00
		"................" + "ssssssssssssssss" + "...r....srsrSSSS" + "................" + // 40
		"ee.e..xxeerrer.e" + "OOOOOOOOad..ss.a" + "aa..SSSS..SSSSSS" + "oooooooooooooooo" + // 80
		"ee....eeff...k.." + "eeee...a.m.m.m.m" + "ccc.aa......aa.." + "..............ee" //   C0
	escapedWrites = "" +
		"ekrr.k.........." + "vwvwvvvw........" + "ee......vwvwrr.." + ".AAA............" + // 0F 00
		"rrrrrrrrrrrrrrrr" + "rvvvvvvvvvvvvvvv" + "vvvvvvvvvvvvvvvv" + "vwwwvvv.vv..vvew" + // 0F 40
		"................" + "eeeeeeeeeeeeeeee" + "ssk.ee..ss.eeemr" + "EErerrrrr.eerrrr" + // 0F 80
		"xxvevrvkoooooooo" + "vvvvvvwrvvvvvvvv" + "vvvvvvvwvvvvvvvv" + "vvvvvvv.vvvvvvv." //   0F C0
)

// The arithmetic that opcodes below 0x40, and the group at 0x80, share.
const (
	aluAdd = iota
	aluOr
	_
	_
	aluAnd
	aluSub
	aluXor
	aluCompare
)

// An amd64Decoder gives a parsed instruction its meaning.
type amd64Decoder struct {
	amd64Format
	in *Instruction
}

func decodeAMD64(in *Instruction, text []byte) {
	d := amd64Decoder{in: in}
	if !d.parse(text) {
		in.Op, in.Len = Invalid, 1
		return
	}
	in.Len, in.Size, in.Constant = uint8(d.length), d.size(), d.constant
	if d.hasMem {
		in.HasMem, in.Mem = true, d.mem
		if d.relative {
			in.Mem.Offset += int64(in.Next())
		}
	}
	switch {
	case d.evex: // Its offsets are scaled by a width that only the opcode tells.
		in.Writes, in.Size = ^(V0.Set()-1)|d.general(d.reg).Set()|d.general(d.rm).Set(), 0
		in.HasMem = d.relative
	case d.opcodeMap == mapPlain:
		d.plain()
	case d.opcodeMap == map0F:
		d.escaped()
	default:
		d.extended()
	}
}

// general returns a register by number. Without REX, bytes 4 to 7 are ah to bh.
func (d *amd64Decoder) general(n byte) Reg {
	if d.isHighByte(n) {
		n -= 4
	}
	return RAX + Reg(n)
}

func (d *amd64Decoder) isHighByte(n byte) bool { return d.in.Size == 1 && d.rex == 0 && n >= 4 }

// operand returns ModRM's other operand, or NoReg if that is in memory.
func (d *amd64Decoder) operand() Reg {
	if d.hasMem {
		return NoReg
	}
	return d.general(d.rm)
}

func (d *amd64Decoder) opcodeRegister() byte { return d.opcode&7 | d.rex&rexB<<3 }

// bytesIfEven applies the rule of most opcodes: the even one of a pair is on bytes.
func (d *amd64Decoder) bytesIfEven() {
	if d.opcode&1 == 0 {
		d.in.Size = 1
	}
}

func (d *amd64Decoder) plain() {
	in := d.in
	switch op := d.opcode; op {
	case 0x88, 0x89:
		d.bytesIfEven()
		d.move(d.operand(), d.general(d.reg))
	case 0x8a, 0x8b:
		d.bytesIfEven()
		d.move(d.general(d.reg), d.operand())
	case 0x63:
		dst := d.general(d.reg)
		in.Size, in.Signed = 4, true
		d.move(dst, d.operand())
	case 0x8d:
		if in.set(Address, d.general(d.reg)); !d.hasMem {
			*in = Instruction{Address: in.Address, Len: 1}
		}
	case 0x80, 0x81, 0x83:
		d.bytesIfEven()
		d.arithmetic(d.digit(), d.operand(), NoReg)
	case 0xc6, 0xc7:
		if d.bytesIfEven(); d.digit() == 0 {
			d.moveConstant(d.rm)
		}
	case 0x68, 0x6a:
		d.push(NoReg)
	case 0x90:
		if in.Op = Nop; d.rex&rexB != 0 {
			in.Op, in.Writes = Other, SetOf(RAX, R8)
		}
	case 0xc2, 0xc3, 0xca, 0xcb, 0xcf:
		in.Op = Return
	case 0xcc, 0xf4:
		in.Op = Trap
	case 0xe8:
		d.transfer(Call)
	case 0xe9, 0xeb:
		d.transfer(Jump)
	case 0xe0, 0xe1, 0xe2, 0xe3:
		d.transfer(Branch)
		d.write(plainWrites[op])
	case 0xf6, 0xf7: // test, test, not, neg, then multiplication and division.
		d.bytesIfEven()
		d.write("..eeAAAA"[d.digit()])
	case 0xfe, 0xff:
		d.lastGroup()
	case 0x86, 0xc0, 0xd0, 0xd2:
		in.Size = 1
		d.write(plainWrites[op])
	default:
		d.plainRow()
	}
}

// plainRow decodes the opcodes that come in runs.
func (d *amd64Decoder) plainRow() {
	switch op := d.opcode; {
	case op < 0x40:
		d.bytesIfEven()
		switch op & 6 {
		case 0:
			d.arithmetic(op>>3, d.operand(), d.general(d.reg))
		case 2:
			d.arithmetic(op>>3, d.general(d.reg), d.operand())
		default:
			d.arithmetic(op>>3, RAX, NoReg)
		}
	case op&0xf8 == 0x50:
		d.push(d.general(d.opcodeRegister()))
	case op&0xf8 == 0x58:
		d.onStack(0, 8)
		d.in.set(Load, d.general(d.opcodeRegister()))
	case op&0xf0 == 0x70:
		d.transfer(Branch)
	case op&0xf0 == 0xb0:
		if op < 0xb8 {
			d.in.Size = 1
		}
		d.moveConstant(d.opcodeRegister())
	default:
		d.write(plainWrites[op])
	}
}

func (d *amd64Decoder) lastGroup() {
	in := d.in
	d.bytesIfEven()
	switch digit := d.digit(); {
	case digit < 2: // inc and dec.
		in.Constant = 1
		d.arithmetic(digit*aluSub, d.operand(), NoReg)
	case digit == 7 || d.opcode == 0xfe:
		*in = Instruction{Address: in.Address, Len: 1}
	case digit < 4:
		in.Op, in.Size, in.Src = Call, 8, d.operand()
	case digit < 6:
		in.Op, in.Size, in.Src = Jump, 8, d.operand()
	case d.hasMem: // A push from memory to memory.
		in.Size, in.Writes = 8, RSP.Set()
	default:
		d.push(d.operand())
	}
}

func (d *amd64Decoder) escaped() {
	in := d.in
	switch op := d.opcode; {
	case op&0xf0 == 0x80:
		d.transfer(Branch)
	case op&0xf0 == 0x40 && d.vectorSize == 0:
		in.set(Select, d.general(d.reg))
		in.Src, in.Src2 = in.Dst, d.operand()
	case op&0xf6 == 0xb6: // movzx and movsx.
		dst := d.general(d.reg)
		in.Size, in.Signed = 1+op&1, op&8 != 0
		if d.move(dst, d.operand()); !d.hasMem && d.isHighByte(d.rm) {
			in.Op = Other
		}
	case op&0xf8 == 0x18:
		in.Op, in.HasMem = Nop, false
	case op == 0x0b, op == 0xb9, op == 0xff:
		in.Op, in.HasMem = Trap, false
	case op&0xf0 == 0x90, op == 0xb0, op == 0xc0:
		in.Size = 1
		d.write(escapedWrites[op])
	default:
		d.vector()
	}
}

// vector decodes the moves of whole vectors and of their low lanes, with which
// values are copied and spilled.
func (d *amd64Decoder) vector() {
	in := d.in
	whole := max(d.vectorSize, 16)
	reg, operand := V0+Reg(d.reg), V0+Reg(d.rm)
	stores := escapedWrites[d.opcode] != 'v'
	switch op := d.opcode; {
	case op == 0x10, op == 0x11:
		in.Size = [...]uint8{whole, whole, prefixF3: 4, prefixF2: 8}[d.prefix]
	case op == 0x28, op == 0x29, (op == 0x6f || op == 0x7f) && d.prefix != 0:
		in.Size = whole
	case op == 0x7e && d.prefix == prefixF3, op == 0xd6 && d.prefix == prefix66:
		in.Size, stores = 8, op == 0xd6
	case (op == 0x6e || op == 0x7e) && d.prefix == prefix66:
		in.Size = max(in.Size, 4)
		operand = d.operand()
	case (op == 0x57 || op == 0xef) && !d.hasMem && d.rm == d.reg && (d.vectorSize == 0 || d.extra == d.rm):
		in.Size = whole
		in.set(Const, reg)
		return
	default:
		d.write(escapedWrites[op])
		return
	}
	if d.hasMem {
		operand = NoReg
	}
	if stores {
		d.move(operand, reg)
	} else {
		d.move(reg, operand)
	}
}

// extended decodes the maps 0F 38 and 0F 3A, which are mostly on vectors.
func (d *amd64Decoder) extended() {
	switch op := d.opcode; {
	case d.opcodeMap == map0F38 && op >= 0xf0: // movbe, crc32, adcx and bit manipulation.
		if op == 0xf1 && d.prefix != prefixF2 {
			d.write('e')
		} else if op != 0xf3 {
			d.write('r')
		}
		if d.vectorSize != 0 && (op == 0xf3 || op == 0xf6) {
			d.in.Writes |= d.general(d.extra).Set()
		}
	case d.opcodeMap == map0F38 && (op == 0x2e || op == 0x2f || op == 0x8e):
		d.write('w')
	case d.opcodeMap != map0F3A:
		d.write('v')
	case op >= 0x14 && op <= 0x17:
		d.write('e')
	case op == 0x19, op == 0x1d, op == 0x39:
		d.write('w')
	case op == 0x61, op == 0x63:
		d.write('c')
	case op == 0xf0:
		d.write('r')
	default:
		d.write('v')
	}
}

// move decodes a copy, in which NoReg is the memory operand.
func (d *amd64Decoder) move(dst, src Reg) {
	in := d.in
	in.Src = src
	switch {
	case dst == NoReg:
		in.Op, in.Stores = Store, true
	case src == NoReg:
		in.set(Load, dst)
	default:
		in.set(Move, dst)
	}
	if d.opcodeMap == mapPlain && (d.isHighByte(d.reg) || !d.hasMem && d.isHighByte(d.rm)) {
		in.Op = Other
	}
}

func (d *amd64Decoder) moveConstant(register byte) {
	in := d.in
	switch {
	case d.hasMem:
		in.Op, in.Stores = Store, true
	case d.isHighByte(register):
		in.Writes = d.general(register).Set()
	default:
		in.set(Const, d.general(register))
		if in.Size < 8 {
			in.Constant &= 1<<(8*in.Size) - 1
		}
	}
}

// arithmetic decodes dst = dst op src. NoReg is the memory operand, or else the constant.
func (d *amd64Decoder) arithmetic(op byte, dst, src Reg) {
	in := d.in
	if op == aluCompare {
		if dst == NoReg || src != NoReg || !d.hasMem {
			in.Op, in.Src, in.Src2 = Compare, dst, src
		}
		return
	}
	in.Writes, in.Stores = dst.Set(), dst == NoReg
	if d.hasMem || in.Size < 4 {
		return
	}
	switch {
	case dst == src && (op == aluXor || op == aluSub):
		in.set(Const, dst)
	case op == aluAdd, op == aluSub && src == NoReg:
		in.set(Address, dst)
		in.HasMem, in.Mem = true, Memory{Base: dst, Index: src, Scale: 1, Offset: in.Constant}
		if op == aluSub {
			in.Mem.Offset = -in.Constant
		}
	case op == aluAnd, op == aluOr, op == aluXor:
		in.set([...]Op{aluAnd: And, aluOr: Or, aluXor: Xor}[op], dst)
		in.Src, in.Src2 = dst, src
	}
}

func (d *amd64Decoder) push(src Reg) {
	d.onStack(-8, -8)
	d.in.Op, d.in.Src, d.in.Stores = Store, src, true
}

func (d *amd64Decoder) onStack(offset int64, writeback int16) {
	in := d.in
	in.HasMem, in.Mem, in.Size = true, Memory{Base: RSP, Offset: offset}, 8
	in.Writeback, in.Writes = writeback, RSP.Set()
}

func (d *amd64Decoder) transfer(op Op) {
	d.in.Op, d.in.Target, d.in.Constant = op, d.in.Next().Add(d.constant), 0
}

// write records the effect of one letter of the tables above.
func (d *amd64Decoder) write(letter byte) {
	in := d.in
	switch letter {
	case 'r':
		in.Writes |= d.general(d.reg).Set()
	case 'e':
		in.Writes |= d.operand().Set()
		in.Stores = d.hasMem
	case 'x':
		d.write('r')
		d.write('e')
	case 'E':
		d.write('a')
		d.write('e')
	case 'O':
		d.write('a')
		d.write('o')
	case 'o':
		in.Writes |= d.general(d.opcodeRegister()).Set()
	case 'm':
		in.Stores, in.Size = d.hasMem, 0
	case 'v':
		in.Writes, in.Size = (V0 + Reg(d.reg)).Set(), 0
	case 'w':
		if in.Stores, in.Size = d.hasMem, 0; !d.hasMem {
			in.Writes = SetOf(V0+Reg(d.rm), V0+Reg(d.extra))
		}
	case 'a':
		in.Writes |= RAX.Set()
	case 'c':
		in.Writes |= RCX.Set()
	case 'd':
		in.Writes |= RDX.Set()
	case 's':
		in.Writes |= RSP.Set()
	case 'A':
		in.Writes |= SetOf(RAX, RDX)
	case 'f':
		in.Writes |= SetOf(RSP, RBP)
	case 'S':
		in.Writes |= SetOf(RAX, RCX, RSI, RDI)
	case 'k':
		in.Writes |= SetOf(RAX, RBX, RCX, RDX, R11)
		in.Stores = d.hasMem
	}
}
