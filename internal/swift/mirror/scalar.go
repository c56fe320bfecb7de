package mirror

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/value"
)

// scalar spells a value of the standard library's type called name, as Swift would.
func scalar(name string, data []byte) (text string, ok bool) {
	size := len(data)
	switch name {
	case "Int", "Int8", "Int16", "Int32", "Int64", "Int128":
		n := unsigned(data)
		if size > 0 && data[size-1] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*size)))
		}
		return n.String(), true
	case "UInt", "UInt8", "UInt16", "UInt32", "UInt64", "UInt128":
		return unsigned(data).String(), true
	case "UnsafePointer", "UnsafeMutablePointer", "UnsafeRawPointer", "UnsafeMutableRawPointer", "OpaquePointer", "ObjectIdentifier":
		return "0x" + unsigned(data).Text(16), true
	}
	switch {
	case name == "Bool" && size == 1 && data[0] <= 1:
		return strconv.FormatBool(data[0] == 1), true
	case name == "Float16" && size == 2:
		return half.spellBits(uint64(binary.LittleEndian.Uint16(data))), true
	case name == "Float" && size == 4:
		return single.spellBits(uint64(binary.LittleEndian.Uint32(data))), true
	case name == "Double" && size == 8:
		return double.spellBits(binary.LittleEndian.Uint64(data)), true
	case name == "Float80" && size >= 10:
		high := binary.LittleEndian.Uint16(data[word:])
		return extended.spell(high>>15 == 1, int(high&0x7fff), binary.LittleEndian.Uint64(data)&math.MaxInt64), true
	}
	return "", false
}

func unsigned(littleEndian []byte) *big.Int {
	reversed := slices.Clone(littleEndian)
	slices.Reverse(reversed)
	return new(big.Int).SetBytes(reversed)
}

// A floatFormat is one of IEEE 754's, by the widths of its fields.
type floatFormat struct{ exponentBits, fractionBits int }

var (
	half     = floatFormat{5, 10}
	single   = floatFormat{8, 23}
	double   = floatFormat{11, 52}
	extended = floatFormat{15, 63}
)

// spellBits is spell for a number that fits in a word: its sign, above its exponent, above its fraction.
func (f floatFormat) spellBits(bits uint64) string {
	high := int(bits >> f.fractionBits)
	return f.spell(high>>f.exponentBits == 1, high&(1<<f.exponentBits-1), bits&(1<<f.fractionBits-1))
}

// spell gives the shortest digits that read back as the number. As in Swift, they
// have an exponent if it is tiny, or too large for every integer to be exact.
func (f floatFormat) spell(isNegative bool, exponent int, fraction uint64) string {
	const smallestPlain = 1e-4
	sign, bias := "", 1<<(f.exponentBits-1)-1
	if isNegative {
		sign = "-"
	}
	switch {
	case exponent == 2*bias+1 && fraction != 0:
		return "nan"
	case exponent == 2*bias+1:
		return sign + "inf"
	case exponent == 0 && fraction == 0:
		return sign + "0.0"
	case exponent != 0:
		fraction |= 1 << f.fractionBits
	}
	significand := new(big.Int).SetUint64(fraction)
	n := new(big.Float).SetPrec(uint(significand.BitLen())).SetInt(significand)
	n.SetMantExp(n, max(exponent, 1)-bias-f.fractionBits)
	text := n.Text('e', -1)
	if rounded, _ := strconv.ParseFloat(text, 64); rounded >= smallestPlain && rounded <= math.Ldexp(1, f.fractionBits+1) {
		if text = n.Text('f', -1); !strings.Contains(text, ".") {
			text += ".0"
		}
	}
	return sign + text
}

// bits shows what has no other reading: a word as a number, and more as bytes.
func (m *Mirror) bits(v *view, data []byte) {
	if len(data) <= word {
		v.Set(value.Scalar, "0x"+unsigned(data).Text(16))
		return
	}
	shown := m.report.RoomFor(uint64(len(data)))
	v.Set(value.Scalar, hex.EncodeToString(data[:shown]))
	v.Omitted = uint64(len(data)) - shown
}
