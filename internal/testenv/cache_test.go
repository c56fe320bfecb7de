package testenv

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
)

func TestBuildOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "result")
	if buildOnce(dir, func(string) error { return os.ErrInvalid }) == nil || exists(dir) {
		t.Fatal("a failed build left a result")
	}
	must(t, os.MkdirAll(dir+".partial/left-by-a-killed-run", 0o755))

	var group errgroup.Group
	var builds atomic.Int32
	for range 8 {
		group.Go(func() error {
			return buildOnce(dir, func(tmp string) error {
				builds.Add(1)
				return os.Mkdir(filepath.Join(tmp, "product"), 0o755)
			})
		})
	}
	must(t, group.Wait())
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 || builds.Load() != 1 {
		t.Errorf("%d builds left %v (%v), want one build and its product", builds.Load(), entries, err)
	}
}
