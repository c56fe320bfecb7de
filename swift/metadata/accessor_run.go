package metadata

import (
	"maps"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// An accessor builds its type from smaller ones with a few calls of the runtime.
// Where no symbol spells the result, bonnet follows those calls, with types in
// place of their metadata.

// A value is what a register or a stack slot holds.
type value struct {
	kind   valueKind
	offset int64  // a number, or the distance from what kind names
	symbol string // of an importedValue
	typ    *demangle.Node
}

type valueKind uint8

const (
	unsetValue valueKind = iota // nothing has written it since the last call
	unknownValue
	numberValue
	importedValue
	stackValue
	argumentsValue // the generic arguments of the type that has the field
	typeValue
)

func number(n int64) value { return value{kind: numberValue, offset: n} }

func (v value) plus(n int64) value {
	if v.kind == unsetValue || v.kind == typeValue && n != 0 {
		return value{kind: unknownValue}
	}
	v.offset += n
	return v
}

// A run is one accessor's evaluation.
type run struct {
	*Catalog
	owner *Context // whose generic arguments it is given; may be nil
	steps int

	arguments []code.Reg
	result    code.Reg
	sp        code.Reg
}

// A machine is the state along one path through an accessor.
type machine struct {
	regs  [code.NumRegs]value
	stack map[int64]value
}

const (
	maxAccessorSteps = 4000
	maxAccessorDepth = 8
)

// runAccessor returns the type that the function at addr makes, or nil.
func (c *Catalog) runAccessor(addr memory.Address, owner *Context) *demangle.Node {
	r := run{
		Catalog: c, owner: owner, result: code.RAX, sp: code.RSP,
		arguments: []code.Reg{code.RDI, code.RSI, code.RDX, code.RCX, code.R8, code.R9},
	}
	if c.image.Arch == image.ARM64 {
		r.result, r.sp = code.X0, code.SP
		r.arguments = []code.Reg{code.X0, code.X0 + 1, code.X0 + 2, code.X0 + 3, code.X0 + 4, code.X0 + 5}
	}
	m := machine{stack: map[int64]value{}}
	m.regs[r.sp], m.regs[r.arguments[0]] = value{kind: stackValue}, value{kind: argumentsValue}
	// The accessor of a noncopyable type gives () where the runtime is too old for it.
	if t := r.typeOf(r.function(addr, m, 0)); t != nil && !isVoid(t) {
		return t
	}
	return nil
}

func isVoid(t *demangle.Node) bool {
	t = Unwrap(t)
	return t.Kind == demangle.Tuple && len(t.Children) == 0
}

// function returns the result of running from addr to a return.
func (r *run) function(addr memory.Address, m machine, depth int) value {
	m.stack = maps.Clone(m.stack)
	var in code.Instruction
	for ; r.steps < maxAccessorSteps && depth < maxAccessorDepth; r.steps++ {
		text, err := r.mem.View(addr)
		if err != nil {
			break
		}
		code.Decode(&in, r.image.Arch, text, addr)
		addr = in.Next()
		switch in.Op {
		case code.Return:
			return m.regs[r.result]
		case code.Trap, code.Invalid:
			return value{}
		case code.Branch:
			return r.either(r.function(in.Target, m, depth+1), r.function(addr, m, depth+1))
		case code.Jump:
			return r.call(&in, &m, depth)
		case code.Call:
			result := r.call(&in, &m, depth)
			for _, reg := range r.arguments {
				m.regs[reg] = value{}
			}
			m.regs[r.result] = result
		default:
			r.step(&in, &m)
		}
	}
	return value{}
}

// either joins the two sides of a choice. One side is a cache, which holds what
// the other makes, or it is the () for an old runtime.
func (r *run) either(a, b value) value {
	first, second := r.typeOf(a), r.typeOf(b)
	switch {
	case first == nil || isVoid(first) && second != nil:
		return b
	case second == nil || isVoid(second) || first.String() == second.String():
		return a
	}
	return value{kind: unknownValue}
}

func (r *run) step(in *code.Instruction, m *machine) {
	source := func(reg code.Reg) value {
		if reg == code.NoReg {
			return number(in.Constant)
		}
		return m.regs[reg].plus(0)
	}
	address := value{kind: unknownValue}
	if mem := in.Mem; in.HasMem && mem.Index == code.NoReg && !mem.ThreadLocal {
		if address = number(mem.Offset); mem.Base != code.NoReg {
			address = m.regs[mem.Base].plus(mem.Offset)
		}
	}
	first, second, base := value{kind: unknownValue}, value{kind: unknownValue}, m.regs[in.Mem.Base]
	switch in.Op {
	case code.Move, code.Const:
		first = source(in.Src)
	case code.Address:
		first = address
	case code.Insert:
		if old := m.regs[in.Dst]; old.kind == numberValue {
			first = number(old.offset&^(0xffff<<in.Shift) | in.Constant<<in.Shift)
		}
	case code.Select:
		first = r.either(source(in.Src), source(in.Src2))
	case code.Load, code.LoadPair:
		if in.Size == memory.WordSize {
			first, second = r.load(m, address), r.load(m, address.plus(memory.WordSize))
		}
	}
	if in.Stores && address.kind == stackValue {
		r.store(m, in, address.offset, source(in.Src), source(in.Src2))
	}
	for reg := range in.Writes.All() {
		m.regs[reg] = value{kind: unknownValue}
	}
	m.regs[in.Dst], m.regs[in.Dst2] = first, second
	if in.Writeback != 0 {
		m.regs[in.Mem.Base] = base.plus(int64(in.Writeback))
	}
}

func (r *run) store(m *machine, in *code.Instruction, offset int64, first, second value) {
	const widest = 32 // two vector registers
	if in.Size != memory.WordSize || in.Op != code.Store && in.Op != code.StorePair {
		for i := int64(0); i < widest && (in.Size == 0 || i < 2*int64(in.Size)); i += memory.WordSize {
			delete(m.stack, offset&^(memory.WordSize-1)+i)
		}
		return
	}
	m.stack[offset] = first
	if in.Op == code.StorePair {
		m.stack[offset+memory.WordSize] = second
	}
}

func (r *run) load(m *machine, from value) value {
	switch from.kind {
	case stackValue:
		return m.stack[from.offset].plus(0)
	case argumentsValue:
		if params := r.owner.keyParams(); from.offset >= 0 && from.offset/memory.WordSize < int64(len(params)) {
			return value{kind: typeValue, typ: params[from.offset/memory.WordSize].Type()}
		}
	case numberValue:
		// Null is a cache that has yet to be filled.
		if p, err := r.mem.Pointer(memory.Address(from.offset)); err == nil && p.IsImport() {
			return value{kind: importedValue, symbol: p.Symbol, offset: int64(p.Address)}
		} else if err == nil && !p.IsNil() {
			return number(int64(p.Address))
		}
	}
	return value{kind: unknownValue}
}

// keyParams returns the parameters whose arguments open c's metadata, or nil if
// the lengths of packs come first.
func (c *Context) keyParams() (params []Param) {
	if c == nil {
		return nil
	}
	for _, p := range c.Params {
		if p.Kind != TypeParam {
			return nil
		}
		if p.IsKey {
			params = append(params, p)
		}
	}
	return params
}
