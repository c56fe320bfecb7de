package web

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/value"
)

// mostInstances bounds a page, as each of its objects is read.
const mostInstances = 10_000

// censusReport pages the types, or with strings the duplicates.
func censusReport(q *request) (any, error) {
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	opts := heap.CensusOptions{Strings: q.Get("strings") == "true"}
	whole, err := remember(&q.heapMemo, fmt.Sprint("census ", opts), func() (*heap.Census, error) { return h.Census(opts), nil })
	if err != nil {
		return nil, err
	}
	r := *whole
	if opts.Strings {
		r.Strings = new(*whole.Strings)
		r.Strings.Duplicates = page(q, r.Strings.Duplicates)
	} else {
		r.Types = page(q, r.Types)
	}
	return &r, nil
}

func instancesReport(q *request) (any, error) {
	if q.Get("type") == "" {
		return nil, badRequest("instances needs a type")
	}
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	r, err := h.Instances(q.Get("type"), q.offset, value.Within(q.limit, mostInstances))
	if errors.Is(err, heap.ErrNoMatch) {
		return nil, notFound("%w", err)
	} else if err != nil {
		return nil, err
	}
	q.window(r.Total.Count)
	return r, nil
}
