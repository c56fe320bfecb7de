package flow

import (
	"math"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A machine holds what the System V and Arm procedure call standards fix.
type machine struct {
	sp            code.Reg
	clobbered     code.RegSet
	lasting       [3]code.Reg // The stack, frame and base pointers.
	returnAddress int32       // The bytes that a call pushes.
}

func machineOf(arch image.Arch) machine {
	// span returns the registers from first to last.
	span := func(first, last code.Reg) code.RegSet { return last.Set() - first.Set() | last.Set() }
	if arch == image.ARM64 {
		return machine{
			sp: code.SP, lasting: [...]code.Reg{code.SP, code.FP, code.X0 + 19},
			clobbered: span(code.X0, code.X0+18) | code.LR.Set() | span(code.V0, code.V0+7) | span(code.V0+16, code.V0+31),
		}
	}
	return machine{
		sp: code.RSP, lasting: [...]code.Reg{code.RSP, code.RBP, code.RBX}, returnAddress: memory.WordSize,
		clobbered: span(code.RAX, code.RDX) | span(code.RSI, code.R11) | span(code.V0, code.V0+31),
	}
}

// Slots are offsets from the stack pointer on entry.
const (
	noSlot   = math.MinInt32
	maxFrame = 1 << 28
	// realigned is where a frame is taken to go on once its pointer has been rounded down.
	realigned = -maxFrame / 2
)

// A frame says which registers point into the stack, and where.
type frame struct {
	known  code.RegSet
	offset [code.NumRegs]int32
}

func (f *frame) plus(r code.Reg, offset int64) int32 {
	if sum := int64(f.offset[r]) + offset; f.known.Has(r) && -maxFrame < sum && sum < maxFrame {
		return int32(sum)
	}
	return noSlot
}

func (f *frame) set(r code.Reg, slot int32) {
	if slot != noSlot {
		f.known, f.offset[r] = f.known|r.Set(), slot
	}
}

// findFrame gives each access to the stack its slot. A block takes the pointers
// that last from the first block found to lead to it: compilers keep them alike.
func (g *Graph) findFrame() {
	g.hasFrame = true
	for i := range g.steps {
		g.steps[i].slot, g.steps[i].sp = noSlot, noSlot
	}
	type visit struct {
		block   int32
		lasting [len(machine{}.lasting)]int32
	}
	var f frame
	seen, pending := make([]bool, len(g.blocks)), []visit{{0, [...]int32{0, noSlot, noSlot}}}
	for seen[0] = true; len(pending) > 0; {
		v := pending[len(pending)-1]
		pending, f.known = pending[:len(pending)-1], 0
		for i, r := range g.machine.lasting {
			f.set(r, v.lasting[i])
		}
		b := &g.blocks[v.block]
		for i := b.start; i < b.end; i++ {
			g.advance(&f, &g.Code[i], &g.steps[i])
		}
		for i, r := range g.machine.lasting {
			v.lasting[i] = f.plus(r, 0)
		}
		for e := b.firstOut; e != none; e = g.edges[e].nextOut {
			if v.block = g.edges[e].to; !seen[v.block] {
				seen[v.block], pending = true, append(pending, v)
			}
		}
	}
}

func (g *Graph) advance(f *frame, in *code.Instruction, s *step) {
	s.sp = f.plus(g.machine.sp, 0)
	if in.HasMem && in.Mem.Index == code.NoReg {
		s.slot = f.plus(in.Mem.Base, in.Mem.Offset)
	}
	r, slot := in.Dst, int32(noSlot)
	switch {
	case in.Writeback != 0:
		r, slot = in.Mem.Base, f.plus(in.Mem.Base, int64(in.Writeback))
	case in.Op == code.Address:
		slot = s.slot
	case in.Op == code.Move:
		slot = f.plus(in.Src, 0)
	case in.Op == code.And && r == g.machine.sp && f.known.Has(in.Src):
		slot = realigned
	case in.Op == code.Call:
		s.lentFrom = int32(len(g.lent))
		for r := range (f.known & g.machine.clobbered).All() {
			g.lent = append(g.lent, f.offset[r])
			s.lentCount++
		}
	}
	// The copies from which a frame grows by a variable amount point at none of its slots.
	if r == g.machine.sp && slot == noSlot {
		for other := range (f.known & g.machine.clobbered).All() {
			if f.offset[other] == s.sp {
				f.known &^= other.Set()
			}
		}
	}
	f.known &^= s.writes
	f.set(r, slot)
}
