package parallel_test

import (
	"errors"
	"iter"
	"slices"
	"testing"

	"github.com/bonnet/bonnet/internal/parallel"
)

func TestEachJobIsDoneOnceThoughOneFails(t *testing.T) {
	runs, failure := make([]int, 1000), errors.New("the last job failed")
	err := parallel.Share(len(runs), func(mine iter.Seq[int]) error {
		for job := range mine {
			if runs[job]++; job == len(runs)-1 {
				return failure
			}
		}
		return nil
	})
	if !errors.Is(err, failure) || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("jobs ran from %d to %d times, with the error %v", slices.Min(runs), slices.Max(runs), err)
	}
}

func TestBatchesCoverEachJobOnce(t *testing.T) {
	for _, jobs := range []int{0, 1, 64, 65, 1000} {
		runs := make([]int, jobs)
		err := parallel.ShareInBatches(jobs, 64, func(mine iter.Seq[int]) error {
			for job := range mine {
				runs[job]++
			}
			return nil
		})
		if err != nil || !slices.Equal(runs, slices.Repeat([]int{1}, jobs)) {
			t.Errorf("of %d jobs, each ran %v times, with the error %v", jobs, runs, err)
		}
	}
}
