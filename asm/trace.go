package asm

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A fact is what following the registers tells about one instruction.
type fact struct {
	label    int // From 1, if a branch leads here.
	operand  memory.Address
	value    uint64 // What it leaves in Dst, or stores.
	refers   bool   // operand is known.
	constant bool   // value is known.
}

// localTarget finds the instruction of this function that a jump or branch leads to.
func (w *worker) localTarget(in *code.Instruction) (int, bool) {
	if !in.IsDirect() || in.Op == code.Call {
		return 0, false
	}
	return w.indexOf(in.Target)
}

// trace numbers the labels, and follows constants along the branches. arm64 builds
// every address in two steps, which may lie a loop apart.
func (w *worker) trace() {
	w.facts = slices.Grow(w.facts[:0], len(w.decoded))[:len(w.decoded)]
	clear(w.facts)
	for i := range w.decoded {
		if target, ok := w.localTarget(&w.decoded[i]); ok {
			w.facts[target].label = 1
		}
	}
	for _, table := range w.body.Tables {
		if i, ok := w.indexOf(table.Info); ok && i > 0 { // A continuation.
			w.facts[i].label = 1
		}
	}
	labels := 0
	for i := range w.facts {
		if w.facts[i].label != 0 {
			labels++
			w.facts[i].label = labels
		}
	}
	const maxPasses = 8
	arrivals := make([]arrival, labels+1)
	for range maxPasses {
		if !w.tracePass(arrivals) {
			return
		}
	}
	for i := range arrivals { // It has not settled, so trust nothing across a label.
		arrivals[i] = arrival{reached: true}
	}
	w.tracePass(arrivals)
}

// An arrival is what holds on every way into a label.
type arrival struct {
	code.Constants
	reached bool
}

// add takes in another way, and reports whether that changed anything.
func (a *arrival) add(state *code.Constants) bool {
	if a.reached {
		return a.Meet(state)
	}
	*a = arrival{*state, true}
	return true
}

// tracePass reports whether a branch back changed what an earlier label knows.
func (w *worker) tracePass(arrivals []arrival) (again bool) {
	var state code.Constants
	for i := range w.decoded {
		in, f := &w.decoded[i], &w.facts[i]
		fallsIn := i == 0 || !w.decoded[i-1].Ends()
		if f.label != 0 {
			a := &arrivals[f.label]
			if fallsIn {
				a.add(&state)
			}
			state = a.Constants
		} else if !fallsIn {
			state = code.Constants{}
		}
		f.operand, f.refers = state.Reference(in)
		state.Step(in)
		if f.value, f.constant = state.Value(in.Dst); in.Op == code.Store && in.Src == code.NoReg {
			f.value, f.constant = uint64(in.Constant), true
		}
		if in.Op == code.Call {
			state.Forget(^w.preserved(in))
		} else if target, ok := w.localTarget(in); ok && arrivals[w.facts[target].label].add(&state) && target <= i {
			again = true
		}
	}
	return again
}

// preserved returns the registers that outlast a call. Swift's error register is
// not among them, and a piece that the machine outliner cut out obeys no convention.
func (w *worker) preserved(call *code.Instruction) code.RegSet {
	switch {
	case call.IsDirect() && strings.HasPrefix(w.name(memory.Pointer{Address: call.Target}), "OUTLINED_FUNCTION_"):
		return 0
	case w.image.Arch == image.ARM64:
		return (code.FP.Set() - (code.X0 + 19).Set()) &^ (code.X0 + 21).Set()
	}
	return code.SetOf(code.RBX, code.RBP, code.R13, code.R14, code.R15)
}
