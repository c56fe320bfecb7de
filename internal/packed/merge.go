package packed

import (
	"container/heap"
	"math"
)

// Merge returns the extents of lists in order of address, and empties the lists. It is quickest if they
// come in long ascending runs.
func Merge(lists ...*List) List {
	var pending runs
	for _, l := range lists {
		taken := *l // so that it is freed with its last run
		*l = List{}
		pending = taken.appendRuns(pending)
	}
	if len(pending) == 1 {
		return *pending[0].list
	}
	heap.Init(&pending)
	var merged List
	for len(pending) > 0 {
		limit := uint64(math.MaxUint64)
		for _, rival := range pending[1:min(3, len(pending))] { // the children of the heap's top
			limit = min(limit, rival.start)
		}
		r := &pending[0]
		if r.moveTo(&merged, limit); r.next == r.end {
			heap.Pop(&pending)
		} else {
			r.start = r.list.Start(r.next)
			heap.Fix(&pending, 0)
		}
	}
	return merged
}

// A run is what is left of an ascending part of a list.
type run struct {
	list      *List
	next, end int
	start     uint64 // of the next extent
}

func (l *List) appendRuns(all runs) runs {
	for next := 0; next < l.count; {
		end := next + 1
		for last := l.Start(next); end < l.count && l.Start(end) >= last; end++ {
			last = l.Start(end)
		}
		all, next = append(all, run{l, next, end, l.Start(next)}), end
	}
	return all
}

// moveTo moves the extents that start no later than limit. A whole group moves without a copy where it can.
func (r *run) moveTo(to *List, limit uint64) {
	for r.next < r.end && r.list.Start(r.next) <= limit {
		if last := r.next + groupSize - 1; (r.next|to.count)%groupSize == 0 && last < r.end && r.list.Start(last) <= limit {
			to.groups = append(to.groups, r.list.groups[r.next/groupSize])
			to.count, r.next = to.count+groupSize, last+1
		} else {
			to.Add(r.list.At(r.next))
			r.next++
		}
	}
}

// runs is a [heap.Interface], with the lowest address on top.
type runs []run

func (h runs) Len() int           { return len(h) }
func (h runs) Less(i, j int) bool { return h[i].start < h[j].start }
func (h runs) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *runs) Push(r any)        { *h = append(*h, r.(run)) }

func (h *runs) Pop() any {
	last := len(*h) - 1
	(*h)[last] = run{}
	*h = (*h)[:last]
	return nil // no caller wants it
}
