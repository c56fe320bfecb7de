package diff

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/program"
)

// Options say how to compare. The zero value lists every change, and has no gate.
type Options struct {
	Gates []Gate
	Limit int // The changes to keep of each aspect; 0 for all. Gates see them all.

	Search program.Search // Where the libraries are that the layouts of a build depend on.
}

// A Report lists what changed, the regressions first. It is valid until the programs are closed.
type Report struct {
	Old string `json:"old"` // The paths of the two inputs.
	New string `json:"new"`
	// Profiles says that they are profiles, whose changes all have the aspect Cost.
	Profiles bool `json:"profiles"`
	// Totals has the size and the cost score of two builds, or each measure of two profiles.
	Totals   []Count   `json:"totals"`
	Changes  []Change  `json:"changes"`
	Rest     []Rest    `json:"rest"`
	Verdicts []Verdict `json:"gates"`
	Notes    []string  `json:"notes"`    // What could not be compared, or only roughly.
	Problems []string  `json:"problems"` // What is damaged.
}

// Rest sums the changes of one aspect that are beyond the limit.
type Rest struct {
	Aspect      Aspect `json:"aspect"`
	Changes     int    `json:"changes"`
	Regressions int    `json:"regressions"`
}

// The names of the totals of two builds.
const (
	totalSize  = "size"
	totalScore = "cost score"
)

func newReport(oldPath, newPath string) *Report {
	return &Report{
		Old: oldPath, New: newPath,
		Totals: []Count{}, Changes: []Change{}, Rest: []Rest{}, Verdicts: []Verdict{}, Notes: []string{}, Problems: []string{},
	}
}

// Has reports whether any gate has the given outcome.
func (r *Report) Has(outcome Outcome) bool {
	return slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Outcome == outcome })
}

// Harms reports whether the change is a regression, or breaks callers.
func (c *Change) Harms() bool { return c.Regression || c.Breaks }

func (r *Report) total(name string) Count {
	if i := slices.IndexFunc(r.Totals, func(c Count) bool { return c.Name == name }); i >= 0 {
		return r.Totals[i]
	}
	return Count{}
}

// finish ranks the changes, judges them, and cuts the list.
func (r *Report) finish(opts Options, unseen map[Aspect]string) {
	order := []Aspect{ABI, Layout, Cost, Size, Declaration}
	slices.SortStableFunc(r.Changes, func(a, b Change) int {
		if by := cmp.Or(
			trueFirst(a.Harms(), b.Harms()),
			slices.Index(order, a.Aspect)-slices.Index(order, b.Aspect),
			trueFirst(a.Breaks, b.Breaks),
			cmp.Compare(b.weight, a.weight),
		); by != 0 {
			return by
		}
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text))
	})
	for _, gate := range opts.Gates {
		r.Verdicts = append(r.Verdicts, gate.judge(r, unseen[gate.Aspect]))
	}
	if opts.Limit <= 0 {
		return
	}
	seen, harmful := map[Aspect]int{}, map[Aspect]int{}
	r.Changes = slices.DeleteFunc(r.Changes, func(c Change) bool {
		seen[c.Aspect]++
		cut := seen[c.Aspect] > opts.Limit
		if cut && c.Harms() {
			harmful[c.Aspect]++
		}
		return cut
	})
	for _, aspect := range order {
		if cut := seen[aspect] - opts.Limit; cut > 0 {
			r.Rest = append(r.Rest, Rest{aspect, cut, harmful[aspect]})
		}
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func magnitude(n int64) int64 { return max(n, -n) }
