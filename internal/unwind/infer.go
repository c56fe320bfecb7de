package unwind

import (
	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A depth says how far below the caller's stack pointer three things are. Each is
// 0 if it is not known.
type depth struct {
	rsp, rbp int64
	savedFP  int64 // As in [image.Frame].
}

func (d depth) frame() image.Frame {
	switch {
	case d.rbp > 0 && d.rbp == d.savedFP:
		return image.Frame{Base: image.FramePointer, Size: d.rbp, SavedFP: d.savedFP}
	case d.rsp > 0:
		return image.Frame{Base: image.StackPointer, Size: d.rsp, SavedFP: d.savedFP}
	}
	return image.Frame{}
}

// result returns the depth of what an instruction puts in its destination.
func (d depth) result(in *code.Instruction) int64 {
	from, offset := code.NoReg, int64(0)
	switch {
	case in.Writeback != 0 && in.Dst != code.RBP:
		from, offset = in.Mem.Base, int64(in.Writeback)
	case in.Op == code.Move:
		from = in.Src
	case in.Op == code.Address && in.Mem.Index == code.NoReg:
		from, offset = in.Mem.Base, in.Mem.Offset
	}
	switch {
	case from == code.RSP && d.rsp > 0:
		return d.rsp - offset
	case from == code.RBP && d.rbp > 0:
		return d.rbp - offset
	}
	return 0
}

func (d depth) after(in *code.Instruction) depth {
	next := d
	if in.Op == code.Call {
		return next
	}
	if in.Writes.Has(code.RSP) {
		next.rsp = d.result(in)
	}
	switch pushes := in.Writeback < 0; {
	case pushes && in.Src == code.RBP && d.savedFP == 0:
		next.savedFP = next.rsp
	case in.Writeback > 0 && in.Dst == code.RBP:
		next = depth{rsp: max(d.rsp-memory.WordSize, 0)}
	case in.Writes.Has(code.RBP):
		next.rbp = d.result(in)
	}
	return next
}

// infer follows the stack pointer through a function, and visits each call.
func infer(text []byte, start memory.Address, visit func(image.Function, image.Frame)) {
	type block struct {
		offset uint64
		depth
	}
	var (
		in      code.Instruction
		seen    = make([]bool, len(text))
		pending = []block{{0, depth{rsp: memory.WordSize}}}
		table   depth // At a jump through a table, whose cases no branch leads to.
		cases   []uint64
	)
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for b.offset < uint64(len(text)) && !seen[b.offset] {
			seen[b.offset] = true
			code.Decode(&in, image.AMD64, text[b.offset:], start+memory.Address(b.offset))
			b = block{b.offset + uint64(in.Len), b.after(&in)}
			switch {
			case in.Op == code.Call:
				visit(image.Function{Address: in.Address, Size: uint64(in.Len)}, b.frame())
			case in.IsDirect():
				pending = append(pending, block{uint64(in.Target - start), b.depth})
			case in.Op == code.Jump && b.rsp != memory.WordSize:
				table = b.depth
			}
			if in.Ends() {
				cases = append(cases, b.offset)
				break
			}
		}
		if len(pending) == 0 && table != (depth{}) && len(cases) > 0 {
			pending, cases = append(pending, block{cases[0], table}), cases[1:]
		}
	}
}
