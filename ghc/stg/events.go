package stg

import (
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// An Action is a step of the STG machine.
type Action uint8

// The actions.
const (
	HeapCheck   Action = iota + 1 // Hp moves on by N bytes; 0 if that is not a constant.
	StackCheck                    // There must be room for N bytes.
	BuildThunk                    // A thunk's header, Target, is written to the heap.
	UnknownCall                   // Target, a generic apply routine, is given N arguments.
)

// An Event is an action at one instruction.
type Event struct {
	Index  int // In [Body].Instructions.
	Action Action
	N      int64
	Target memory.Pointer
}

func (c *Code) findEvents(b *Body) {
	var known code.RegSet
	var held [code.R15 + 1]memory.Pointer // The addresses that those registers hold.
	add := func(e Event) { b.Events = append(b.Events, e) }
	for i := range b.Instructions {
		in, next := &b.Instructions[i], &b.Instructions[min(i+1, len(b.Instructions)-1)]
		value := memory.Pointer{Address: Operand(in)}
		switch {
		case in.Op == code.Address && in.Dst == regHp && comparesHpLim(next):
			if in.Mem.Index != code.NoReg || in.Mem.Base != regHp {
				add(Event{Index: i, Action: HeapCheck})
			} else if in.Mem.Offset > 0 { // Otherwise it gives space back, and then polls for a context switch.
				add(Event{Index: i, Action: HeapCheck, N: in.Mem.Offset})
			}
		case in.Op == code.Address && in.Mem.Base == regSp && in.Mem.Index == code.NoReg &&
			next.Op == code.Compare && next.Src == in.Dst && next.Src2 == regSpLim:
			add(Event{Index: i, Action: StackCheck, N: -in.Mem.Offset})
		case in.Op == code.Store && in.Mem.Base == regHp:
			if in.Src != code.NoReg && in.Src <= code.R15 {
				if value = held[in.Src]; !known.Has(in.Src) {
					value = memory.Pointer{}
				}
			}
			if c.isThunkInfo(value) {
				add(Event{Index: i, Action: BuildThunk, Target: value})
			}
		case in.Op == code.Load:
			if slot, ok := in.Absolute(); ok {
				value, _ = c.linkage.Slot(slot)
			}
		case in.Op == code.Jump && !b.isLocal(in):
			if callee, ok := c.linkage.Target(in); ok {
				if arguments, ok := c.applies(callee.Pointer); ok {
					add(Event{Index: i, Action: UnknownCall, N: arguments, Target: callee.Pointer})
				}
			}
		}
		if in.Ends() || in.Op == code.Call {
			known = 0
		}
		if known &^= in.Writes; value == (memory.Pointer{}) {
			continue
		}
		for r := range in.Writes.All() {
			if r <= code.R15 {
				held[r], known = value, known|r.Set()
			}
		}
	}
}

func (b *Body) isLocal(jump *code.Instruction) bool {
	return jump.IsDirect() && b.Instructions[0].Address <= jump.Target && jump.Target <= b.Instructions[len(b.Instructions)-1].Address
}

func comparesHpLim(in *code.Instruction) bool {
	return in.HasMem && in.Mem.Base == regBase && in.Mem.Offset == offsetHpLim && !in.Stores && in.Writes == 0
}

func (c *Code) isThunkInfo(p memory.Pointer) bool {
	if p.IsImport() { // Only the runtime exports the tables of thunks that are built elsewhere.
		return strings.HasPrefix(p.Symbol, "stg_") && strings.HasSuffix(p.Symbol, "upd_info") ||
			strings.HasPrefix(p.Symbol, "stg_unpack_cstring")
	}
	table, ok := TableAt(c.image, p.Address)
	return ok && table.Type.IsThunk()
}

// applies reports whether p is one of the runtime's stg_ap_*_fast, and returns its number of
// arguments. Those have no info table, and start by comparing R1's tag with that number.
func (c *Code) applies(p memory.Pointer) (arguments int64, ok bool) {
	if p.IsImport() {
		pattern, ok := strings.CutPrefix(p.Symbol, "stg_ap_")
		pattern, fast := strings.CutSuffix(pattern, "_fast")
		return int64(len(strings.TrimRight(pattern, "0123456789"))), ok && fast
	}
	if _, hasTable := TableAt(c.image, p.Address); hasTable {
		return 0, false
	}
	const opening, tagMask, typeOffset = 32, 7, -8
	var ins [4]code.Instruction
	text, at := code.Bytes(c.image, image.Function{Address: p.Address, Size: opening}), 0
	for i := range ins {
		if at >= len(text) {
			return 0, false
		}
		code.Decode(&ins[i], image.AMD64, text[at:], p.Address.Add(int64(at)))
		at += int(ins[i].Len)
	}
	if ins[0].Op == code.Move && ins[0].Src == regR1 && ins[1].Op == code.And && ins[1].Constant == tagMask && ins[2].Op == code.Compare {
		return ins[2].Constant, true
	}
	// stg_ap_0_fast returns what has a tag, and otherwise looks at its closure type.
	return 0, ins[0].Writes == 0 && ins[1].Op == code.Branch && ins[2].Op == code.Load && ins[2].Mem.Base == regR1 &&
		ins[3].Op == code.Load && ins[3].Mem.Base == ins[2].Dst && ins[3].Mem.Offset == typeOffset
}

// Explain says what an event does, as in "heap check: allocates 24 bytes".
func (c *Code) Explain(e Event) string {
	switch {
	case e.Action == HeapCheck && e.N == 0:
		return "heap check: allocates a size that is computed"
	case e.Action == HeapCheck:
		return "heap check: allocates " + plural(uint64(e.N), "byte")
	case e.Action == StackCheck:
		return "stack check: " + plural(uint64(e.N), "byte")
	case e.Action == BuildThunk:
		if table, ok := TableAt(c.image, e.Target.Address); ok && !e.Target.IsImport() {
			return "builds a " + Noun(c.image, table)
		}
		return "builds a thunk"
	case e.N == 0:
		return "unknown call: evaluates what may be a function"
	}
	return "unknown call with " + plural(uint64(e.N), "argument")
}
