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

// A Report lists what changed, the regressions first. It borrows nothing from the programs.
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

// aspects lists them in the order that a report does.
func aspects() []Aspect { return []Aspect{ABI, Layout, Cost, Declaration, Size} }

// finish judges the changes, ranks them, and cuts the list.
func (r *Report) finish(opts Options, unseen map[Aspect]string) {
	for _, gate := range opts.Gates {
		verdict := gate.judge(r, unseen[gate.Aspect])
		r.Verdicts = append(r.Verdicts, verdict)
		// Any new feature makes a file larger, so only a budget can say that it grew too much.
		if gate.Aspect == Size && verdict.Outcome == Tripped {
			r.fileGrowth().Regression = true
		}
	}
	r.rank()
	if opts.Limit > 0 {
		r.cut(opts.Limit)
	}
}

// fileGrowth returns the change that says that the file grew, or nil.
func (r *Report) fileGrowth() *Change {
	if i := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Kind == fileGrew }); i >= 0 {
		return &r.Changes[i]
	}
	return nil
}

func (r *Report) rank() {
	order := aspects()
	slices.SortStableFunc(r.Changes, func(a, b Change) int {
		if by := cmp.Or(
			trueFirst(a.Harms(), b.Harms()),
			slices.Index(order, a.Aspect)-slices.Index(order, b.Aspect),
			trueFirst(a.Breaks, b.Breaks),
			cmp.Compare(a.level, b.level),
			cmp.Compare(b.weight, a.weight),
		); by != 0 {
			return by
		}
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text),
			cmp.Compare(a.Image, b.Image))
	})
}

// cut keeps the first changes of each aspect. The levels of Size share the limit.
func (r *Report) cut(limit int) {
	type group struct {
		aspect Aspect
		level  sizeLevel
	}
	const sharers = int(otherLevel - fileLevel)
	seen, rests := map[group]int{}, map[Aspect]Rest{}
	r.Changes = slices.DeleteFunc(r.Changes, func(c Change) bool {
		g, room := group{c.Aspect, c.level}, limit
		if c.Aspect == Size {
			room = max(limit/sharers, 1)
		}
		if seen[g]++; seen[g] <= room {
			return false
		}
		rest := rests[c.Aspect]
		if rest.Aspect, rest.Changes = c.Aspect, rest.Changes+1; c.Harms() {
			rest.Regressions++
		}
		rests[c.Aspect] = rest
		return true
	})
	for _, aspect := range aspects() {
		if rest, ok := rests[aspect]; ok {
			r.Rest = append(r.Rest, rest)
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
