package waste

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
)

// A tally adds up the cases that have one cause, and keeps the worst for an example.
type tally struct {
	count       int
	bytes, used uint64
	worst       uint64
	example     graph.Object
}

// tallies holds a tally for each cause.
type tallies[K cmp.Ordered] map[K]*tally

func (ts tallies[K]) add(cause K, example graph.Object, bytes, used uint64) {
	t := ts[cause]
	if t == nil {
		t = &tally{example: example}
		ts[cause] = t
	}
	t.count, t.bytes, t.used = t.count+1, t.bytes+bytes, t.used+used
	if bytes > t.worst {
		t.worst, t.example = bytes, example
	}
}

func (ts tallies[K]) findings(kind, advice string, summary func(K, *tally) string) (findings []graph.Finding) {
	for _, cause := range slices.Sorted(maps.Keys(ts)) {
		t := ts[cause]
		findings = append(findings, graph.Finding{
			Kind: kind, Summary: summary(cause, t), Advice: advice, Count: t.count, Bytes: t.bytes, Example: t.example,
		})
	}
	return findings
}
