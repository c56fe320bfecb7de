package malloc

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// A span is the addresses from start up to end. A slice of spans is sorted and
// disjoint, unless it is on its way to merge.
type span struct{ start, end memory.Address }

func (s span) size() uint64 { return uint64(s.end - s.start) }

func sortByStart[T any](items []T, start func(T) memory.Address) {
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(start(a), start(b)) })
}

// appendSpan adds a span that starts no earlier than the last, joining the two if they touch.
func appendSpan(spans []span, s span) []span {
	if s.start >= s.end {
		return spans
	}
	if n := len(spans); n > 0 && s.start <= spans[n-1].end {
		spans[n-1].end = max(spans[n-1].end, s.end)
		return spans
	}
	return append(spans, s)
}

// merge sorts and joins spans in place.
func merge(spans []span) []span {
	sortByStart(spans, func(s span) memory.Address { return s.start })
	merged := spans[:0]
	for _, s := range spans {
		merged = appendSpan(merged, s)
	}
	return merged
}

// from returns the spans that end after addr.
func from(spans []span, addr memory.Address) []span {
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].end > addr }):]
}

// spanAt returns the span that holds addr.
func spanAt(spans []span, addr memory.Address) (span, bool) {
	if rest := from(spans, addr); len(rest) > 0 && rest[0].start <= addr {
		return rest[0], true
	}
	return span{}, false
}

// intersect returns the parts of spans that lie within another.
func intersect(spans []span, within span) []span {
	var parts []span
	for _, s := range from(spans, within.start) {
		if s.start >= within.end {
			break
		}
		parts = append(parts, span{max(s.start, within.start), min(s.end, within.end)})
	}
	return parts
}

// subtract returns the parts of spans that lie outside holes.
func subtract(spans, holes []span) []span {
	var parts []span
	for _, s := range spans {
		for _, hole := range intersect(holes, s) {
			parts = appendSpan(parts, span{s.start, hole.start})
			s.start = hole.end
		}
		parts = appendSpan(parts, s)
	}
	return parts
}

func totalSize(spans []span) (total uint64) {
	for _, s := range spans {
		total += s.size()
	}
	return total
}

// overlap returns how many bytes lie in both a and b.
func overlap(a, b []span) (total uint64) {
	for _, s := range a {
		for _, other := range from(b, s.start) {
			if other.start >= s.end {
				break
			}
			total += uint64(min(s.end, other.end) - max(s.start, other.start))
		}
	}
	return total
}
