// Package zcode reads the names of GHC's symbols, such as base_GHCziBase_zpzp_info.
//
// A symbol is a package, a module, a name and a suffix, joined by underscores. The
// first three are z-encoded (GHC.Utils.Encoding): all but letters and digits is
// spelled as an escape that starts with z or Z. The main package is left out.
package zcode

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The letter at an index of a code string, after its z or Z, stands for the
// character at that index of the plain one.
const (
	lowerCodes, lowerPlain = "abcdeghilmnpqrstuvz", `&|^$=>#.<-!+'\/*_%z`
	upperCodes, upperPlain = "LRMNCZ", "()[]:Z"
)

// classes says what each byte is in an encoded name, which a large program has millions of.
const (
	literal, escape = 'a', 'z'

	noClass = "................................"
	classes = noClass +
		"................aaaaaaaaaa......" + // Digits.
		".aaaaaaaaaaaaaaaaaaaaaaaaaz....." + // Capitals.
		".aaaaaaaaaaaaaaaaaaaaaaaaaz....." +
		noClass + noClass + noClass + noClass
)

// maxTuple is twice the widest tuple that GHC has.
const maxTuple = 128

// Decode undoes the z-encoding. It reports false for text that GHC cannot have made.
func Decode(encoded string) (string, bool) {
	var scratch [scratchSize]byte
	out, ok := appendDecoded(scratch[:0], encoded)
	return string(out), ok
}

func appendDecoded(dst []byte, s string) ([]byte, bool) {
	for {
		n := 0
		for n < len(s) && classes[s[n]] == literal {
			n++
		}
		if dst = append(dst, s[:n]...); n == len(s) || classes[s[n]] != escape {
			return dst, n == len(s)
		}
		var length int
		if dst, length = appendEscape(dst, s[n], s[n+1:]); length == 0 {
			return dst, false
		}
		s = s[n+1+length:]
	}
}

// appendEscape decodes what follows a z or Z, and returns how long that is, or 0.
func appendEscape(dst []byte, letter byte, s string) ([]byte, int) {
	switch {
	case s == "":
		return dst, 0
	case isDigit(s[0]) && letter == 'z':
		return appendCodePoint(dst, s)
	case isDigit(s[0]):
		return appendTuple(dst, s)
	}
	codes, plain := lowerCodes, lowerPlain
	if letter == 'Z' {
		codes, plain = upperCodes, upperPlain
	}
	if i := strings.IndexByte(codes, s[0]); i >= 0 {
		return append(dst, plain[i]), 1
	}
	return dst, 0
}

// appendCodePoint decodes the "2cU" of z2cU. No name holds what does not print.
func appendCodePoint(dst []byte, s string) ([]byte, int) {
	const bits = 21
	hex, _, found := strings.Cut(s, "U")
	n, err := strconv.ParseUint(hex, 16, bits)
	if !found || err != nil || !unicode.IsPrint(rune(n)) {
		return dst, 0
	}
	return utf8.AppendRune(dst, rune(n)), len(hex) + 1
}

// appendTuple decodes the "3T" of Z3T, and the "2H" of the unboxed Z2H.
func appendTuple(dst []byte, s string) ([]byte, int) {
	end := strings.IndexAny(s, "TH")
	width, err := strconv.Atoi(s[:max(end, 0)])
	if err != nil || width > maxTuple {
		return dst, 0
	}
	opening, inside, closing := "(", strings.Repeat(",", max(width-1, 0)), ")"
	if s[end] == 'H' {
		if opening, closing = "(#", "#)"; width == 1 {
			inside = " "
		}
	}
	return append(append(append(dst, opening...), inside...), closing...), end + 1
}

// Encode z-encodes a package, a module or a name.
func Encode(plain string) string {
	if commas := strings.Count(plain, ","); plain == "("+strings.Repeat(",", commas)+")" && commas < maxTuple {
		return "Z" + strconv.Itoa(commas+min(commas, 1)) + "T"
	}
	var out []byte
	for at, r := range plain {
		lower, upper := strings.IndexRune(lowerPlain, r), strings.IndexRune(upperPlain, r)
		switch {
		case lower >= 0:
			out = append(out, 'z', lowerCodes[lower])
		case upper >= 0:
			out = append(out, 'Z', upperCodes[upper])
		case r < utf8.RuneSelf && isAlphanumeric(byte(r)) && (at > 0 || !isDigit(byte(r))):
			out = append(out, byte(r))
		default:
			hex := strconv.FormatInt(int64(r), 16)
			if !isDigit(hex[0]) {
				hex = "0" + hex
			}
			out = append(out, "z"+hex+"U"...)
		}
	}
	return string(out)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isAlphanumeric(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
