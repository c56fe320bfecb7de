package lookup

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// A standing says how likely a kind of entry is to be what someone looks for.
type standing uint8

const (
	ofType     standing = iota
	ofFunction          // And whatever else a person wrote and named.
	ofPart              // Code that belongs to a declaration.
	ofGlue              // Thunks, descriptors and the rest that the compiler adds.
	standings
)

func standingOf(role Role) standing {
	switch role {
	case Function, ObjCMethod, Variable:
		return ofFunction
	case PropertyAccessor, Worker, Closure, Continuation, InitialValue:
		return ofPart
	}
	return ofGlue
}

// A fit says how well a word fits a base name.
type fit uint8

const (
	whole fit = iota
	prefix
	inside
	elsewhere
	fits
)

// grades puts each pair of a standing and a fit in its place, from 0.
var grades = [standings][fits]rank{
	ofType:     {0, 3, 6, 11},
	ofFunction: {1, 4, 9, 12},
	ofPart:     {2, 5, 10, 13},
	ofGlue:     {7, 8, 14, 15},
}

// A rank orders matches, the least first: by grade, and then by the length of the name.
// There are few ranks, so matches are put in order by counting, with no sort.
type rank uint16

const (
	noMatch rank = 0
	lengths      = 512
	ranks        = 1 + int(standings)*int(fits)*lengths
)

// A question is what a name must hold to match. All of it is folded.
type question struct {
	words []string // The longest first, as it is likely to be the rarest.
	bases []string // The last component of each word.
	exact bool     // Its one word is the whole name.

	rarest int // Which byte of the first word is least common in the index.
}

func (q *question) rank(name, base string, s standing) rank {
	if q.exact && name != q.words[0] {
		return noMatch
	}
	for _, word := range q.words[1:] {
		if !strings.Contains(name, word) {
			return noMatch
		}
	}
	best := elsewhere
	for _, word := range q.bases {
		switch i := strings.Index(base, word); {
		case i < 0:
		case len(word) == len(base):
			best = whole
		case i == 0:
			best = min(best, prefix)
		default:
			best = min(best, inside)
		}
	}
	return 1 + grades[s][best]*lengths + rank(min(len(name), lengths-1))
}

// scan ranks the entries of a shard that match. It looks for the first word in all the
// names at once, so that those without it cost next to nothing.
func (q *question) scan(s *shard, ranked []rank) {
	names := memory.String(s.names)
	for i, from := 0, 0; ; i++ {
		found := indexBy(names[from:], q.words[0], q.rarest)
		if found < 0 {
			return
		}
		for int(s.entries[i].nameEnd) <= from+found {
			i++
		}
		name, base := s.at(i)
		ranked[i], from = q.rank(name, base, s.entries[i].standing), int(s.entries[i].nameEnd)
	}
}

// indexBy is [strings.Index], but skips from one of word[rare] to the next. That is
// several times faster than trying each place, if the byte is indeed rare.
func indexBy(text, word string, rare int) int {
	for start := 0; start+len(word) <= len(text); start++ {
		gap := strings.IndexByte(text[start+rare:], word[rare])
		if gap < 0 {
			break
		}
		if start += gap; text[start] == word[0] && strings.HasPrefix(text[start:], word) {
			return start
		}
	}
	return -1
}

// mark cuts text where a word starts or ends. The parts at odd indexes are the matches.
func (q *question) mark(text string) []string {
	folded, marked := fold(text), make([]bool, len(text))
	for _, word := range slices.Concat(q.words, q.bases) {
		for end := 0; !q.exact; {
			gap := strings.Index(folded[end:], word)
			if gap < 0 {
				break
			}
			end += gap + len(word)
			for i := end - len(word); i < end; i++ {
				marked[i] = true
			}
		}
	}
	var parts []string
	start := 0
	for i, isMatch := range marked {
		if isMatch != (len(parts)%2 == 1) {
			parts, start = append(parts, text[start:i]), i
		}
	}
	return append(parts, text[start:])
}
