package code

// access decodes the loads and stores.
func (w arm64Word) access(in *Instruction) {
	in.HasMem, in.Mem.Base, in.Size = true, w.regOrSP(fieldN), 1<<w.bits(30, 2)
	switch {
	case w.is(0x38000000, 0x38000000):
		w.single(in)
	case w.is(0x38000000, 0x28000000):
		w.pair(in)
	case w.is(0x3b000000, 0x18000000):
		w.literal(in)
	case w.is(0x3f000000, 0x08000000):
		w.ordered(in)
	case w.is(0x3f200c00, 0x19000000): // ldapur and stlur.
		in.Mem.Offset = w.signed(12, 9)
		w.transfer(in)
	case w.is(0xbe000000, 0x0c000000): // Up to four vectors, or a lane of each.
		in.Size, in.Stores = 0, !w.bit(22)
		for i := Reg(0); i < 4 && !in.Stores; i++ {
			in.Writes |= (V0 + (w.vector(fieldD)-V0+i)%32).Set()
		}
		if w.bit(23) {
			in.Writes |= in.Mem.Base.Set()
		}
	default: // Memory tags, and whole copies.
		in.Size, in.Stores = 0, true
		in.Writes = SetOf(w.reg(fieldD), w.reg(fieldN), w.reg(fieldM))
	}
}

// transfer decodes the direction and width that the forms with one register share.
func (w arm64Word) transfer(in *Instruction) {
	opc := w.bits(22, 2)
	if w.bit(26) && opc >= 2 {
		in.Size, opc = 16, opc&1
	}
	switch {
	case opc == 0:
		in.Op, in.Src, in.Stores = Store, w.data(fieldD), true
	case opc >= 2 && in.Size == 8: // prfm.
		in.Op = Nop
	default:
		in.set(Load, w.data(fieldD))
		in.Signed = opc >= 2
	}
}

func (w arm64Word) single(in *Instruction) {
	const postIndex, byRegister, preIndex = 1, 2, 3
	switch form := w.bits(10, 2); {
	case w.bit(24):
		w.transfer(in)
		in.Mem.Offset = int64(w.bits(10, 12)) * int64(in.Size)
	case !w.bit(21):
		w.transfer(in)
		in.index(w.signed(12, 9), form == preIndex, form == postIndex)
	case form == byRegister:
		w.transfer(in)
		if in.Mem.Index, in.Mem.Scale = w.reg(fieldM), 1; w.bit(12) {
			in.Mem.Scale = in.Size
		}
	case form != 0: // ldraa and ldrab.
		in.set(Load, w.reg(fieldD))
		in.index((w.signed(22, 1)<<9|int64(w.bits(12, 9)))*8, form == preIndex, false)
	case w.bits(12, 4) == 0b1100: // ldapr.
		in.set(Load, w.reg(fieldD))
	default: // Atomic arithmetic, and swp.
		in.Writes, in.Stores = w.reg(fieldD).Set(), true
	}
}

// index applies an offset, and moves the base by it before or after the access.
func (in *Instruction) index(offset int64, before, after bool) {
	if !after {
		in.Mem.Offset = offset
	}
	if before || after {
		in.Writeback = int16(offset)
		in.Writes |= in.Mem.Base.Set()
	}
}

func (w arm64Word) pair(in *Instruction) {
	const postIndex, preIndex = 1, 3
	if in.Size = w.size(); w.bit(26) {
		in.Size = 4 << w.bits(30, 2)
	}
	if w.bit(22) {
		in.set(LoadPair, w.data(fieldD))
		in.Dst2, in.Signed = w.data(fieldT2), w.bit(30) && !w.bit(26)
		in.Writes |= in.Dst2.Set()
	} else {
		in.Op, in.Src, in.Src2, in.Stores = StorePair, w.data(fieldD), w.data(fieldT2), true
	}
	form := w.bits(23, 2)
	in.index(w.signed(15, 7)*int64(in.Size), form == preIndex, form == postIndex)
}

func (w arm64Word) literal(in *Instruction) {
	in.Mem = Memory{Offset: int64(in.Address) + w.signed(5, 19)*arm64Len}
	switch opc := w.bits(30, 2); {
	case opc == 3: // prfm.
		in.Op = Nop
		return
	case opc == 2 && !w.bit(26):
		in.Size, in.Signed = 4, true
	default:
		in.Size = 4 << opc
	}
	in.set(Load, w.data(fieldD))
}

// ordered decodes the exclusive, acquiring and releasing forms, and cas.
func (w arm64Word) ordered(in *Instruction) {
	plain, loads, paired := w.bit(23), w.bit(22), w.bit(21)
	switch status := w.reg(fieldM); {
	case paired && plain: // cas.
		in.Writes, in.Stores = status.Set(), true
	case paired && !w.bit(31): // casp.
		in.Size, in.Writes, in.Stores = 8*in.Size, SetOf(status, (status+1)%SP), true
	case paired && loads:
		in.set(LoadPair, w.reg(fieldD))
		in.Dst2 = w.reg(fieldT2)
		in.Writes |= in.Dst2.Set()
	case loads:
		in.set(Load, w.reg(fieldD))
	case plain:
		in.Op, in.Src, in.Stores = Store, w.reg(fieldD), true
	default: // An exclusive store, which may fail.
		if in.Writes, in.Stores = status.Set(), true; paired {
			in.Size *= 2
		}
	}
}
