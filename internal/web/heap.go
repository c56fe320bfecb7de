package web

import "github.com/bonnet/bonnet/heap"

// heap returns the subject's objects, which the first call finds.
func (a *api) heap() (*heap.Heap, error) {
	if a.subject.Process == nil {
		return nil, notFound("%s has no heap; start bonnet web with -p PID or a core file", a.subject.Name)
	}
	return remember(&a.heapMemo, "heap", func() (*heap.Heap, error) { return heap.Open(a.subject.Process, nil) })
}
