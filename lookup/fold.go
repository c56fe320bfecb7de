package lookup

import (
	"unicode"
	"unicode/utf8"
)

// appendFolded appends text in lower case. Every letter keeps its offset, so the few
// whose lower case has another length stay as they are.
func appendFolded(dst []byte, text string) []byte {
	dst = append(dst, text...)
	folded := dst[len(dst)-len(text):]
	if toLower(folded) {
		return dst
	}
	for i, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(folded[i:], lower)
		}
	}
	return dst
}

func fold(text string) string { return string(appendFolded(nil, text)) }

// toLower changes text in place, and reports whether all of it is ASCII.
func toLower(text []byte) (ascii bool) {
	var all byte
	for i, b := range text {
		all |= b
		if b-'A' <= 'Z'-'A' {
			text[i] = b + ('a' - 'A')
		}
	}
	return all < utf8.RuneSelf
}
