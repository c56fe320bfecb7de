package web

import (
	"fmt"
	"net/http"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// mostRows bounds the instances, nodes or paths of one report, as a heap may have millions of each.
const mostRows = 10_000

// heap returns the subject's objects, which the first call finds.
func (a *api) heap() (*heap.Heap, error) {
	if a.subject.Process == nil {
		err := fmt.Errorf("%s has no heap; start bonnet web with -p PID or a core file", a.subject.Name)
		return nil, &refusal{err, http.StatusNotFound}
	}
	return remember(&a.heapMemo, "heap", func() (*heap.Heap, error) { return heap.Open(a.subject.Process, nil) })
}

// ofHeap remembers one analysis of the subject's heap.
func ofHeap[T any](q *request, key string, analyse func(*heap.Heap) (T, error)) (result T, err error) {
	h, err := q.heap()
	if err != nil {
		return result, err
	}
	return remember(&q.heapMemo, key, func() (T, error) { return analyse(h) })
}

// censusReport pages the types, or with strings the duplicates.
func censusReport(q *request) (any, error) {
	opts := heap.CensusOptions{Strings: q.flag("strings")}
	whole, err := ofHeap(q, fmt.Sprint("census ", opts), func(h *heap.Heap) (*heap.Census, error) { return h.Census(opts), nil })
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
	r, err := h.Instances(q.Get("type"), q.offset, value.Within(q.limit, mostRows))
	if err != nil {
		return nil, err
	}
	q.window(r.Total.Count)
	return r, nil
}

// topReport is a tree, so it has no pages: under says which part, and limit how many nodes.
func topReport(q *request) (any, error) {
	given, err := q.addresses("under")
	if err != nil {
		return nil, err
	}
	var under memory.Address
	if len(given) > 0 {
		under = given[0]
	}
	owners, err := ofHeap(q, "owners", (*heap.Heap).Owners)
	if err != nil {
		return nil, err
	}
	return owners.Top(under, value.Within(q.limit, mostRows))
}

// leaksReport cuts every list to the page, as -n does. Each rest sums what follows the page.
func leaksReport(q *request) (any, error) {
	whole, err := ofHeap(q, "leaks", func(h *heap.Heap) (*heap.Leaks, error) { return h.Leaks(0) })
	if err != nil {
		return nil, err
	}
	q.window(len(whole.Cycles))
	r := whole.Limited(q.reach())
	r.Types, r.Cycles = fromOffset(q, r.Types), fromOffset(q, r.Cycles)
	r.Orphans, r.Findings = fromOffset(q, r.Orphans), fromOffset(q, r.Findings)
	return r, nil
}

// whyReport spells out no path beyond the page.
func whyReport(q *request) (any, error) {
	if q.Get("subject") == "" {
		return nil, badRequest("subject must be a type, or an object's address")
	}
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	r, err := h.Why(q.Get("subject"), value.Within(q.reach(), mostRows))
	if err != nil {
		return nil, err
	}
	q.window(len(r.Paths) + r.Rest.Rows)
	r.Paths = fromOffset(q, r.Paths)
	return r, nil
}

func tasksReport(q *request) (any, error) {
	whole, err := ofHeap(q, "tasks", func(h *heap.Heap) (*heap.Tasks, error) { return h.Tasks(0), nil })
	if err != nil {
		return nil, err
	}
	r := *whole
	r.Groups = page(q, r.Groups)
	return &r, nil
}

// reach returns the limit under which a report ends where q's page does.
func (q *request) reach() int {
	if q.limit == 0 {
		return 0
	}
	return q.offset + q.limit
}

func fromOffset[T any](q *request, list []T) []T { return list[min(q.offset, len(list)):] }
