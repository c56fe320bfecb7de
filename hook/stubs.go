package hook

//go:generate go run github.com/bonnet/bonnet/internal/stubgen

import (
	"errors"
	"slices"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/swift/layout"
)

// The records of stubs/result.S and stubs/adapt.S.
type (
	resultRecord struct {
		Returned, Float [4]uint64
		Source          memory.Address
		Size            uint64
		Retain          memory.Address
		Objects         uint64
	}
	adaptRecord struct{ Function, Context memory.Address }
	move        struct{ Size, Offset, Register uint64 }
)

// The numbers that stubs/adapt.S gives to xmm0 and r13.
const firstFloat, contextRegister = 6, 14

// A relay is a jump through an aligned word. Every hook leads through one, and undoing
// the hook points it back at the original. So a slot or a closure that the program has
// copied meanwhile is restored too.
const relayWord, relaySize = 8, 16

func relay(to memory.Address) []byte {
	const nop = 0x90
	return append([]byte{nop, nop}, patch.Jump(to)...)
}

func (h *hook) placeCode(parts ...[]byte) (memory.Address, error) {
	return h.Place(h.Modules()[0], slices.Concat(parts...))
}

// constant returns a function that returns the value of a literal.
func (h *hook) constant(result *convention.Value, text string) (memory.Address, error) {
	v, err := h.Encode(result.Layout, text)
	if err != nil {
		return 0, err
	}
	record := resultRecord{Objects: uint64(len(v.Objects))}
	if result.IsIndirect {
		record.Size = result.Layout.Size
		record.Source, err = h.Store(v.Bytes)
	} else {
		var r convention.Registers
		result.Store(&r, v.Bytes)
		record.Returned, record.Float = r.Returned, [4]uint64(r.Float[:])
	}
	if err == nil && len(v.Objects) > 0 {
		record.Retain, err = h.Symbol("swift_retain")
	}
	if err == nil {
		err = h.keep(append(v.Kept, v.Objects...)...)
	}
	if err != nil {
		return 0, err
	}
	return h.placeCode([]byte(resultCode), remote.Words(record), remote.Words(v.Objects))
}

// keep retains objects for good, as a stub may use them even after the hook is undone.
func (h *hook) keep(objects ...memory.Address) error {
	retains, err := h.Retains(objects...)
	if err != nil {
		return err
	}
	return h.Run(retains...)
}

// adapter returns a function that calls one with signature s, after the moves and with
// any context in r13.
func (h *hook) adapter(s *convention.Signature, record adaptRecord, moves []move) (memory.Address, error) {
	if s.StackWords > 0 {
		return 0, errors.New("it has more arguments than fit in registers, and so its self or its context cannot be moved")
	}
	return h.placeCode([]byte(adaptCode), remote.Words(record), remote.Words(append(moves, move{})))
}

// unpacking returns the moves that take self from the address at which a witness gets it.
func unpacking(self *convention.Value) (moves []move) {
	if self.Layout.Kind == layout.Reference {
		return []move{{Size: memory.WordSize, Register: contextRegister}}
	}
	for _, p := range self.Parts {
		m := move{p.Size, p.Offset, uint64(p.Index)}
		if p.Bank == convention.Float {
			m.Register += firstFloat
		}
		moves = append(moves, m)
	}
	return moves
}
