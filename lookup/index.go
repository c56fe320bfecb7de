package lookup

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// maxIndexed is how many bytes of a demangled name can be searched.
const maxIndexed = 4096

// An Index holds the names of a program's types and symbols, so that a search
// demangles only what it shows. It is safe for concurrent use, and valid until
// the program is closed.
type Index struct {
	// Entries are numbered through the types, and then through the symbols.
	types   []declaredType
	symbols symbolList
	shards  []shard // One for each batch of entries.

	frequency [256]int // Of each byte, in a sample of the names.
}

// A shard is a run of entries, with their folded names laid end to end.
type shard struct {
	names   []byte // Each ends with a newline, which no word holds.
	bases   []byte
	entries []entry
}

type entry struct {
	nameEnd, baseEnd uint32
	standing         standing
}

// NewIndex demangles all of p's symbols, on every processor.
func NewIndex(p *program.Program) (*Index, error) {
	symbols, err := symbolsOf(p)
	if err != nil {
		return nil, err
	}
	x := &Index{types: declaredTypes(p), symbols: symbols}
	x.shards = make([]shard, batchCount(x.len()))
	err = inBatches(x.len(), func(c *candidate, batch, start, end int) {
		s := shard{entries: make([]entry, 0, end-start)}
		for i := start; i < end; i++ {
			if i < len(x.types) {
				s.add(x.types[i].name, x.types[i].base, ofType)
				continue
			}
			c.set(symbols.at(i - len(x.types)))
			s.add(memory.String(c.display), c.baseName(), standingOf(c.role()))
		}
		x.shards[batch] = s
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Image.Path, err)
	}
	const sample = 256
	for _, s := range x.shards {
		for _, b := range s.names[:min(len(s.names), sample)] {
			x.frequency[b]++
		}
	}
	return x, nil
}

// rarest returns where word has the byte that the names hold least often.
func (x *Index) rarest(word string) (at int) {
	for i := range len(word) {
		if x.frequency[word[i]] < x.frequency[word[at]] {
			at = i
		}
	}
	return at
}

func (x *Index) len() int { return len(x.types) + x.symbols.len() }

func (s *shard) add(name, base string, standing standing) {
	s.names = append(appendFolded(s.names, indexed(name)), '\n')
	s.bases = appendFolded(s.bases, indexed(base))
	s.entries = append(s.entries, entry{uint32(len(s.names)), uint32(len(s.bases)), standing})
}

func indexed(name string) string { return name[:min(len(name), maxIndexed)] }

// at returns the folded name and base name of an entry.
func (s *shard) at(i int) (name, base string) {
	var previous entry
	if i > 0 {
		previous = s.entries[i-1]
	}
	e := s.entries[i]
	return memory.String(s.names[previous.nameEnd : e.nameEnd-1]), memory.String(s.bases[previous.baseEnd:e.baseEnd])
}
