package web

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/memory"
)

// topReport is a tree, so it has no pages: under says which part, and limit how many nodes.
func topReport(q *request) (any, error) {
	under, err := strconv.ParseUint(cmp.Or(q.Get("under"), "0"), 0, 64)
	if err != nil {
		return nil, badRequest("under must be an address, not %q", q.Get("under"))
	}
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	owners, err := remember(&q.heapMemo, "top", h.Owners)
	if err != nil {
		return nil, err
	}
	report, err := owners.Top(memory.Address(under), q.limit)
	if errors.Is(err, heap.ErrNoMatch) {
		return nil, notFound("%w", err)
	}
	return report, err
}
