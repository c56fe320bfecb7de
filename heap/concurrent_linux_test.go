package heap_test

import (
	"sync"
	"testing"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
)

// eachLanguage runs a test on a snapshot of a Swift program, and on one of a Haskell program.
func eachLanguage(t *testing.T, test func(*testing.T, *process.Process)) {
	for name, build := range map[string]func(testing.TB) string{"Swift": buildSwift, "Haskell": buildHaskell} {
		t.Run(name, func(t *testing.T) { test(t, snapshot(t, build(t))) })
	}
}

func buildSwift(t testing.TB) string {
	return testenv.Build(t, testenv.Fixture{Sources: []string{"../internal/swift/objects/testdata/planted.swift"}, Optimize: true, Strip: true})
}

func buildHaskell(t testing.TB) string {
	return testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"../internal/ghc/objects/testdata/Threads.hs"}, Strip: true})
}

func snapshot(t testing.TB, program string) *process.Process {
	p, err := process.Snapshot(testenv.Start(t, program, nil).PID, process.Options{Ready: heap.Ready()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func TestReportsMayBeMadeAtOnce(t *testing.T) {
	eachLanguage(t, func(t *testing.T, p *process.Process) {
		alone, shared := must(heap.Open(p, nil)), must(heap.Open(p, nil))
		largest := alone.Census(heap.CensusOptions{}).Types[0].Type
		reports := []func(*heap.Heap) any{
			func(h *heap.Heap) any { return h.Census(heap.CensusOptions{Strings: true}) },
			func(h *heap.Heap) any { return h.Tasks(0) },
			func(h *heap.Heap) any { return must(h.Instances(largest, 0, 20)) },
			func(h *heap.Heap) any { return must(h.Top(0)).Total },
			func(h *heap.Heap) any { return must(h.Leaks(0)).Types },
			func(h *heap.Heap) any { return must(h.Why(largest, 0)).Total },
		}
		var readers sync.WaitGroup
		got := make([]any, 3*len(reports))
		for i := range got {
			readers.Go(func() { got[i] = reports[i%len(reports)](shared) })
		}
		readers.Wait()
		for i := range got {
			expect(t, got[i], reports[i%len(reports)](alone))
		}
	})
}
