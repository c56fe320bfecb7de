package web

import "github.com/bonnet/bonnet/heap"

func heapTasksReport(q *request) (any, error) {
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	whole, err := remember(&q.heapMemo, "tasks", func() (*heap.Tasks, error) { return h.Tasks(0), nil })
	if err != nil {
		return nil, err
	}
	r := *whole
	r.Groups = page(q, r.Groups)
	return &r, nil
}
