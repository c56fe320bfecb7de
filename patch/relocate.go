package patch

import (
	"bytes"
	"errors"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Opcodes, from volume 2 of Intel's manual. The low four bits of a branch are its condition.
const (
	opEscape      = 0x0f
	opShortBranch = 0x70
	opBranch      = 0x80 // After opEscape.
	opLoop        = 0xe0 // Up to jrcxz. They have no long form.
	opCall        = 0xe8
	opJump        = 0xe9
	opShortJump   = 0xeb
	opIndirect    = 0xff

	jumpLength = 5
)

// appendJump appends a jump that will lie at from.
func appendJump(dst []byte, from, to memory.Address) []byte {
	return le.AppendUint32(append(dst, opJump), uint32(to-from-jumpLength))
}

// relocate returns code for the address start that does what the displaced
// instructions do and goes on to the rest, and where each instruction went.
func (s *site) relocate(start memory.Address) (moved []byte, places map[memory.Address]memory.Address, err error) {
	places = map[memory.Address]memory.Address{}
	for range 2 { // The first pass finds where the forward branches lead.
		moved = moved[:0]
		for i := range s.displaced {
			in := &s.displaced[i]
			at := start.Add(int64(len(moved)))
			places[in.Address] = at
			target := in.Target
			if to, ok := places[target]; ok && s.whole {
				target = to
			}
			copied, err := relocated(in, s.text[in.Address-s.address:][:in.Len], at, target)
			if err != nil {
				return nil, nil, err
			}
			moved = append(moved, copied...)
		}
	}
	return appendJump(moved, start.Add(int64(len(moved))), s.displaced[len(s.displaced)-1].Next()), places, nil
}

// relocated returns the equivalent of one instruction for the address at.
func relocated(in *code.Instruction, text []byte, at, target memory.Address) (out []byte, err error) {
	here := func() memory.Address { return at.Add(int64(len(out))) }
	switch {
	case in.Op == code.Call:
		return relocatedCall(in, text, at)
	case in.Op == code.Jump && in.IsDirect():
		return appendJump(nil, at, target), nil
	case in.Op == code.Branch:
		opcode := text[len(text)-2]
		if len(text) > jumpLength && text[len(text)-jumpLength-1] == opEscape {
			opcode = text[len(text)-jumpLength]
		} else if opcode&0xf0 != opShortBranch {
			out = append(out, text[:len(text)-1]...) // If taken, it skips a jump over the long one.
			out = append(out, 2, opShortJump, jumpLength)
			return appendJump(out, here(), target), nil
		}
		out = append(out, opEscape, opBranch|opcode&0x0f)
		return le.AppendUint32(out, uint32(target-here()-4)), nil
	case bytes.HasPrefix(text, []byte{0xc7, 0xf8}):
		return nil, errors.New("one begins a transaction")
	}
	return withOperandKept(in, text, at)
}

// relocatedCall pushes the original return address and jumps, so that the callee
// returns to the function itself, which exceptions and backtraces can unwind.
func relocatedCall(in *code.Instruction, text []byte, at memory.Address) ([]byte, error) {
	const pushLength = 6
	jump := appendJump(nil, at+pushLength, in.Target)
	if !in.IsDirect() {
		const digitMask, callDigit, jumpDigit = 7 << 3, 2 << 3, 4 << 3 // In ModRM.
		var err error
		if jump, err = withOperandKept(in, text, at+pushLength); err != nil {
			return nil, err
		}
		modRM := bytes.IndexByte(jump, opIndirect) + 1
		if jump[modRM]&digitMask != callDigit || in.Src == code.RSP || in.HasMem && in.Mem.Base == code.RSP {
			return nil, errors.New("one is a call through the stack")
		}
		jump[modRM] ^= callDigit ^ jumpDigit
	}
	out := le.AppendUint32([]byte{opIndirect, 0x35}, uint32(len(jump))) // push of the word after the jump
	return le.AppendUint64(append(out, jump...), uint64(in.Next())), nil
}

// withOperandKept copies an instruction, and corrects an operand that is relative to rip.
func withOperandKept(in *code.Instruction, text []byte, at memory.Address) ([]byte, error) {
	out := bytes.Clone(text)
	var moved code.Instruction
	if code.Decode(&moved, image.AMD64, out, at); !in.HasMem || moved.Mem == in.Mem {
		return out, nil
	}
	// The offset is last, but for an immediate. The decoder says which guess is right.
	for _, immediate := range []int{0, 1, 2, 4} {
		if field := len(text) - immediate - 4; field > 0 {
			copy(out, text)
			le.PutUint32(out[field:], le.Uint32(text[field:])+uint32(in.Address-at))
			if code.Decode(&moved, image.AMD64, out, at); moved.Mem == in.Mem && moved.Len == in.Len {
				return out, nil
			}
		}
	}
	return nil, errors.New("an operand is out of reach")
}
