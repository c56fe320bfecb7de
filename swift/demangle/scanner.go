package demangle

import "strings"

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.pos < len(p.name) {
		return p.name[p.pos]
	}
	return 0
}

// next consumes a byte. It returns 0 at the end.
func (p *parser) next() byte {
	if p.pos < len(p.name) {
		p.pos++
		return p.name[p.pos-1]
	}
	return 0
}

// eat consumes c if it comes next.
func (p *parser) eat(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

// eatString consumes s if it comes next.
func (p *parser) eatString(s string) bool {
	if !strings.HasPrefix(p.name[p.pos:], s) {
		return false
	}
	p.pos += len(s)
	return true
}

// oneOf consumes the next byte if it is in set, and otherwise returns 0.
func (p *parser) oneOf(set string) byte {
	if strings.IndexByte(set, p.peek()) < 0 {
		return 0
	}
	return p.next()
}

// runOf consumes and returns the longest run of bytes in set.
func (p *parser) runOf(set string) string {
	start := p.pos
	for p.oneOf(set) != 0 {
	}
	return p.name[start:p.pos]
}

// take consumes n bytes. It returns "" if n is not positive or there are too few.
func (p *parser) take(n int) string {
	if n <= 0 || n > len(p.name)-p.pos {
		return ""
	}
	p.pos += n
	return p.name[p.pos-n : p.pos]
}

// spelling maps a letter of the mangling to its text. Letters with no meaning map to "".
type spelling [128]string

// spell consumes the next byte if the table has it, and returns its text in a leaf.
func (p *parser) spell(kind Kind, table *spelling) *Node {
	c := p.peek()
	if int(c) >= len(table) || table[c] == "" {
		return nil
	}
	p.pos++
	return p.text(kind, table[c])
}

// natural reads a decimal number. It returns -1 if there is none, or it is too large.
func (p *parser) natural() int {
	const largest = 1<<31 - 2 // leaves room for INDEX to add one
	name, i := p.name, p.pos
	var n int64
	for ; i < len(name) && isDigit(name[i]); i++ {
		if n = n*10 + int64(name[i]-'0'); n > largest {
			return -1
		}
	}
	if i == p.pos {
		return -1
	}
	p.pos = i
	return int(n)
}

// ordinal reads the grammar's INDEX: "_" for 0, or n and "_" for n+1. It returns -1 if
// there is none.
func (p *parser) ordinal() int {
	if p.eat('_') {
		return 0
	}
	if n := p.natural(); n >= 0 && p.eat('_') {
		return n + 1
	}
	return -1
}

// ordinalNode reads an INDEX into a leaf.
func (p *parser) ordinalNode(kind Kind) *Node {
	i := p.ordinal()
	if i < 0 {
		return nil
	}
	return p.index(kind, uint64(i))
}

const (
	decimalDigits = "0123456789"
	alphabetSize  = 26
)

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < alphabetSize }
func isUpper(c byte) bool { return c-'A' < alphabetSize }

// letterIndex returns a letter's place in the alphabet, whatever its case.
func letterIndex(c byte) int { return int(c|0x20) - 'a' }
