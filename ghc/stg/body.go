package stg

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

// A Body is the code of one procedure. The zero value is ready for [Code.Read], which
// reuses its memory.
type Body struct {
	Instructions []code.Instruction // Without tables and padding.
	Tables       []infotable.Table  // The procedure's own, if it has one, and its continuations'.
	Events       []Event

	mayLoop bool
	graph   flow.Graph
	edges   []code.Instruction
}

// Read fills b with the code of procedure p.
func (c *Code) Read(b *Body, p Procedure) {
	b.Instructions, b.Tables, b.Events, b.edges = b.Instructions[:0], b.Tables[:0], b.Events[:0], b.edges[:0]
	if table, ok := TableAt(c.image, p.Address); ok && p.Type.Valid() {
		b.Tables = append(b.Tables, table)
	}
	b.mayLoop = false
	for r := newReader(c.image, p.Function); r.next(); {
		if r.table.Type.Valid() {
			b.Tables = append(b.Tables, r.table)
		}
		b.Instructions = append(b.Instructions, r.in)
		b.mayLoop = b.mayLoop || mayLeadBack(&r.in, p.Address)
	}
	c.findEvents(b)
}

// mayLeadBack reports whether an instruction may close a loop in the procedure at start.
// Most procedures have none that does, and so need no graph.
func mayLeadBack(in *code.Instruction, start memory.Address) bool {
	switch {
	case in.IsDirect():
		return start <= in.Target && in.Target <= in.Address
	case in.Op == code.Jump: // Perhaps through a table.
		return in.Src != code.NoReg || in.Mem.Index != code.NoReg
	}
	to := Operand(in)
	return start < to && to <= in.Address
}

// LoopDepth returns how many loops lie around instruction i of b. A procedure that calls
// itself is a loop, and so is one whose continuation does.
func (c *Code) LoopDepth(b *Body, i int) int {
	if !b.mayLoop {
		return 0
	}
	if len(b.edges) == 0 {
		b.edges = append(b.edges, b.Instructions...)
		for j := range b.edges {
			// To take a continuation's address is to go there, in the end.
			in := &b.edges[j]
			to := Operand(in)
			_, isLocal := slices.BinarySearchFunc(b.Tables, to, func(t infotable.Table, to memory.Address) int {
				return cmp.Compare(t.Info, to)
			})
			if isLocal && to != b.edges[0].Address {
				*in = code.Instruction{Address: in.Address, Len: in.Len, Op: code.Branch, Target: to}
			}
		}
		b.graph.Reset(image.AMD64, c.image, b.edges)
	}
	if i >= len(b.graph.Code) {
		return 0
	}
	return b.graph.At(i).LoopDepth()
}
