package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Gate trips on the regressions of one aspect, once they exceed its allowance.
type Gate struct {
	Aspect Aspect
	// Allowance is a number of changes for ABI and Layout, of bytes for Size, and
	// for Cost of sites, or of a profile's events.
	Allowance float64
	// Percent says that Allowance is a percentage of the old size, cost score or
	// count instead.
	Percent bool
}

// An Outcome is what a gate found.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"
	Tripped   Outcome = "tripped"
	Unchecked Outcome = "unchecked" // It saw nothing wrong, but could not see everything.
)

// A Verdict is the outcome of one gate.
type Verdict struct {
	Aspect  Aspect  `json:"aspect"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
}

// ParseGates reads words such as "abi", "cost=10", "size=2%" and "size=10KiB".
func ParseGates(words []string) (gates []Gate, err error) {
	for _, word := range words {
		name, allowance, limited := strings.Cut(strings.TrimSpace(word), "=")
		gate := Gate{Aspect: Aspect(name)}
		switch {
		case !slices.Contains([]Aspect{ABI, Layout, Cost, Size}, gate.Aspect):
			return nil, fmt.Errorf("%q is not one of abi, layout, cost and size", name)
		case slices.ContainsFunc(gates, func(g Gate) bool { return g.Aspect == gate.Aspect }):
			return nil, fmt.Errorf("%s is given twice", name)
		case limited && !gate.parseAllowance(allowance):
			return nil, fmt.Errorf("%q: %s takes %s", word, name, gate.forms())
		}
		gates = append(gates, gate)
	}
	return gates, nil
}

func (g Gate) forms() string {
	switch g.Aspect {
	case Size:
		return "a percentage or a size, such as 2%, 4096 or 10KiB"
	case Cost:
		return "a percentage or a count, such as 5% or 10"
	default:
		return "a count of changes, such as 3"
	}
}

func (g *Gate) parseAllowance(text string) bool {
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	g.Allowance, g.Percent = number, unit == "%"
	switch {
	case err != nil:
		return false
	case g.Percent:
		return g.Aspect == Size || g.Aspect == Cost
	case unit == "":
		return !strings.Contains(text, ".")
	}
	scale, known := map[string]float64{
		"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
	}[strings.ToLower(strings.TrimSpace(unit))]
	g.Allowance *= scale
	return known && g.Aspect == Size
}

// judge gives the gate's verdict on all the changes. A regression that was seen
// trips it even if, for the reason unseen, others may have been missed.
func (g Gate) judge(r *Report, unseen string) Verdict {
	var tripped bool
	var reason string
	switch {
	case r.Profiles && g.Aspect != Cost:
		unseen = "profiles show only costs"
	case r.Profiles:
		tripped, reason = g.judgeGrowth(r.Totals)
	case g.Aspect == Size:
		tripped, reason = g.judgeSize(r)
	case g.Aspect == Cost:
		tripped, reason = g.judgeCosts(r)
	default:
		tripped, reason = g.judgeShape(r)
	}
	if g.Allowance > 0 {
		reason += "; the limit is " + g.limit()
	}
	switch {
	case tripped:
		return Verdict{g.Aspect, Tripped, reason}
	case unseen != "":
		return Verdict{g.Aspect, Unchecked, unseen}
	}
	return Verdict{g.Aspect, Passed, reason}
}

func (g Gate) limit() string {
	limit := strconv.FormatFloat(g.Allowance, 'f', -1, 64)
	switch {
	case g.Percent:
		return limit + "%"
	case g.Aspect == Size:
		return limit + " bytes"
	}
	return limit
}

func (g Gate) exceeds(growth, old int64) bool {
	if g.Percent {
		return float64(growth)*100 > g.Allowance*float64(old)
	}
	return float64(growth) > g.Allowance
}

func (g Gate) judgeShape(r *Report) (tripped bool, reason string) {
	var n int64
	for _, c := range r.Changes {
		if g.Aspect == ABI && c.Breaks || g.Aspect == Layout && c.Aspect == Layout && c.Regression {
			n++
		}
	}
	if g.Aspect == ABI {
		return g.exceeds(n, 0), numbered(n, "change breaks", "changes break") + " callers"
	}
	return g.exceeds(n, 0), numbered(n, "change to a layout is", "changes to layouts are") + " for the worse"
}

func (g Gate) judgeSize(r *Report) (tripped bool, reason string) {
	size := r.total(totalSize)
	switch {
	case size.Growth() <= 0:
		return false, "the file did not grow"
	case r.fileGrowth() == nil:
		return false, "the file grew only through paths, names and padding"
	}
	reason = "the file grew by " + numbered(size.Growth(), "byte", "bytes") + share(size.Growth(), size.Old)
	return g.exceeds(size.Growth(), size.Old), reason
}

// judgeCosts lets no improvement of one function pay for the regression of another.
func (g Gate) judgeCosts(r *Report) (tripped bool, reason string) {
	var functions, worse, score int64
	for _, c := range r.Changes {
		if c.Aspect == Cost && c.Regression {
			functions, worse, score = functions+1, worse+c.worse, score+c.weight
		}
	}
	reason = numbered(functions, "function costs", "functions cost") + " more"
	old := r.total(totalScore).Old
	isScored := slices.ContainsFunc(r.Totals, func(c Count) bool { return c.Name == totalScore })
	switch {
	case functions == 0, g.Percent && g.Allowance > 0 && !isScored: // With no score, there is no share of it.
		return false, reason
	case g.Percent:
		return g.exceeds(score, old), fmt.Sprintf("%s, adding %d to a score of %d%s", reason, score, old, share(score, old))
	}
	return g.exceeds(worse, 0), reason + ", at " + numbered(worse, "site", "sites")
}

// judgeGrowth holds each total of a profile to the allowance. A count is no limit on bytes.
func (g Gate) judgeGrowth(totals []Count) (tripped bool, reason string) {
	var grown, excessive []string
	for _, total := range totals {
		if total.Growth() <= 0 {
			continue
		}
		text := fmt.Sprintf("%s grew by %d%s", total.Name, total.Growth(), share(total.Growth(), total.Old))
		grown = append(grown, text)
		if g.exceeds(total.Growth(), total.Old) && (total.Unit == "" || g.Percent || g.Allowance == 0) {
			excessive = append(excessive, text)
		}
	}
	switch {
	case len(excessive) > 0:
		return true, strings.Join(excessive, ", ")
	case len(grown) > 0:
		return false, strings.Join(grown, ", ")
	}
	return false, "no count grew"
}

func numbered(n int64, one, many string) string {
	switch n {
	case 0:
		return "no " + one
	case 1:
		return "1 " + one
	}
	return strconv.FormatInt(n, 10) + " " + many
}

// share returns " (2.50%)", or "" for a share of nothing.
func share(part, whole int64) string {
	if whole <= 0 {
		return ""
	}
	return fmt.Sprintf(" (%.2f%%)", float64(part)*100/float64(whole))
}
