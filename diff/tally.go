package diff

import (
	"slices"
	"sync"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/sites"
)

var costKinds = sync.OnceValue(cost.Kinds)

// kindRoom is at least the number of kinds of cost.
const kindRoom = 16

// A tally counts sites by their kind's place in costKinds.
type tally [kindRoom]depths

// depths counts the sites of one kind by how many loops lie around them.
type depths [cost.MaxLoops + 1]int32

func kindIndex(kind sites.Kind) int {
	return slices.IndexFunc(costKinds(), func(k cost.Kind) bool { return k.Name == kind })
}

// A place is where in a tally one site counts.
type place struct{ kind, depth uint8 }

func placeOf(site *sites.Site) place {
	return place{uint8(kindIndex(site.Kind)), uint8(min(site.LoopDepth, cost.MaxLoops))}
}

func tallyOf(places []place) (t tally) {
	for _, p := range places {
		t[p.kind][p.depth]++
	}
	return t
}

// add adds the sites of other, as if they were inside that many more loops.
func (t *tally) add(other *tally, loops int) {
	for kind := range other {
		for depth, n := range other[kind] {
			t[kind][min(depth+loops, cost.MaxLoops)] += n
		}
	}
}

// score weighs the sites as package cost does.
func (t *tally) score() (score int64) {
	for i, kind := range costKinds() {
		score += int64(kind.Weight) * t[i].weighted()
	}
	return score
}

func (d depths) count() int64 { return int64(d[0]) + d.inLoops() }

func (d depths) inLoops() (n int64) {
	for _, count := range d[1:] {
		n += int64(count)
	}
	return n
}

// weighted counts a site in a loop as several.
func (d depths) weighted() (n int64) {
	for _, count := range slices.Backward(d[:]) {
		n = n*cost.LoopFactor + int64(count)
	}
	return n
}
