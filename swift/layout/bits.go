package layout

import (
	"encoding/binary"
	"math/bits"
)

// A Pattern is some of a value's bits: those under Mask, with the values in Bits.
// Both are as long as the value, lowest address first.
type Pattern struct{ Mask, Bits []byte }

func newPattern(size uint64) Pattern { return Pattern{make([]byte, size), make([]byte, size)} }

func (p Pattern) from(offset uint64) Pattern { return Pattern{p.Mask[offset:], p.Bits[offset:]} }

// put sets the bits of a field to value.
func (p Pattern) put(field bitField, value uint64) {
	for i, position := range field {
		p.Mask[position/8] |= 1 << (position % 8)
		p.Bits[position/8] |= byte(value>>i&1) << (position % 8)
	}
}

// A bitField is a number whose bits are scattered over a value. It lists their
// positions, the least significant first.
type bitField []uint32

// byteField returns the field that is n whole bytes at offset.
func byteField(offset, n uint64) bitField {
	field := make(bitField, 8*n)
	for i := range field {
		field[i] = uint32(8*offset) + uint32(i)
	}
	return field
}

// The bits of a mask that maskField can pick, as what to flip each byte by.
const (
	setBits   byte = 0
	clearBits byte = 0xff
)

// maskField returns the field of the first set or clear bits of mask, up to limit of them.
func maskField(mask []byte, which byte, limit int) bitField {
	var field bitField
	for i, b := range mask {
		for b ^= which; b != 0; b &= b - 1 {
			if len(field) == limit {
				return field
			}
			field = append(field, uint32(8*i+bits.TrailingZeros8(b)))
		}
	}
	return field
}

func (f bitField) get(value []byte) (n uint64) {
	for i, position := range f {
		n |= uint64(value[position/8]>>(position%8)&1) << i
	}
	return n
}

// clear zeroes those of the field's bits that lie within value.
func (f bitField) clear(value []byte) {
	for _, position := range f {
		if int(position/8) < len(value) {
			value[position/8] &^= 1 << (position % 8)
		}
	}
}

// littleEndian returns the number in b, which is at most 8 bytes long.
func littleEndian(b []byte) uint64 {
	if len(b) == word {
		return binary.LittleEndian.Uint64(b)
	}
	var padded [word]byte
	copy(padded[:], b)
	return binary.LittleEndian.Uint64(padded[:])
}

// bitsFor returns how many bits tell n values apart.
func bitsFor(n uint64) int { return bits.Len64(max(n, 1) - 1) }

// bytesFor returns the size of the integer that holds n bits.
func bytesFor(n int) uint64 {
	if n == 0 {
		return 0
	}
	return 1 << bitsFor(uint64(n+7)/8)
}
