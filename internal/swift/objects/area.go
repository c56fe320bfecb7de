package objects

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// An area is memory that is searched word by word.
type area struct {
	start memory.Address
	data  []byte
	place graph.RootKind
}

func (a area) end() memory.Address { return a.start + memory.Address(len(a.data)) }

// A span is the addresses from start up to end.
type span struct{ start, end memory.Address }

// looseAreas returns the globals, and the memory that no understood allocator manages.
func (h *Heap) looseAreas() (areas []area) {
	var taken, globals []span
	for _, r := range h.allocator.Regions {
		if r.Understood {
			taken = append(taken, span{r.Start, r.End})
		}
	}
	for i := range h.process.Threads {
		whole, _ := h.stackOf(&h.process.Threads[i])
		taken = append(taken, whole)
	}
	for _, m := range h.process.Modules {
		globals = append(globals, span{m.Start &^ (word - 1), m.End.Align(word)})
	}
	taken, globals = merged(taken), merged(globals)
	for start, run := range h.process.Runs() {
		_, outside := area{start, run, graph.Allocation}.split(taken)
		for _, a := range outside {
			global, other := a.split(globals)
			for i := range global {
				global[i].place = graph.Global
			}
			areas = append(append(areas, global...), other...)
		}
	}
	return areas
}

// merged sorts spans, and joins those that overlap.
func merged(spans []span) (joined []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.start <= joined[last].end {
			joined[last].end = max(joined[last].end, s.end)
		} else if s.start < s.end {
			joined = append(joined, s)
		}
	}
	return joined
}

// split returns the parts of a that lie inside and outside spans, which are merged.
func (a area) split(spans []span) (inside, outside []area) {
	part := func(parts []area, start, end memory.Address) []area {
		if start < end {
			parts = append(parts, area{start, a.data[start-a.start : end-a.start], a.place})
		}
		return parts
	}
	next := a.start
	for _, s := range spans[sort.Search(len(spans), func(i int) bool { return spans[i].end > a.start }):] {
		if s.start >= a.end() {
			break
		}
		start, end := max(s.start, a.start), min(s.end, a.end())
		outside, inside, next = part(outside, next, start), part(inside, start, end), end
	}
	return inside, part(outside, next, a.end())
}
