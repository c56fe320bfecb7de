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

// ShareInBatches is [Share] for jobs so small that they are best handed out a batch at a time.
func ShareInBatches(jobs, batch int, worker func(mine iter.Seq[int]) error) error {
	return Share((jobs+batch-1)/batch, func(batches iter.Seq[int]) error {
		return worker(func(yield func(int) bool) {
			for b := range batches {
				for job := b * batch; job < min((b+1)*batch, jobs); job++ {
					if !yield(job) {
						return
					}
				}
			}
		})
	})
}

// Together runs a few different jobs side by side, and returns the first error or fault.
func Together(jobs ...func() error) error {
	var group errgroup.Group
	for _, job := range jobs {
		group.Go(func() error { return memory.Guard(job) })
	}
	return group.Wait()
}
