package cost

import (
	"strconv"

	"github.com/bonnet/bonnet/sites"
)

// Counts holds a number of sites for each kind.
type Counts struct {
	n     [len(kinds)]int32
	blind bool // The runtime's entry points could not be identified.

	haskell bool
	bytes   int64
}

// Bytes returns the sum of a Haskell program's heap checks, and false for any other program.
func (c *Counts) Bytes() (int64, bool) { return c.bytes, c.haskell && !c.blind }

// Of returns the count of a kind, and whether it could be known.
func (c *Counts) Of(kind sites.Kind) (n int, known bool) {
	i := indexOf(kind)
	if i < 0 || c.hides(i) {
		return 0, false
	}
	return int(c.n[i]), true
}

func (c *Counts) hides(kind int) bool { return c.blind && kinds[kind].runtime }

// MarshalJSON writes an object with a key for every kind, and null for a count that
// cannot be known. Only a Haskell program has "thunk" and "alloc_bytes".
func (c Counts) MarshalJSON() ([]byte, error) {
	out, separator := make([]byte, 0, 256), `{"`
	for i, n := range c.n {
		if kinds[i].Name == sites.Thunk && !c.haskell {
			continue
		}
		out = append(append(append(out, separator...), kinds[i].Name...), `":`...)
		if separator = `,"`; c.hides(i) {
			out = append(out, "null"...)
		} else {
			out = strconv.AppendInt(out, int64(n), 10)
		}
	}
	if bytes, ok := c.Bytes(); ok {
		out = strconv.AppendInt(append(out, `,"alloc_bytes":`...), bytes, 10)
	}
	return append(out, '}'), nil
}

// A Tally sums some sites. Costs has them all; the other fields have only the
// kinds that were asked for.
type Tally struct {
	Costs   Counts `json:"costs"`
	Count   int    `json:"site_count"`
	InLoops int    `json:"in_loops"`
	Score   int    `json:"score"`
}

func (t *Tally) addSite(kind, loopDepth int, bytes uint64, wanted bool) {
	t.Costs.bytes += int64(bytes)
	t.Costs.n[kind]++
	if !wanted {
		return
	}
	t.Count++
	t.Score += score(kind, loopDepth)
	if loopDepth > 0 {
		t.InLoops++
	}
}

func (t *Tally) add(other *Tally) {
	for i, n := range other.Costs.n {
		t.Costs.n[i] += n
	}
	t.Costs.blind = t.Costs.blind || other.Costs.blind
	t.Costs.haskell = t.Costs.haskell || other.Costs.haskell
	t.Costs.bytes += other.Costs.bytes
	t.Count += other.Count
	t.InLoops += other.InLoops
	t.Score += other.Score
}
