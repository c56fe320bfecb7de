package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/sites"
)

// A costSide is a unit of one build, seen against its twin.
type costSide struct {
	*unit
	graph   *callGraph
	charged []call // The calls that only this side makes, and answers for.
	owed    tally  // Its own sites, and those of the charged callees.
	inlined tally  // The sites behind the calls that only this side makes.
}

// compareCosts returns one change for each declaration whose costs differ.
func compareCosts(older, newer *costs) []Change {
	if older.blind != newer.blind {
		return nil // What only one side can count would all look new.
	}
	matchUnits(older, newer)
	before, after := &callGraph{costs: older, found: map[*unit][]call{}}, &callGraph{costs: newer, found: map[*unit][]call{}}
	// Of a declaration's specialisations, the one with the most important change speaks for all.
	chosen := map[string]Change{}
	offer := func(u *unit, c Change) {
		c.Aspect, c.Subject = Cost, u.String()
		if held, ok := chosen[u.declaration]; len(c.Counts) > 0 && (!ok || cmp.Or(trueFirst(c.Regression, held.Regression),
			cmp.Compare(held.weight, c.weight), cmp.Compare(c.Subject, held.Subject)) < 0) {
			chosen[u.declaration] = c
		}
	}
	for _, u := range newer.units {
		switch twin := u.twin; {
		case twin == nil && u.unitName == unnamedUnit:
			offer(u, compareUnits(&costSide{unit: &unit{}, graph: before}, &costSide{unit: u, graph: after}))
		case twin == nil:
			offer(u, loneUnit("function_added", "new", &unit{}, u))
		case twin.tally != u.tally || twin.size != u.size || twin.heapBytes != u.heapBytes:
			offer(u, compareUnits(&costSide{unit: twin, graph: before}, &costSide{unit: u, graph: after}))
		}
	}
	for _, u := range older.units {
		if u.twin == nil {
			offer(u, loneUnit("function_removed", "gone", u, &unit{}))
		}
	}
	return slices.Collect(maps.Values(chosen))
}

// loneUnit describes a unit that only one build has. Such changes rank below all
// those of matched units, the costliest first.
func loneUnit(kind, word string, older, newer *unit) Change {
	const last = -1 << 62
	c := Change{Kind: kind, Old: new(older.tally.score()), New: new(newer.tally.score()), Counts: countChanges(&older.tally, &newer.tally)}
	c.weight = last + *c.Old + *c.New
	texts := make([]string, len(c.Counts))
	for i, count := range c.Counts {
		texts[i] = fmt.Sprintf("%s %d", count.Name, count.Old+count.New)
	}
	c.Text = word + ", with " + strings.Join(texts, ", ")
	return c
}

func compareUnits(older, newer *costSide) Change {
	older.account(newer)
	newer.account(older)
	c := Change{Kind: "cost_moved", Counts: countChanges(&older.owed, &newer.owed)}
	c.Old, c.New = new(older.owed.score()), new(newer.owed.score())

	var net, looped int64 // In score: all that inlining does not explain, and what moved into loops.
	var worst int
	var gains [kindRoom]int64
	for i, kind := range costKinds() {
		was, is := older.owed[i], newer.owed[i]
		growth := is.weighted() - was.weighted()
		if growth > 0 {
			growth = max(growth-older.inlined[i].weighted(), 0)
		} else {
			growth = min(growth+newer.inlined[i].weighted(), 0)
		}
		gains[i] = growth * int64(kind.Weight)
		net += gains[i]
		if gains[i] > gains[worst] {
			worst = i
		}
		if growth > 0 {
			c.worse += max(is.count()-was.count(), is.inLoops()-was.inLoops(), 1)
			if is.inLoops() > was.inLoops() && is[0] < was[0] {
				looped += gains[i]
			}
		}
	}
	if heap := (Count{Name: "alloc_bytes", Unit: InBytes, Old: older.heapBytes, New: newer.heapBytes}); heap.Growth() != 0 {
		c.Counts = append(c.Counts, heap)
		if net == 0 {
			const word = 8
			net, c.worse = heap.Growth()/word, max(c.worse, 1)
		}
	}
	c.Text, c.weight = describeCounts(c.Counts), magnitude(net)
	switch {
	case net > 0 || looped > 0:
		c.Kind, c.Regression, c.weight = "cost_grew", true, max(net, looped)
		newer.blame(&c, older, worst)
	case net < 0:
		c.Kind = "cost_shrank"
	case gains == [kindRoom]int64{}:
		c.Text = "moved by inlining or outlining: " + c.Text
	default:
		c.Kind = "cost_changed"
	}
	return c
}

func (s *costSide) account(other *costSide) {
	s.owed = s.tally
	for _, c := range unmatchedCalls(s.graph.callsOf(s.unit), other.graph.callsOf(other.unit)) {
		s.graph.addReach(&s.inlined, c)
		if c.charges() && c.callee.tally != (tally{}) {
			s.charged = append(s.charged, c)
			s.owed.add(&c.callee.tally, c.loops)
		}
	}
}

// blame adds to a regression its likeliest cause, and that one's line. Most of it is of the given kind.
func (s *costSide) blame(c *Change, older *costSide, kind int) {
	if s.unitName == unnamedUnit {
		return // Among so many sites, one that reads alike may be any other.
	}
	var at location
	site := s.newSite(older, costKinds()[kind].Name)
	if site != nil && s.tally[kind].weighted() > older.tally[kind].weighted() {
		at, c.Text = site.at, c.Text+"; "+stableName(site.Text)
	} else if i := slices.IndexFunc(s.charged, func(c call) bool { return c.callee.tally[kind] != depths{} }); i >= 0 {
		cause, how := s.charged[i], " in a loop"
		if cause.callee.generic {
			c.Kind, how = "unspecialised_call", " unspecialised"
		}
		at, c.Text = cause.at, c.Text+"; calls "+cause.callee.String()+how
	}
	if older.specialisation != "" && s.specialisation == "" {
		c.Kind, c.Text = "specialisation_lost", "no longer specialised for <"+older.specialisation+">: "+c.Text
	}
	for _, at := range []location{at, s.functions[0].location()} {
		if at.program == nil {
			continue
		}
		if line := cost.PositionAt(at.program, at.address); line != nil {
			c.Source = &Position{strings.Clone(line.File), line.Line}
			return
		}
	}
}

// newSite returns the deepest site of a kind that the old unit has no match for, or nil.
func (s *costSide) newSite(older *costSide, kind sites.Kind) (found *locatedSite) {
	type likeness struct {
		text  string
		loops int
	}
	known := map[likeness]int{}
	for _, site := range older.sitesOf(kind) {
		known[likeness{older.graph.renaming.apply(stableName(site.Text)), site.LoopDepth}]++
	}
	for _, site := range s.sitesOf(kind) {
		like := likeness{stableName(site.Text), site.LoopDepth}
		if known[like]--; known[like] < 0 && (found == nil || site.LoopDepth > found.LoopDepth) {
			found = &site
		}
	}
	return found
}

type locatedSite struct {
	sites.Site
	at location
}

func (u *unit) sitesOf(kind sites.Kind) (all []locatedSite) {
	for _, fn := range u.functions {
		for _, site := range fn.in.finder.AppendSites(nil, fn.Function) {
			if site.Kind == kind {
				all = append(all, locatedSite{site, location{fn.in.program, site.Address}})
			}
		}
	}
	return all
}

// countChanges returns the kinds that differ, the largest change in score first.
func countChanges(older, newer *tally) (counts []Count) {
	weights := map[string]int64{}
	for i, kind := range costKinds() {
		if was, is := older[i], newer[i]; was != is {
			counts = append(counts, Count{
				Name: string(kind.Name), Old: was.count(), New: is.count(), OldInLoops: was.inLoops(), NewInLoops: is.inLoops(),
			})
			weights[string(kind.Name)] = int64(kind.Weight) * magnitude(is.weighted()-was.weighted())
		}
	}
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(weights[b.Name], weights[a.Name]) })
	return counts
}

// describeCounts returns text such as "alloc 0 → 1 in loops, retain 3 → 2".
func describeCounts(counts []Count) string {
	texts := make([]string, len(counts))
	for i, c := range counts {
		texts[i] = fmt.Sprintf("%s %d → %d", c.Name, c.Old, c.New)
		switch {
		case c.Old == c.New && c.OldInLoops == c.NewInLoops:
			texts[i] += " (at another depth of loops)"
		case c.OldInLoops == c.NewInLoops:
		case c.Old == c.New:
			texts[i] = fmt.Sprintf("%s in loops %d → %d", c.Name, c.OldInLoops, c.NewInLoops)
		case c.OldInLoops == c.Old && c.NewInLoops == c.New:
			texts[i] += " in loops"
		default:
			texts[i] += fmt.Sprintf(" (in loops %d → %d)", c.OldInLoops, c.NewInLoops)
		}
	}
	return strings.Join(texts, ", ")
}
