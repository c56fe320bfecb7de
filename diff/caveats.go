package diff

import (
	"fmt"
	"slices"
)

// addCaveats lists what limits the comparison, and returns why each gate may have missed something.
func (r *Report) addCaveats(older, newer *build) (unseen map[Aspect]string) {
	unseen = map[Aspect]string{}
	if a, b := older.programs[0].Image, newer.programs[0].Image; a.Arch != b.Arch || a.Format != b.Format {
		r.note(fmt.Sprintf("the builds are for different targets: %s %s and %s %s", a.Format, a.Arch, b.Format, b.Arch))
	}
	if older.sizes.total != newer.sizes.total && older.sizes.sameContents(newer.sizes) {
		r.note("the files differ in size only through the paths, names and padding that building leaves in them")
	}
	if older.shape.exports.offered && !newer.shape.exports.offered {
		unseen[ABI] = "the old build is a library and the new one an executable, so their exports are not compared"
		r.note(unseen[ABI])
	}
	switch {
	case newer.costs.inSum:
		r.note("only one build is stripped, so costs are compared in sum")
	case slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Aspect == Cost && c.Subject == unnamedFunctions }):
		r.note("functions without names are compared in sum, so new code among them counts as a regression")
	}
	for _, b := range []*build{older, newer} {
		for _, text := range b.shape.notes {
			if slices.Contains(older.shape.notes, text) && slices.Contains(newer.shape.notes, text) {
				r.note("each build " + text)
			} else {
				r.note(b.path + " " + text)
			}
		}
		if b.shape.isLegacy {
			unseen[Layout] = "the layouts of Swift 4 and earlier are not read"
		}
		if b.costs.blind != "" {
			unseen[Cost] = b.path + ": only indirect calls are counted: " + b.costs.blind
			r.note(unseen[Cost])
		}
		for _, p := range b.programs {
			for _, problem := range p.Problems() {
				r.Problems = append(r.Problems, p.Image.Path+": "+problem)
			}
		}
	}
	slices.Sort(r.Problems)
	if r.Problems = slices.Compact(r.Problems); len(r.Problems) > 0 {
		for _, aspect := range []Aspect{ABI, Layout, Cost} {
			unseen[aspect] = "part of a build is damaged"
		}
	}
	return unseen
}

func (r *Report) note(text string) {
	if !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}
