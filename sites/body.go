package sites

import (
	"strings"
	"sync"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

// A body is a decoded function.
type body struct {
	flow.Graph
	bounds image.Function
}

var bodies = sync.Pool{New: func() any { return new(body) }}

// open decodes a function. The caller closes it.
func (s *search) open(fn image.Function) *body {
	b := bodies.Get().(*body)
	instructions := code.Append(b.Code[:0], s.image.Arch, code.Bytes(s.image, fn), fn.Address)
	if s.image.Format == image.MachO {
		s.dropStackProbes(instructions)
	}
	b.bounds = fn
	b.Reset(s.image.Arch, s.image, instructions)
	s.budget -= len(b.Code)
	return b
}

func (b *body) close() { bodies.Put(b) }

// leaves reports whether an instruction is a call, or a jump that may be a tail call.
func (b *body) leaves(i int) bool {
	switch in := &b.Code[i]; in.Op {
	case code.Call:
		return true
	case code.Jump, code.Branch:
		return !b.At(i).IsTableJump() && (!in.IsDirect() || uint64(in.Target-b.bounds.Address) >= b.bounds.Size)
	}
	return false
}

// dropStackProbes makes nothing of the calls of Darwin's stack probe, which unlike
// other functions keeps every register. Generic code calls it for each local value.
func (f *Finder) dropStackProbes(instructions []code.Instruction) {
	const scratch = code.X0 + 16
	for i := 2; i < len(instructions); i++ {
		in := &instructions[i]
		if in.Op != code.Call {
			continue
		}
		var callee memory.Pointer
		if page, load := &instructions[i-2], &instructions[i-1]; in.Src == scratch && page.Op == code.Address && load.Op == code.Load {
			callee, _ = f.linkage.Slot(memory.Address(page.Mem.Offset + load.Mem.Offset))
		} else if in.IsDirect() && f.image.Arch == image.AMD64 {
			callee = f.directly(in.Target).Pointer
		}
		if strings.HasSuffix(callee.Symbol, "_chkstk_darwin") {
			*in = code.Instruction{Address: in.Address, Len: in.Len, Op: code.Nop}
		}
	}
}
