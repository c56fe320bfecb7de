// Package render shows reports as text and as JSON. It analyses nothing.
//
// Text from a target is untrusted, so everything that passes through a [Writer]
// has its control characters escaped.
package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape returns s with whatever a terminal would act on spelled out: control
// characters, direction overrides and bytes that are not UTF-8.
func Escape(s string) string {
	if plainPrefix(s) == len(s) {
		return s
	}
	return string(AppendEscaped(nil, s))
}

// EscapeLines is [Escape] for a message of several lines.
func EscapeLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Escape(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// AppendEscaped appends [Escape] of s to dst.
func AppendEscaped(dst []byte, s string) []byte {
	for {
		n := plainPrefix(s)
		dst, s = append(dst, s[:n]...), s[n:]
		if s == "" {
			return dst
		}
		r, size := utf8.DecodeRuneInString(s)
		if isActive(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(s[:size])
			dst = append(dst, quoted[1:len(quoted)-1]...)
		} else {
			dst = append(dst, s[:size]...)
		}
		s = s[size:]
	}
}

// plainPrefix returns how many leading bytes of s are printable ASCII.
func plainPrefix(s string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// A byte below a space borrows, and one past '~' reaches its top bit.
		if (word|(word-' '*ones)|(word+ones))&tops != 0 {
			break
		}
	}
	for i < len(s) && ' ' <= s[i] && s[i] <= '~' {
		i++
	}
	return i
}

// isActive reports whether r changes a terminal's state or the order of its text.
func isActive(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}
