package flow

import (
	"slices"

	"github.com/bonnet/bonnet/code"
)

// maxDepth is the most operations that are followed back from one value.
const maxDepth = 24

// Register returns what r holds.
func (p Point) Register(r code.Reg) Value {
	if r == code.NoReg {
		return Value{Op: Constant}
	}
	return p.holds(location{reg: r})
}

// StackArgument returns the n'th word that a call or a tail jump passes on the stack.
func (p Point) StackArgument(n int) Value {
	sp := p.step().sp
	if sp == noSlot {
		return Value{}
	}
	if p.Instruction().Op != code.Call {
		sp += p.Graph.machine.returnAddress
	}
	return p.holds(location{slot: sp + int32(n)*wordSize})
}

// JustStored returns the word that the point's own block has put at addr since its last
// call, or else an unknown value. Stores through other pointers are taken to go elsewhere.
func (p Point) JustStored(addr Value) Value {
	g := p.Graph
	for i := p.Index - 1; i >= int(g.blocks[p.step().block].start) && g.Code[i].Op != code.Call && g.spend(1); i-- {
		in := &g.Code[i]
		if !in.Stores {
			continue
		}
		to := g.At(i).Address()
		switch distance := addr.Offset - to.Offset; {
		case !to.Base().Equal(addr.Base()) || distance <= -wordSize || distance >= int64(storeSize(in)):
		case in.Size == wordSize && distance == 0 && in.Src != code.NoReg && (in.Op == code.Store || in.Op == code.StorePair):
			return g.At(i).Register(in.Src)
		case in.Size == wordSize && distance == wordSize && in.Op == code.StorePair:
			return g.At(i).Register(in.Src2)
		default:
			return Value{}
		}
	}
	return Value{}
}

// Target returns where a call or a jump leads.
func (p Point) Target() Value {
	switch in := p.Instruction(); {
	case in.IsDirect():
		return Value{Op: Constant, Offset: int64(in.Target)}
	case in.Src != code.NoReg:
		return p.Register(in.Src)
	}
	return p.load(0, wordSize)
}

// Result returns what a call or a tail jump leaves in r.
func (p Point) Result(r code.Reg) Value { return p.result(Result, r) }

// Address returns the address of the instruction's memory operand.
func (p Point) Address() Value {
	mem := p.Instruction().Mem
	if slot := p.step().slot; slot != noSlot {
		return p.Graph.stack(slot)
	}
	if mem.ThreadLocal {
		return Value{}
	}
	base, index := p.Register(mem.Base), p.Register(mem.Index)
	switch {
	case index.Op == Constant:
		return base.Plus(index.Offset*int64(mem.Scale) + mem.Offset)
	case mem.Scale != 1:
		return p.result(Indexed, code.NoReg, base)
	case base.Op == Constant:
		return index.Plus(base.Offset + mem.Offset)
	}
	return p.result(Sum, code.NoReg, base.Base(), index.Base()).Plus(base.Offset + index.Offset + mem.Offset)
}

func (p Point) step() *step {
	if !p.Graph.hasFrame {
		p.Graph.findFrame()
	}
	return &p.Graph.steps[p.Index]
}

func (p Point) holds(loc location) Value {
	g, block := p.Graph, p.step().block
	d, found := g.scan(block, int32(p.Index), loc)
	if found {
		return g.evaluate(d)
	}
	definitions := g.reachingEntry(entryKey{block, d.location})
	if len(definitions) == 1 {
		return g.evaluate(definitions[0])
	}
	values := make([]Value, len(definitions))
	for i, d := range definitions {
		values[i] = g.evaluate(d)
	}
	return g.merge(definitions, values)
}

func (g *Graph) merge(definitions []definition, values []Value) Value {
	if !slices.ContainsFunc(values[1:], func(v Value) bool { return !v.Equal(values[0]) }) {
		return values[0]
	}
	return Value{Op: Merge, term: &term{graph: g, operands: values, merged: definitions}}
}

// evaluate returns what d defines. Within its own definition, as a loop's counter
// is, a value is unknown.
func (g *Graph) evaluate(d definition) Value {
	if v, ok := g.values[d]; ok {
		return v
	}
	unknown := Value{term: &term{graph: g, from: d}}
	if d.untraced || g.depth >= maxDepth {
		return unknown
	}
	if g.values == nil {
		g.values = map[definition]Value{}
	}
	g.values[d] = unknown
	g.depth++
	var v Value
	switch {
	case d.index == none:
		v = g.onEntry(d)
	case d.reg == code.NoReg:
		v = g.At(int(d.index)).stored(d.slot)
	default:
		v = g.At(int(d.index)).computed(d.reg)
	}
	if g.depth--; v.Op == Unknown && v.term == nil {
		return unknown
	}
	g.values[d] = v
	return v
}

func (g *Graph) onEntry(d definition) Value {
	if d.reg == g.machine.sp {
		return g.stack(0)
	}
	above := d.slot - g.machine.returnAddress
	if d.reg == code.NoReg && (above < 0 || above%wordSize != 0) {
		return g.slotContents(d.slot)
	}
	switch g.UsedArguments = true; {
	case g.Caller.Graph != nil && d.reg == code.NoReg:
		return g.Caller.StackArgument(int(above / wordSize))
	case g.Caller.Graph != nil:
		return g.Caller.Register(d.reg)
	case d.reg == code.NoReg:
		return g.slotContents(d.slot)
	}
	return Value{Op: Argument, term: &term{graph: g, from: d}}
}

func (g *Graph) stack(slot int32) Value {
	return Value{Op: Stack, Offset: int64(slot), term: &term{graph: g}}
}

func (g *Graph) slotContents(slot int32) Value { return g.loadFrom(g.stack(slot), wordSize) }

func (g *Graph) loadFrom(addr Value, width uint8) Value {
	return Value{Op: Load, term: &term{graph: g, width: width, operands: []Value{addr}}}
}

// stored returns what the instruction leaves in a slot, other than a register's copy.
func (p Point) stored(slot int32) Value {
	if in := p.Instruction(); in.Op == code.Store && in.Src == code.NoReg && in.Size == wordSize && p.step().slot == slot {
		return Value{Op: Constant, Offset: in.Constant}
	}
	return p.Graph.slotContents(slot)
}

// computed returns what the instruction leaves in r, other than a copy.
func (p Point) computed(r code.Reg) Value {
	in := p.Instruction()
	switch {
	case in.Op == code.Call:
		return p.Result(r)
	case in.Writeback != 0 && r == in.Mem.Base:
		return p.Register(r).Plus(int64(in.Writeback))
	case in.Op == code.LoadPair && r == in.Dst2:
		return p.load(int64(in.Size), in.Size)
	case r != in.Dst:
		return Value{}
	}
	switch in.Op {
	case code.Const:
		if in.Size >= 4 { // A narrower one keeps the rest of the register.
			return Value{Op: Constant, Offset: in.Constant}
		}
	case code.Move:
		if v := p.Register(in.Src); v.Is(Load) && v.term.width <= in.Size {
			return v // A Load does not say how it is extended.
		} else if !in.Signed {
			return narrowed(v, in.Size)
		}
	case code.Insert:
		if v := p.Register(r); v.Op == Constant {
			return Value{Op: Constant, Offset: v.Offset&^(0xffff<<in.Shift) | in.Constant<<in.Shift}
		}
	case code.Load, code.LoadPair:
		return p.load(0, in.Size)
	case code.Address:
		return narrowed(p.Address(), in.Size)
	case code.And:
		mask := Value{Op: Constant, Offset: in.Constant}
		if in.Src2 != code.NoReg {
			mask = p.Register(in.Src2)
		}
		return p.result(Masked, r, p.Register(in.Src), mask)
	case code.Select:
		other := p.Register(in.Src2)
		if in.HasMem {
			other = p.load(0, in.Size)
		}
		d := definition{index: int32(p.Index), location: location{reg: r}}
		return narrowed(p.Graph.merge([]definition{d}, []Value{p.Register(in.Src), other}), in.Size)
	}
	return Value{}
}

func narrowed(v Value, size uint8) Value {
	switch {
	case size == wordSize:
		return v
	case size == 4 && v.Op == Constant:
		return Value{Op: Constant, Offset: int64(uint32(v.Offset))}
	}
	return Value{}
}

// load returns the bytes at an offset from the instruction's memory operand.
func (p Point) load(offset int64, width uint8) Value {
	if slot := p.step().slot; slot != noSlot && width == wordSize {
		return p.holds(location{slot: slot + int32(offset)})
	}
	return p.Graph.loadFrom(p.Address().Plus(offset), width)
}

func (p Point) result(op Op, r code.Reg, operands ...Value) Value {
	from := definition{index: int32(p.Index), location: location{reg: r}}
	return Value{Op: op, term: &term{graph: p.Graph, from: from, operands: operands}}
}
