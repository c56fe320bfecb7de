package flow

import (
	"slices"

	"github.com/bonnet/bonnet/code"
)

// An Op says where a value comes from.
type Op uint8

// The origins of a value.
const (
	Unknown  Op = iota
	Constant    // Offset alone.
	Argument    // What Register held on entry.
	Stack       // The stack pointer on entry.
	Load        // The Width bytes at Operand(0).
	Result      // What the call at Origin left in Register.
	Sum         // Two operands added.
	Indexed     // Somewhere in the table at Operand(0), by a scaled index.
	Masked      // Two operands, ANDed.
	Merge       // One of the operands, by the path that was taken.
)

// A Value is a symbolic term plus a constant. The zero value is unknown.
type Value struct {
	Op     Op
	Offset int64
	term   *term
}

type term struct {
	graph    *Graph
	from     definition
	width    uint8
	operands []Value
	merged   []definition
}

// Plus returns v with offset added.
func (v Value) Plus(offset int64) Value {
	v.Offset += offset
	return v
}

// Base returns v without its Offset.
func (v Value) Base() Value { return v.Plus(-v.Offset) }

// Is reports whether v is exactly a term of the given kind, with no Offset.
func (v Value) Is(op Op) bool { return v.Op == op && v.Offset == 0 }

// Operands returns what a Load, Sum, Indexed, Masked or Merge is made from.
func (v Value) Operands() []Value {
	if v.term == nil {
		return nil
	}
	return v.term.operands
}

// Operand returns the i'th of Operands, which is unknown if there is none.
func (v Value) Operand(i int) Value {
	if operands := v.Operands(); i < len(operands) {
		return operands[i]
	}
	return Value{}
}

// LoadedFrom returns the address from which v was loaded, if it is a whole word
// and unchanged since.
func (v Value) LoadedFrom() (Value, bool) {
	if v.Is(Load) && v.term.width == wordSize {
		return v.Operand(0), true
	}
	return Value{}, false
}

// Width returns the number of bytes of a Load.
func (v Value) Width() int { return int(v.term.width) }

// Register returns the register of an Argument or a Result.
func (v Value) Register() code.Reg { return v.term.from.reg }

// Origin returns the call that gave a Result. For an Argument, only its Graph is set.
func (v Value) Origin() Point { return Point{v.term.graph, int(v.term.from.index)} }

// Equal reports whether v and w are known to be the same. Two loads from one
// address are taken to be, though memory may have changed between them.
func (v Value) Equal(w Value) bool {
	for range maxDepth {
		switch {
		case v.Op != w.Op || v.Offset != w.Offset:
			return false
		case v.term == nil || w.term == nil:
			return v.Op == Constant
		case v.term == w.term:
			return true
		case v.Op == Merge:
			return v.term.graph == w.term.graph && slices.Equal(v.term.merged, w.term.merged)
		case v.Op != Load:
			return v.term.graph == w.term.graph && (v.Op == Stack || v.term.from == w.term.from)
		case v.term.width != w.term.width:
			return false
		}
		v, w = v.Operand(0), w.Operand(0)
	}
	return false
}

// MayBe reports whether v is w, at least on some path.
func (v Value) MayBe(w Value) bool {
	return v.Equal(w) || v.Is(Merge) && slices.ContainsFunc(v.Operands(), w.Equal)
}
