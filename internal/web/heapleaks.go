package web

import (
	"errors"

	"github.com/bonnet/bonnet/heap"
)

// heapLeaksReport cuts every list to the page, as -n does. Each rest sums what follows the page.
func heapLeaksReport(q *request) (any, error) {
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	whole, err := remember(&q.heapMemo, "leaks", func() (*heap.Leaks, error) { return h.Leaks(0) })
	if err != nil {
		return nil, err
	}
	q.window(len(whole.Cycles))
	r := whole.Limited(q.reach())
	r.Types, r.Cycles = fromOffset(q, r.Types), fromOffset(q, r.Cycles)
	r.Orphans, r.Findings = fromOffset(q, r.Orphans), fromOffset(q, r.Findings)
	return r, nil
}

// heapWhyReport spells out no path beyond the page, as an object may have millions of holders.
func heapWhyReport(q *request) (any, error) {
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	subject := q.Get("subject")
	if subject == "" {
		return nil, badRequest("subject must be a type, or an object's address")
	}
	r, err := h.Why(subject, q.reach())
	if errors.Is(err, heap.ErrNoMatch) {
		return nil, notFound("%w", err)
	} else if err != nil {
		return nil, err
	}
	q.window(len(r.Paths) + r.Rest.Rows)
	r.Paths = fromOffset(q, r.Paths)
	return r, nil
}

// reach returns the limit under which a report ends where q's page does.
func (q *request) reach() int {
	if q.limit == 0 {
		return 0
	}
	return q.offset + q.limit
}

func fromOffset[T any](q *request, list []T) []T { return list[min(q.offset, len(list)):] }
