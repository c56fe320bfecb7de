package heap

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// A Census counts objects by type.
type Census struct {
	Origin
	Total    Amount    `json:"total"`
	Types    []TypeRow `json:"types"`
	Rest     Rest      `json:"rest"`
	Resident *Resident `json:"resident"`
	Strings  *Strings  `json:"strings,omitempty"`
}

// Strings lists the texts that are stored more than once.
type Strings struct {
	Total      Amount      `json:"total"`
	Duplicates []Duplicate `json:"duplicates"`
	Rest       Rest        `json:"rest"`
}

// A Duplicate is one text. Its count is of all copies, and its bytes are of all but the first.
type Duplicate struct {
	Text   string `json:"text"`   // its start, if it is long
	Length int    `json:"length"` // in bytes
	Amount
	Example memory.Address `json:"example"` // one of the copies
}

// CensusOptions say what a census holds.
type CensusOptions struct {
	Limit   int  // rows in each table, or 0 for all
	Strings bool // find duplicated strings too
}

// Census counts the objects. It reads no references.
func (h *Heap) Census(opts CensusOptions) *Census {
	amounts := make([]Amount, len(h.objects.Types))
	for o := range graph.Object(h.objects.Len()) {
		amounts[h.typeOf(o)].add(h.one(o))
	}
	own := tally{}
	for id, t := range h.objects.Types {
		if amounts[id].Count > 0 && t.Traits&graph.Foreign == 0 {
			own[graph.TypeID(id)] = &amounts[id]
		}
	}
	c := &Census{}
	c.Types, c.Total = h.rows(own)
	c.Types, c.Rest = limited(c.Types, opts.Limit)
	if h.account != nil {
		c.Resident = h.account(h.language.Usage())
	}
	if opts.Strings && !h.released {
		c.Strings = h.duplicates(opts.Limit)
	}
	c.Origin = h.stampReading()
	return c
}

const longestText = 200

func (h *Heap) duplicates(limit int) *Strings {
	// Two hashes stand for a text, so that no text is kept unless it comes again.
	seeds := [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	rowOf := map[[2]uint64]int32{} // counted from 1; 0 for a text seen once
	var rows []Duplicate
	for o, text := range h.language.Strings() {
		key := [2]uint64{maphash.Bytes(seeds[0], text), maphash.Bytes(seeds[1], text)}
		row, seen := rowOf[key]
		if seen && row == 0 {
			start := bytes.ToValidUTF8(text[:min(len(text), longestText)], nil)
			rows = append(rows, Duplicate{string(start), len(text), Amount{Count: 1}, memory.Address(h.objects.Address(o))})
			row = int32(len(rows))
		}
		if rowOf[key] = row; seen {
			rows[row-1].add(h.one(o))
		}
	}
	slices.SortFunc(rows, func(a, b Duplicate) int {
		return cmp.Or(largestFirst(a.Amount, b.Amount), cmp.Compare(a.Text, b.Text))
	})
	s := &Strings{}
	for _, row := range rows {
		s.Total.add(row.Amount)
	}
	s.Duplicates, s.Rest = limited(rows, limit)
	return s
}
