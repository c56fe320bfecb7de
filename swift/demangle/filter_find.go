package demangle

import "bytes"

// nameBytes has a '1' at each byte that can be part of a name in running text:
// letters, digits, '$', '.' and '_'.
const nameBytes = "" +
	"0000000000000000000000000000000000001000000000101111111111000000" +
	"0111111111111111111111111110000101111111111111111111111111100000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

func isNameByte(c byte) bool { return nameBytes[c] == '1' }

// nameEnd returns the end of the run of name bytes that starts at text[i].
func nameEnd(text []byte, i int) int {
	for ; i+4 <= len(text); i += 4 {
		q := text[i : i+4 : i+4]
		if nameBytes[q[0]]&nameBytes[q[1]]&nameBytes[q[2]]&nameBytes[q[3]] != '1' {
			break
		}
	}
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

// A nameFinder finds what looks like a Swift name in running text: a prefix,
// even in the middle of a word, and all the name bytes after it.
//
// Each prefix has one rare byte. The finder jumps between those with vector
// searches, and remembers the next of each so that it searches no text twice.
type nameFinder struct {
	text               []byte
	dollar, letter, at int // the next '$', 'T' and '@', or len(text)
}

func newNameFinder(text []byte) nameFinder {
	return nameFinder{text: text, dollar: -1, letter: -1, at: -1}
}

// next returns the bounds of the first name that starts at or after from.
// Both are len(text) if there is none.
func (f *nameFinder) next(from int) (start, end int) {
	text := f.text
	for i := from; ; i++ {
		i = min(f.seek(&f.dollar, '$', i), f.seek(&f.letter, 'T', i), f.seek(&f.at, '@', i))
		if i+1 >= len(text) {
			return len(text), len(text)
		}
		underscored := i > from && text[i-1] == '_'
		var body int
		switch c, after := text[i], text[i+1]; {
		case c == '$' && (after == 's' || after == 'S' || after == 'e'):
			start, body = i, i+2
			if underscored {
				start--
			}
		case c == 'T' && underscored:
			start, body = i-1, i+1
		case c == '@' && bytes.HasPrefix(text[i:], []byte(macroPrefix)):
			start, body = i, i+len(macroPrefix)
		default:
			continue
		}
		if end = nameEnd(text, body); end > body {
			return start, end
		}
	}
}

// seek brings *known up to date as the first c at or after from.
func (f *nameFinder) seek(known *int, c byte, from int) int {
	if *known < from {
		*known = indexFrom(f.text, c, from)
	}
	return *known
}

func indexFrom(text []byte, c byte, from int) int {
	if i := bytes.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}
