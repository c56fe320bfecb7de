package literal

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
)

// A scanner takes tokens from the front of some text.
type scanner struct{ rest string }

func (s *scanner) expected(what string) error {
	if s.rest == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %.20q", what, s.rest)
}

func (s *scanner) take(punctuation string) (ok bool) {
	s.rest, ok = strings.CutPrefix(strings.TrimSpace(s.rest), punctuation)
	return ok
}

// word takes a name or a number.
func (s *scanner) word() (word string) {
	s.rest = strings.TrimSpace(s.rest)
	end := strings.IndexAny(s.rest+" ", " \t\n,:()[]\"")
	word, s.rest = s.rest[:end], s.rest[end:]
	return word
}

func (s *scanner) takeWord(want string) bool {
	ahead := *s
	if ahead.word() != want {
		return false
	}
	*s = ahead
	return true
}

// label takes a name and its colon, if those are next.
func (s *scanner) label() string {
	ahead := *s
	name := ahead.word()
	if !ahead.take(":") {
		return ""
	}
	*s = ahead
	return name
}

// integer takes one, and spells it for strconv, to which a leading zero means octal.
func (s *scanner) integer() string {
	sign, word := "", s.word()
	if strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") {
		sign, word = word[:1], word[1:]
	}
	for len(word) > 1 && word[0] == '0' && strings.IndexByte("0123456789_", word[1]) >= 0 {
		word = strings.TrimLeft(word[1:], "_")
	}
	return sign + word
}

// float takes a number, and returns its bits in a float of so many bytes.
func (s *scanner) float(size int) (uint64, error) {
	word := strings.ReplaceAll(s.word(), "_", "")
	if strings.Contains(word, "0x") && !strings.ContainsAny(word, "pP") {
		word += "p0"
	}
	n, err := strconv.ParseFloat(word, 8*size)
	if size == memory.WordSize {
		return math.Float64bits(n), err
	}
	return uint64(math.Float32bits(float32(n))), err
}

func (s *scanner) address() (memory.Address, error) {
	before := *s
	digits, ok := strings.CutPrefix(s.word(), "0x")
	n, err := strconv.ParseUint(digits, 16, 64)
	if !ok || err != nil {
		return 0, before.expected("an address such as 0x55d0c0de1230")
	}
	return memory.Address(n), nil
}

// quoted takes a string literal, with Swift's escapes.
func (s *scanner) quoted() (string, error) {
	const escapes, meanings = `0\tnr"'`, "\x00\\\t\n\r\"'"
	if !s.take(`"`) {
		return "", s.expected("a string in quotes")
	}
	var text []byte
	for {
		i := strings.IndexAny(s.rest, `"\`)
		if i < 0 || s.rest[i:] == `\` {
			return "", errors.New("its closing quote is missing")
		}
		isEnd := s.rest[i] == '"'
		if text, s.rest = append(text, s.rest[:i]...), s.rest[i+1:]; isEnd {
			return string(text), nil
		}
		if i := strings.IndexByte(escapes, s.rest[0]); i >= 0 {
			text, s.rest = append(text, meanings[i]), s.rest[1:]
			continue
		}
		digits, isScalar := strings.CutPrefix(s.rest, "u{")
		digits, rest, isClosed := strings.Cut(digits, "}")
		n, err := strconv.ParseUint(digits, 16, 21)
		if !isScalar || !isClosed || err != nil || !utf8.ValidRune(rune(n)) {
			return "", s.expected("an escape")
		}
		text, s.rest = utf8.AppendRune(text, rune(n)), rest
	}
}
