package demangle

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Parameters of Punycode, from RFC 3492. Swift's variant has "_" for the delimiter, and
// A to J for the digits 0 to 9.
const (
	punyBase        = 36
	punyMinDigit    = 1
	punyMaxDigit    = 26
	punySkew        = 38
	punyDamp        = 700
	punyInitialBias = 72
	punyDigits      = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJ"

	// ASCII that a symbol cannot hold is moved up among the surrogates.
	movedASCII = 0xD800
)

func (p *parser) punycodeIdentifier() string {
	length := p.natural()
	p.eat('_') // separates the length from text that starts with a digit or "_"
	return p.punycode(p.take(length))
}

// punycode decodes an identifier. It returns "" if the encoding is invalid.
func (p *parser) punycode(encoded string) string {
	p.runes = p.runes[:0]
	delimiter := strings.LastIndexByte(encoded, '_')
	for _, r := range encoded[:max(delimiter, 0)] {
		if r >= utf8.RuneSelf {
			return ""
		}
		p.runes = append(p.runes, r)
	}

	code, at, bias, damp := int64(utf8.RuneSelf), int64(0), int64(punyInitialBias), int64(punyDamp)
	for rest := encoded[delimiter+1:]; rest != ""; at++ {
		var delta int64
		if delta, rest = punyDelta(rest, bias); delta < 0 {
			return ""
		}
		places := int64(len(p.runes) + 1)
		bias, damp = punyBias(delta/damp, places), 2
		code, at = code+(at+delta)/places, (at+delta)%places
		const runesPerUnit = 64 // moving them up is one fast copy
		if code > utf8.MaxRune || !p.spend(int(places-at)/runesPerUnit) {
			return ""
		}
		p.runes = slices.Insert(p.runes, int(at), rune(code))
	}

	p.spelled = p.spelled[:0]
	for _, r := range p.runes {
		if r >= movedASCII && r < movedASCII+utf8.RuneSelf {
			r -= movedASCII
		}
		if !utf8.ValidRune(r) {
			return ""
		}
		p.spelled = utf8.AppendRune(p.spelled, r)
	}
	return p.intern(p.spelled)
}

// punyDelta reads one variable-length integer from s. It is negative if there is none.
func punyDelta(s string, bias int64) (delta int64, rest string) {
	weight := int64(1)
	for i := 0; i < len(s) && weight <= math.MaxInt32; i++ {
		digit := int64(strings.IndexByte(punyDigits, s[i]))
		if digit < 0 {
			break
		}
		delta += digit * weight
		threshold := min(max(int64(i+1)*punyBase-bias, punyMinDigit), punyMaxDigit)
		if digit < threshold {
			return delta, s[i+1:]
		}
		weight *= punyBase - threshold
	}
	return -1, ""
}

// punyBias is the RFC's bias adaptation, for a delta that is already damped.
func punyBias(delta, places int64) int64 {
	const digits = punyBase - punyMinDigit
	var bias int64
	for delta += delta / places; delta > digits*punyMaxDigit/2; delta /= digits {
		bias += punyBase
	}
	return bias + (digits+1)*delta/(delta+punySkew)
}
