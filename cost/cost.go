// Package cost ranks the hidden costs of a program by function, line, type, module or package.
// It counts sites in the code, not executions of them.
package cost

import (
	"cmp"
	"errors"
	"iter"
	"regexp"
	"slices"

	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

// Options say what to count. The zero value ranks every function that has a cost.
type Options struct {
	By      Grouping
	Pattern *regexp.Regexp // Only the functions whose demangled or mangled name holds a match.
	Modules []string       // Only the functions of these modules.
	Kinds   []sites.Kind   // Rank by these kinds alone.
	Loops   bool           // Count only the sites inside loops.

	Limit int  // The number of rows to keep; 0 for all.
	Free  bool // Also list the functions that have no cost.
	Sites bool // Give each function its sites.
}

// ErrNoLines says that costs cannot be ranked by line.
var ErrNoLines = errors.New("ranking by line needs debug information: build with -g, or name a debug file")

// Rank finds the costs of p.
func Rank(p *program.Program, opts Options) (*Report, error) {
	r, err := NewRanker(p)
	if err != nil {
		return nil, err
	}
	return r.Rank(opts)
}

func (r *Ranker) rank(opts Options) (*Report, error) {
	opts.By = cmp.Or(opts.By, ByFunction)
	if opts.By == ByLine && !r.program.Image.HasDWARF() {
		return nil, ErrNoLines
	}
	return r.newSurvey(opts).report()
}

func (s *survey) report() (*Report, error) {
	opts := s.Options
	functions, err := s.measureAll()
	if err == nil && len(functions) == 0 && opts.Pattern != nil {
		// With none of their callers in the report, helpers cannot count twice.
		s.helpers = true
		functions, err = s.measureAll()
	}
	if err != nil {
		return nil, err
	}

	r := &Report{By: opts.By, Functions: []*Function{}, Groups: []*Group{}, Searched: len(functions), Blind: s.finder.Blind()}
	r.Total.Costs, r.Rest.Costs = s.zero, s.zero
	for i, kind := range kinds {
		if s.zero.haskell {
			kind = inHaskell(kind)
		}
		if s.wanted[i] && (s.zero.haskell || kind.Name != sites.Thunk) {
			r.Kinds = append(r.Kinds, kind)
		}
	}
	for _, f := range functions {
		r.Total.add(&f.Tally)
	}
	if opts.By == ByFunction {
		r.Functions = top(functions, opts, &r.Rest)
	} else {
		r.Groups = top(s.group(functions), opts, &r.Rest)
	}
	if s.namesLater {
		var mem scratch
		for _, f := range r.Functions {
			s.identify(&mem, f)
		}
	}
	r.Notes, r.Problems = s.notes(functions), s.program.Problems()
	return r, nil
}

func (s *survey) notes(functions []*Function) []string {
	notes := []string{"These are sites in the code, not executions: a site may never run."}
	if s.haskell != nil {
		return append(notes, "A heap check is for the most that any path after it needs. A function includes its local closures.",
			"Code without a symbol has the module or package that the names on both sides of it share.")
	}
	if slices.ContainsFunc(functions, func(f *Function) bool { return f.Unnamed && f.Count > 0 }) {
		notes = append(notes, "Functions that have lost their names go by their addresses, and have no type or module.")
	}
	return notes
}

type row interface{ tally() *Tally }

func (t *Tally) tally() *Tally { return t }

// top ranks rows, keeping their order among equals, and sums those beyond the limit.
func top[R row](rows []R, opts Options, rest *Rest) []R {
	type key struct{ score, index int }
	keys := make([]key, 0, len(rows))
	for i, r := range rows {
		if t := r.tally(); t.Count > 0 || opts.Free && opts.By == ByFunction {
			keys = append(keys, key{t.Score, i})
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(b.score-a.score, a.index-b.index) })
	kept := []R{}
	for _, k := range keys {
		if opts.Limit > 0 && len(kept) == opts.Limit {
			rest.Rows++
			rest.add(rows[k.index].tally())
		} else {
			kept = append(kept, rows[k.index])
		}
	}
	return kept
}

// measureAll returns the functions that pass the filters on names, by address.
func (s *survey) measureAll() ([]*Function, error) {
	const batch = 64
	measured := make([]*Function, len(s.functions))
	err := parallel.ShareInBatches(len(measured), batch, func(mine iter.Seq[int]) error {
		var mem scratch
		for i := range mine {
			measured[i] = s.measure(&mem, i)
		}
		return nil
	})
	return slices.DeleteFunc(measured, func(f *Function) bool { return f == nil }), err
}
