package sourcemap

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// A rangeMap gives a value to ranges of addresses.
type rangeMap[T any] []mappedRange[T]

type mappedRange[T any] struct {
	start, end memory.Address
	value      T
}

func (m *rangeMap[T]) add(start, end uint64, value T) {
	if start < end {
		*m = append(*m, mappedRange[T]{memory.Address(start), memory.Address(end), value})
	}
}

// disjoint sorts the ranges and cuts them apart. A range within another takes
// its addresses from it, and so does the later of two that start together.
func (m rangeMap[T]) disjoint() rangeMap[T] {
	slices.SortStableFunc(m, func(a, b mappedRange[T]) int { return cmp.Compare(a.start, b.start) })
	result := make(rangeMap[T], 0, len(m))
	var open rangeMap[T] // The innermost is last.
	var done memory.Address
	advance := func(limit memory.Address) {
		for len(open) > 0 && done < limit {
			inner := open[len(open)-1]
			end := min(inner.end, limit)
			result.add(uint64(done), uint64(end), inner.value)
			done = max(done, end)
			if inner.end <= done {
				open = open[:len(open)-1]
			}
		}
		done = limit
	}
	for _, r := range m {
		advance(r.start)
		open = append(open, r)
	}
	advance(^memory.Address(0))
	return result
}

// overlapping returns the ranges that hold any address from start up to end.
func (m rangeMap[T]) overlapping(start, end memory.Address) rangeMap[T] {
	if start >= end {
		return nil
	}
	m = m[sort.Search(len(m), func(i int) bool { return m[i].end > start }):]
	return m[:sort.Search(len(m), func(i int) bool { return m[i].start >= end })]
}

func (m rangeMap[T]) at(addr memory.Address) (value T, ok bool) {
	i := sort.Search(len(m), func(i int) bool { return m[i].end > addr })
	if i == len(m) || m[i].start > addr {
		return value, false
	}
	return m[i].value, true
}
