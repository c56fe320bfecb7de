package lookup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
)

// A Hit is what a search adds to a [Symbol].
type Hit struct {
	// Type says that it is no symbol but a type, whose Role is its kind, such as "struct".
	Type bool `json:"type"`
	// Marked is Display, cut into parts of which every second one matched.
	Marked []string `json:"marked"`
	// MarkedBase is the same for its unqualified name. It is [""] if there is none.
	MarkedBase []string `json:"marked_base"`
}

// Results are the matches of one search, the best first.
type Results struct {
	index    *Index
	question question
	ranked   []rank     // Of each entry.
	before   [ranks]int // How many matches are better than each rank.
	total    int

	mangled *names.Description
	address *memory.Address
}

// Search finds the types and symbols whose names hold all the words of text, in any case.
// If text is a mangled name it finds that symbol, and if it is an address, what is there.
func (x *Index) Search(text string) (*Results, error) {
	r := &Results{index: x}
	if r.read(strings.TrimSpace(text)); len(r.question.words) == 0 {
		return r, nil
	}
	r.question.rarest, r.ranked = x.rarest(r.question.words[0]), make([]rank, x.len())
	err := inBatches(x.len(), func(_ *candidate, batch, start, end int) {
		r.question.scan(&x.shards[batch], r.ranked[start:end])
	})
	for _, rank := range r.ranked {
		if rank != noMatch {
			r.before[rank]++
		}
	}
	for rank, count := range &r.before {
		r.before[rank], r.total = r.total, r.total+count
	}
	return r, err
}

// read decides what kind of question text is.
func (r *Results) read(text string) {
	hasDigit := strings.ContainsAny(text, "0123456789")
	// Without "0x", it must be too long to be a word such as "add2" or "ed25519".
	const shortestBare = 8
	mayBeAddress := hasDigit && (len(text) >= shortestBare || strings.ContainsAny(text, "xX"))
	if address, err := ParseAddress(text); err == nil && mayBeAddress {
		r.address = &address
		return
	}
	describer, name := names.Describer{ExpectHaskell: r.index.symbols.Haskell() != nil}, text
	if hasDigit { // Otherwise "Set" would be a name that has lost its "$".
		name = describer.Restore(text)
	}
	if described := describer.Describe(name); described.Display != nil && *described.Display != "" {
		r.mangled, r.question = &described, question{words: []string{fold(indexed(*described.Display))}, exact: true}
		return
	}
	words := strings.Fields(fold(text))
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range slices.Compact(words) {
		r.question.words = append(r.question.words, word)
		if base := lastComponent(word); base != "" {
			r.question.bases = append(r.question.bases, base)
		}
	}
}

// Len returns the number of matches. An address has none: see [Report.Addresses].
func (r *Results) Len() int { return r.total }

// Report returns the matches from start up to end, which is at most [Results.Len].
func (r *Results) Report(start, end int) (*Report, error) {
	p := r.index.symbols.Program
	if r.address != nil {
		return Addresses(p, []memory.Address{*r.address}, p.Image.Base)
	}
	chosen, next := make([]int, end-start), r.before
	for i, rank := range r.ranked {
		if rank == noMatch {
			continue
		}
		if place := next[rank]; start <= place && place < end {
			chosen[place-start] = i
		}
		next[rank]++
	}
	report := newReport(p)
	report.Symbols, report.Searched, report.Demangled = make([]Symbol, len(chosen)), r.index.symbols.len(), r.mangled
	err := inBatches(len(chosen), func(c *candidate, _, start, end int) {
		for i := start; i < end; i++ {
			report.Symbols[i] = r.match(c, chosen[i])
		}
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Image.Path, err)
	}
	report.Problems = p.Problems()
	return report, nil
}

func (r *Results) match(c *candidate, entry int) (s Symbol) {
	var base string
	x := r.index
	isType := entry < len(x.types)
	if isType {
		t := x.types[entry]
		s, base = Symbol{Address: t.address, Display: strings.Clone(t.name), Role: t.kind, Image: x.symbols.Image.Path}, t.base
	} else {
		c.set(x.symbols.at(entry - len(x.types)))
		s, base = c.result(x.symbols.Program), c.baseName()
	}
	s.Hit = &Hit{isType, r.question.mark(s.Display), r.question.mark(strings.Clone(base))}
	return s
}
