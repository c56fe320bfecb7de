package demangle

import (
	"strconv"
	"strings"
)

// A stepper explains today's mangling by watching its parser. What a piece is
// for shows only when a later operator takes it from the stack, so the stepper
// keeps a stack of its own that leads back to the pieces.
type stepper struct {
	*explanation
	parser *parser
	stack  []pushed
}

// pushed is a node on the parser's stack, and the piece that put it there.
type pushed struct {
	node  *Node
	piece int
}

func (e *explanation) read(d *Demangler) {
	end := prefixLength(e.name)
	e.add(end, prefixWords(e.name[:end]), "")
	s := stepper{explanation: e, parser: &d.parser}
	if strings.HasSuffix(e.name[:end], asyncMain) {
		s.stack = []pushed{{node: &Node{Kind: AsyncMainEntryPoint}}}
	}
	d.trace = s.step
	if _, err := d.Parse(e.name); err != nil {
		e.err = err
	}
	if e.done < len(e.name) {
		e.add(len(e.name), "bytes after the end of the name, which are ignored", "")
	}
}

func prefixWords(prefix string) string {
	const postfix = "; each operator comes after its operands"
	switch prefix {
	case "$s":
		return "the prefix of Swift 5 and later" + postfix
	case "$S":
		return "the prefix of Swift 4.2" + postfix
	case "$e":
		return "the prefix of Embedded Swift" + postfix
	case swift4Prefix:
		return "the prefix of Swift 4.0 and 4.1" + postfix
	case macroPrefix:
		return "the prefix of the file that holds a macro's expansion" + postfix
	case asyncMain:
		return kindWords(AsyncMainEntryPoint)
	}
	return "Mach-O's underscore, then " + prefixWords(prefix[1:])
}

// step explains the operator or identifier that the parser has just read.
func (s *stepper) step(start int) {
	if start > s.done {
		s.add(start, "padding, which is ignored", "")
	}
	end, n := s.parser.pos, s.parser.top()
	switch text := s.name[start:end]; {
	case isDigit(text[0]):
		s.grow(s.identifier(end, n))
	case text[0] == 'A':
		s.substitutions(end)
	case text[0] == 'S' && text != "Sg", text == "s":
		s.grow(s.add(end, standardWords(n, len(s.parser.operands())-len(s.stack)), s.result(n)))
	default:
		kept := min(len(s.stack), len(s.parser.operands())-1)
		s.assignRoles(unwrap(n), s.stack[kept:])
		s.stack = s.stack[:kept]
		meaning := kindWords(unwrap(n).Kind)
		if text == "Sg" {
			meaning = "an optional of the type before"
		}
		s.grow(s.add(end, meaning, s.result(n)))
	}
}

// grow credits a piece with all that is new on the parser's stack.
func (s *stepper) grow(piece int) {
	for _, n := range s.parser.operands()[len(s.stack):] {
		s.stack = append(s.stack, pushed{n, piece})
	}
}

func standardWords(n *Node, count int) string {
	switch {
	case n.is(Module):
		return standardModuleWords
	case unwrap(n).is(Protocol):
		return "short for a protocol in the standard library" + timesWords(count)
	}
	return standardTypeWords + timesWords(count)
}

func timesWords(count int) string {
	if count < 2 {
		return ""
	}
	return ", " + strconv.Itoa(count) + " times over"
}

// numberAt returns the decimal number at start, or 0 if there is none, and where
// it ends.
func (s *stepper) numberAt(start int) (value, end int) {
	for end = start; isDigit(s.name[end]); end++ {
		value = 10*value + int(s.name[end]-'0')
	}
	return value, end
}

// substitutions makes a piece of each reference in a run.
func (s *stepper) substitutions(end int) {
	for at := s.done + len("A"); at < end; {
		count, last := s.numberAt(at)
		which := letterIndex(s.name[last])
		if s.name[last] == '_' { // the number is a position past the alphabet
			if which = alphabetSize; last > at {
				which += count + 1
			}
			count = 1
		}
		at = last + 1
		n := s.parser.substitutions[which]
		piece := s.add(at, substitutionWords(which)+timesWords(count), s.result(n))
		for range max(count, 1) {
			s.stack = append(s.stack, pushed{n, piece})
		}
	}
}

// identifier makes the pieces of an identifier, and returns the one that stands
// for the whole of it.
func (s *stepper) identifier(end int, n *Node) int {
	switch text := s.name[s.done:end]; {
	case strings.HasPrefix(text, "00"):
		s.add(s.done+len("00"), punycodeWords, "")
		length, _ := s.numberAt(s.done)
		s.add(end-length, lengthWords, "")
		return s.add(end, kindWords(Identifier), s.result(n))
	case text[0] == '0':
		whole := s.add(s.done+1, kindWords(Identifier)+", put together from the next pieces", s.result(n))
		s.words(end)
		return whole
	}
	s.add(end-len(n.Text), lengthWords, "")
	return s.add(end, kindWords(Identifier), "")
}

// words makes the pieces of an identifier that reuses words of earlier ones.
func (s *stepper) words(end int) {
	for s.done < end {
		switch c := s.name[s.done]; {
		case c == '0':
			s.add(s.done+1, "the end of that name", "")
		case isDigit(c):
			length, start := s.numberAt(s.done)
			s.add(start, "the length of the new text that follows", "")
			s.add(start+length, "new text in that name", "")
		default:
			i := letterIndex(c)
			s.add(s.done+1, "a word substitution for the "+nth(i+1)+" word in the names so far", s.parser.words.get(s.name, i))
		}
	}
}
