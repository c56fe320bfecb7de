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
