// Package parallel shares numbered jobs out among goroutines that read a target's memory.
package parallel

import (
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/memory"
)

// Share calls worker once for each processor, and yields each number below jobs to whichever asks first.
// What a worker sets up before its loop is its own. The first error, or fault in mapped memory, is returned.
func Share(jobs int, worker func(mine iter.Seq[int]) error) error {
	return ShareAmong(jobs, jobs, worker)
}

// ShareAmong is [Share] with at most so many workers.
func ShareAmong(workers, jobs int, worker func(mine iter.Seq[int]) error) error {
	var taken atomic.Int64
	mine := func(yield func(int) bool) {
		for {
			if job := int(taken.Add(1) - 1); job >= jobs || !yield(job) {
				return
			}
		}
	}
	var group errgroup.Group
	for range min(workers, jobs, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			return memory.Guard(func() error { return worker(mine) })
		})
	}
	return group.Wait()
}
