package source

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A ParseError says where and why a type could not be read.
type ParseError struct {
	Column int   // counts characters, from 1
	Err    error // the resolver's own error, if a name was at fault
}

func (e *ParseError) Error() string { return fmt.Sprintf("column %d: %v", e.Column, e.Err) }

// Unwrap returns the cause.
func (e *ParseError) Unwrap() error { return e.Err }

// A scanner reads the words of a type. After its first error, it is at the end.
type scanner struct {
	text string
	at   int
	err  error
}

func (s *scanner) rest() string {
	if s.err != nil {
		return ""
	}
	return s.text[s.at:]
}

func (s *scanner) failWith(err error) {
	if s.err == nil {
		s.skipSpace()
		s.err = &ParseError{Column: utf8.RuneCountInString(s.text[:s.at]) + 1, Err: err}
	}
}

func (s *scanner) fail(format string, args ...any) { s.failWith(fmt.Errorf(format, args...)) }

func (s *scanner) expected(what string) {
	if s.skipSpace(); s.rest() == "" {
		s.fail("expected %s, and found the end", what)
	}
	s.fail("expected %s, and found %.12q", what, s.rest())
}

// skipSpace passes over white space and block comments.
func (s *scanner) skipSpace() {
	for {
		s.at += len(s.rest()) - len(strings.TrimLeft(s.rest(), " \t\r\n"))
		comment, ok := strings.CutPrefix(s.rest(), "/*")
		if !ok {
			return
		}
		_, after, _ := strings.Cut(comment, "*/") // one that is not closed runs to the end
		s.at = len(s.text) - len(after)
	}
}

func (s *scanner) accept(token string) bool {
	s.skipSpace()
	found := strings.HasPrefix(s.rest(), token)
	if found {
		s.at += len(token)
	}
	return found
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.expected(`"` + token + `"`)
	}
}

// acceptDot accepts a dot that does not start "...".
func (s *scanner) acceptDot() bool {
	s.skipSpace()
	return !strings.HasPrefix(s.rest(), "..") && s.accept(".")
}

// keyword accepts word if it is not just the start of a longer one. Nor is
// "unowned" accepted at the start of "unowned(unsafe)".
func (s *scanner) keyword(word string) bool {
	s.skipSpace()
	after, found := strings.CutPrefix(s.rest(), word)
	if !found || after != "" && isWordByte(after[0]) && isWordByte(word[len(word)-1]) || strings.HasPrefix(after, "(unsafe)") {
		return false
	}
	s.at += len(word)
	return true
}

// list reads items separated by commas, and then the closing token.
func (s *scanner) list(closing string, item func()) {
	for s.err == nil && !s.accept(closing) {
		if item(); !s.accept(",") {
			s.expect(closing)
			return
		}
	}
}

func (s *scanner) span(matches func(byte) bool) string {
	rest, n := s.rest(), 0
	for n < len(rest) && matches(rest[n]) {
		n++
	}
	s.at += n
	return rest[:n]
}

func (s *scanner) digits() string { return s.span(isDigit) }

func (s *scanner) atNumber() bool {
	s.skipSpace()
	rest := strings.TrimPrefix(s.rest(), "-")
	return rest != "" && isDigit(rest[0])
}

// word reads an identifier, without its backticks, or returns "".
func (s *scanner) word() string {
	if !s.accept("`") {
		return s.span(isWordByte)
	}
	name := s.span(func(c byte) bool { return c != '`' })
	s.expect("`")
	return name
}

func (s *scanner) identifier() string {
	name := s.word()
	if name == "" {
		s.expected("a name")
	}
	return name
}

// label reads the "x:" or "_ x:" before an element, and returns its first word.
func (s *scanner) label() string {
	start := s.at
	name := s.word()
	if s.word(); name != "" && s.accept(":") {
		return name
	}
	s.at = start
	return ""
}

// atPrivateName reports whether "(Name in _discriminator)" follows.
func (s *scanner) atPrivateName() bool {
	ahead := *s
	return ahead.accept("(") && ahead.word() != "" && ahead.keyword("in")
}

// component reads one part of a dotted name.
func (s *scanner) component() string {
	if s.atPrivateName() {
		s.expect("(")
		name := s.identifier()
		s.expect("in")
		defer s.expect(")")
		return "(" + name + " in " + s.identifier() + ")"
	}
	name := s.identifier()
	if s.accept("#") {
		name += "#" + s.digits()
	}
	return name
}
