package diff

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/sites"
)

// Profiles compares the counts of two runs, by type and by site. Types and functions
// are matched by name.
func Profiles(before, after *Profile, opts Options) (*Report, error) {
	if !slices.Equal(before.measures, after.measures) {
		return nil, fmt.Errorf("%s and %s do not measure the same things", before.path, after.path)
	}
	r := newReport(before.path, after.path)
	r.Profiles = true
	r.Totals = append(r.Totals, after.counts(before.total, after.total)...)
	none := make([]int64, len(after.total))
	for key, is := range after.rows {
		was, ok := before.rows[key]
		if !ok {
			was = none
		}
		r.addProfileChange(key, after.counts(was, is), after.lines[key])
	}
	for key, was := range before.rows {
		if _, ok := after.rows[key]; !ok {
			r.addProfileChange(key, after.counts(was, none), nil)
		}
	}
	r.finish(opts, nil)
	return r, nil
}

func (p *Profile) counts(was, is []int64) []Count {
	counts := slices.Clone(p.measures)
	for i := range counts {
		counts[i].Old, counts[i].New = was[i], is[i]
	}
	return counts
}

func (r *Report) addProfileChange(key profileKey, counts []Count, line *Position) {
	if counts = slices.DeleteFunc(counts, func(c Count) bool { return c.Growth() == 0 }); len(counts) == 0 {
		return
	}
	c := Change{Aspect: Cost, Kind: "type", Subject: key.typeName, Text: describeCounts(counts), Counts: counts, Source: line}
	if key.site != "" {
		c.Kind, c.Subject = "site", key.typeName+" in "+key.site
	}
	// An allocation weighs as many retains as it does in package cost. Bytes only break a tie.
	allocation := float64(costKinds()[kindIndex(sites.Alloc)].Weight) / float64(costKinds()[kindIndex(sites.Retain)].Weight)
	var net, bytes float64
	for _, count := range counts {
		switch growth := float64(count.Growth()); {
		case count.Unit != "":
			bytes += growth
		case count.Name == "allocations":
			net += allocation * growth
		default:
			net += growth
		}
	}
	const heaviest = 1 << 62
	c.weight = int64(min(max(net, -net), heaviest))
	if c.Regression = net > 0 || net == 0 && bytes > 0; c.Regression {
		c.Kind += "_grew"
	} else {
		c.Kind += "_shrank"
	}
	r.Changes = append(r.Changes, c)
}
