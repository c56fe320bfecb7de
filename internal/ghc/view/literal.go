package view

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// controlNames has the escapes of the characters before a space, as show writes them.
const controlNames = "NUL SOH STX ETX EOT ENQ ACK a b t n v f r SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US"

// quote spells a literal as show does, but leaves printable characters up to last as they are.
func quote(text []rune, mark, last rune) string {
	controls := strings.Fields(controlNames)
	var b strings.Builder
	b.WriteRune(mark)
	for i, r := range text {
		var next rune
		if i+1 < len(text) {
			next = text[i+1]
		}
		runsOn := false // the next character would read as part of the escape
		switch {
		case r == mark || r == '\\':
			b.WriteString(`\` + string(r))
		case r >= 0 && r < ' ':
			b.WriteString(`\` + controls[r])
			runsOn = controls[r] == "SO" && next == 'H'
		case r == unicode.MaxASCII:
			b.WriteString(`\DEL`)
		case r <= last && unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(`\` + strconv.FormatUint(uint64(uint32(r)), 10))
			runsOn = next >= '0' && next <= '9'
		}
		if runsOn {
			b.WriteString(`\&`)
		}
	}
	b.WriteRune(mark)
	return b.String()
}

// latin1 returns a character for each byte, as Data.ByteString.Char8 does.
func latin1(data []byte) []rune {
	text := make([]rune, len(data))
	for i, b := range data {
		text[i] = rune(b)
	}
	return text
}

// showFloat spells a number of 32 or 64 bits as show does.
func showFloat(x float64, bits int) string {
	const smallestPlain, largestPlain = 0.1, 1e7
	format := byte('e')
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case size == 0 || size >= smallestPlain && size < largestPlain:
		format = 'f'
	}
	digits, exponent, hasExponent := strings.Cut(strconv.FormatFloat(x, format, -1, bits), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if hasExponent {
		n, _ := strconv.Atoi(exponent) // FormatFloat wrote it
		digits += "e" + strconv.Itoa(n)
	}
	return digits
}

// showWord spells an unboxed field, whose type is not recorded. What is too large to be
// a likely Int is a Double, an address or several small fields, and is left as bits.
func showWord(bits uint64) string {
	const largestLikely = 1 << 36
	if n := int64(bits); n > -largestLikely && n < largestLikely {
		return strconv.FormatInt(n, 10) + "#"
	}
	return "0x" + strconv.FormatUint(bits, 16) + "##"
}

// scalar spells the word in a box of the base libraries, and names the box's type.
func scalar(constructor string, bits uint64) (typ, text string, ok bool) {
	signed := func(n int64) string { return strconv.FormatInt(n, 10) }
	switch constructor {
	case "I#":
		return "Int", signed(int64(bits)), true
	case "W#":
		return "Word", strconv.FormatUint(bits, 10), true
	case "IS", "S#":
		return "Integer", signed(int64(bits)), true
	case "NS", "NatS#":
		return "Natural", strconv.FormatUint(bits, 10), true
	case "C#":
		return "Char", quote([]rune{rune(bits)}, '\'', unicode.MaxRune), true
	case "D#":
		return "Double", showFloat(math.Float64frombits(bits), 64), true
	case "F#":
		return "Float", showFloat(float64(math.Float32frombits(uint32(bits))), 32), true
	case "Ptr", "FunPtr":
		return constructor, "0x" + strconv.FormatUint(bits, 16), true
	case "I8#", "I16#", "I32#", "I64#", "W8#", "W16#", "W32#", "W64#":
		// From GHC 9.2 the rest of the word is padding, which holds anything.
		width := constructor[1 : len(constructor)-1]
		size, _ := strconv.Atoi(width)
		if bits <<= 64 - size; constructor[0] == 'I' {
			return "Int" + width, signed(int64(bits) >> (64 - size)), true
		}
		return "Word" + width, strconv.FormatUint(bits>>(64-size), 10), true
	}
	return "", "", false
}
