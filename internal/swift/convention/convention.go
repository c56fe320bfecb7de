// Package convention says which registers hold a function's arguments and its result
// on x86-64, from its mangled name or from a C signature. It follows
// docs/ABI/CallingConventionSummary.rst in swiftlang/swift, and the System V ABI.
//
// What it cannot place for certain, it refuses with the reason.
package convention

import (
	"encoding/binary"
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
)

const word = memory.WordSize

// A Signature says where a function's arguments are on entry, and its result on return.
type Signature struct {
	Params []Value
	Result Value
	Throws bool // the error is in r12 on return, which must be 0 on entry
	IsC    bool

	// Self is nil if there is none, or it takes no room, as a struct's type does not.
	Self *Value

	// MayMutate says that Self is a value type's, and that the name does not tell
	// whether the method is mutating. If it is, r13 holds the address of Self, in
	// place of its Parts. A caller can supply both.
	MayMutate bool

	// Hidden describes further arguments that follow these, such as a local
	// function's captures. The others can then be read, but the function cannot be called.
	Hidden string

	StackWords int // how many words of arguments are on the stack
}

// A Value is an argument or a result.
type Value struct {
	Name   string // its label, or else its number
	Layout *layout.Layout
	Parts  []Part

	// IsIndirect says that the one part is the address of the value. For a result,
	// the caller supplies that on entry.
	IsIndirect bool
	IsInOut    bool
	IsOwned    bool // the function takes over the references in it
}

// A Part is the bytes of a value that one register or stack slot holds.
type Part struct {
	Bank         Bank
	Index        int
	Offset, Size uint64
	IsSigned     bool // it is extended by its sign
}

// A Bank is a set of places that hold a word each.
type Bank uint8

// The banks.
const (
	Integer        Bank = iota // rdi, rsi, rdx, rcx, r8, r9
	Float                      // the low halves of xmm0 to xmm7
	Stack                      // the words above the return address
	Context                    // r13
	IndirectResult             // rax, on entry
	Returned                   // rax, rdx, rcx, r8, on return
)

// Registers holds the banks, at a function's entry or at its return.
type Registers struct {
	Integer        [6]uint64
	Float          [8]uint64
	Stack          []uint64
	Context        uint64
	IndirectResult uint64
	Returned       [maxParts]uint64
}

func (r *Registers) at(p Part) *uint64 {
	switch p.Bank {
	case Integer:
		return &r.Integer[p.Index]
	case Float:
		return &r.Float[p.Index]
	case Context:
		return &r.Context
	case IndirectResult:
		return &r.IndirectResult
	case Returned:
		return &r.Returned[p.Index]
	}
	for len(r.Stack) <= p.Index {
		r.Stack = append(r.Stack, 0)
	}
	return &r.Stack[p.Index]
}

// String names the register or the stack slot.
func (p Part) String() string {
	switch p.Bank {
	case Integer:
		return [...]string{"rdi", "rsi", "rdx", "rcx", "r8", "r9"}[p.Index]
	case Float:
		return fmt.Sprint("xmm", p.Index)
	case Context:
		return "r13"
	case IndirectResult:
		return "rax"
	case Returned:
		return [...]string{"rax", "rdx", "rcx", "r8"}[p.Index]
	}
	return fmt.Sprintf("[rsp+%d]", word*(p.Index+1))
}

// Address returns where an indirect value is.
func (v *Value) Address(r *Registers) memory.Address { return memory.Address(*r.at(v.Parts[0])) }

// SetAddress passes the address of an indirect value.
func (v *Value) SetAddress(r *Registers, addr memory.Address) { *r.at(v.Parts[0]) = uint64(addr) }

// Load returns a direct value as it would lie in memory. Stack words that r lacks are 0.
func (v *Value) Load(r *Registers) []byte {
	data := make([]byte, v.Layout.Size)
	for _, p := range v.Parts {
		copy(data[p.Offset:], binary.LittleEndian.AppendUint64(nil, *r.at(p))[:p.Size])
	}
	clearUndefinedBits(v.Layout, data)
	return data
}

// Store puts a direct value, as it would lie in memory, into its registers.
func (v *Value) Store(r *Registers, data []byte) {
	for _, p := range v.Parts {
		var bytes [word]byte
		copy(bytes[:p.Size], data[p.Offset:])
		bits := binary.LittleEndian.Uint64(bytes[:])
		if unused := 8 * (word - p.Size); p.IsSigned {
			bits = uint64(int64(bits<<unused) >> unused)
		}
		*r.at(p) = bits
	}
}

// clearUndefinedBits drops all but the lowest bit of each Bool, as no other is defined
// in a register.
func clearUndefinedBits(l *layout.Layout, data []byte) {
	if l.Kind == layout.Builtin && builtinName(l) == "Int1" {
		data[0] &= 1
	}
	for _, f := range l.Fields {
		clearUndefinedBits(f.Layout, data[f.Offset:])
	}
}
