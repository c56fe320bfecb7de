// Package lookup finds a program's symbols by words, by pattern, by name or by address.
// In a stripped program it finds the names that the metadata gives back.
package lookup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
)

// A Report is the answer to a lookup. It borrows nothing from the program.
type Report struct {
	Symbols   []Symbol   `json:"symbols"`
	Addresses []Location `json:"addresses,omitempty"` // One for each address that was asked about.
	// Demangled is what the words of a search mean, if they are a mangled name.
	Demangled *names.Description `json:"demangled,omitempty"`

	Searched int              `json:"searched"` // The number of symbols that were looked at.
	Hidden   int              `json:"hidden"`   // The number of matches that had an unwanted role.
	Stripped bool             `json:"stripped"` // The program has lost its private symbols.
	Missing  []MissingLibrary `json:"missing_libraries"`
	Problems []string         `json:"problems"`
}

// A Symbol is a match.
type Symbol struct {
	Address   memory.Address `json:"address"`
	Name      *string        `json:"name"` // Mangled; nil if it was recovered.
	Display   string         `json:"display"`
	Package   string         `json:"package,omitempty"` // A Haskell symbol's unit id.
	Role      Role           `json:"role"`
	Image     string         `json:"image"`
	Size      *uint64        `json:"size"` // nil if the file does not record it.
	Exported  bool           `json:"exported"`
	Recovered bool           `json:"recovered"`
	Code      bool           `json:"code"` // It names instructions.

	*Place // Only in a lookup by address.
	*Hit   // Only in a search.
}

// A MissingLibrary is one that could not be searched.
type MissingLibrary struct {
	Name     string `json:"name"`
	NeededBy string `json:"needed_by"`
	Reason   string `json:"reason"`
	// Expected says that nothing is wrong: the library is optional, or is one of
	// those that Apple's systems do not keep as files.
	Expected bool `json:"expected"`
}

// Incomplete reports whether damage or a missing library may have cost a match.
func (r *Report) Incomplete() bool {
	return len(r.Problems) > 0 || slices.ContainsFunc(r.Missing, func(m MissingLibrary) bool { return !m.Expected })
}

// A Query says which symbols are wanted.
type Query struct {
	Match Matcher // nil matches every symbol.
	Roles RoleFilter
	// Libraries, if set, extends the search to the libraries that the program loads.
	Libraries *program.Search
}

// A Matcher chooses symbols. See [Regexp] and [Name].
type Matcher interface {
	matches(c *candidate) bool
}

func newReport(p *program.Program) *Report {
	return &Report{Symbols: []Symbol{}, Stripped: p.Image.Stripped(), Missing: []MissingLibrary{}}
}

// Find returns the symbols that match, image by image and then by address.
func Find(p *program.Program, q Query) (*Report, error) {
	r := newReport(p)
	if err := r.search(p, q); err != nil {
		return nil, err
	}
	r.Problems = p.Problems()
	if q.Libraries == nil {
		return r, nil
	}
	libraries, err := p.Libraries(*q.Libraries)
	if err != nil {
		return nil, err
	}
	defer libraries.Close()
	for _, library := range libraries {
		if library.Program == nil {
			expected := library.Weak || errors.Is(library.Err, program.ErrSharedCache)
			r.Missing = append(r.Missing, MissingLibrary{library.Name, library.NeededBy, library.Err.Error(), expected})
			continue
		}
		if err := r.search(library.Program, q); err != nil {
			return nil, err
		}
		for _, problem := range library.Program.Problems() {
			r.Problems = append(r.Problems, library.Program.Image.Path+": "+problem)
		}
	}
	return r, nil
}

// search adds the matches in one image. Nearly all of its time goes to
// demangling, which is shared among the processors.
func (r *Report) search(p *program.Program, q Query) error {
	symbols, err := symbolsOf(p)
	if err != nil {
		return err
	}
	batches := make([][]Symbol, batchCount(symbols.len()))
	var hidden atomic.Int64
	err = inBatches(symbols.len(), func(c *candidate, batch, start, end int) {
		for i := start; i < end; i++ {
			switch c.set(symbols.at(i)); {
			case q.Match != nil && !q.Match.matches(c):
			case q.Roles.allows(c.role()):
				batches[batch] = append(batches[batch], c.result(p))
			default:
				hidden.Add(1)
			}
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", p.Image.Path, err)
	}
	matches := slices.Concat(batches...)
	slices.SortFunc(matches, func(a, b Symbol) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return strings.Compare(a.Display, b.Display)
	})
	r.Symbols = append(r.Symbols, matches...)
	r.Searched += symbols.len()
	r.Hidden += int(hidden.Load())
	return nil
}
