package heap_test

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

var le = binary.LittleEndian

func FuzzSwiftHeap(f *testing.F) { fuzzHeap(f, buildSwift(f)) }

func FuzzHaskellHeap(f *testing.F) { fuzzHeap(f, buildHaskell(f)) }

// A word is one that the program has written to, in a snapshot's own copy.
type word struct {
	address memory.Address
	bytes   []byte
}

// fuzzHeap overwrites words of a snapshot, and makes every report of what is left.
func fuzzHeap(f *testing.F, program string) {
	p := snapshot(f, program)
	words := usedWords(p)

	f.Add(uint64(1), uint8(3), uint64(1<<32))
	f.Add(uint64(2), uint8(200), ^uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64, edits uint8, value uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func() word { return words[random.IntN(len(words))] }
		for range edits {
			w := pick()
			old := le.Uint64(w.bytes)
			defer le.PutUint64(w.bytes, old)
			choices := []uint64{0, value, old ^ 1<<random.IntN(64), uint64(w.address), uint64(pick().address), le.Uint64(pick().bytes)}
			le.PutUint64(w.bytes, choices[random.IntN(len(choices))])
		}
		if h, err := heap.Open(p, nil); err == nil {
			reportAll(t, h)
		}
	})
}

func usedWords(p *process.Process) (words []word) {
	for start, run := range p.Runs() {
		for at := 0; at < len(run); at += memory.WordSize {
			if le.Uint64(run[at:]) != 0 {
				words = append(words, word{start + memory.Address(at), run[at:]})
			}
		}
	}
	return words
}

func reportAll(t *testing.T, h *heap.Heap) {
	census := h.Census(heap.CensusOptions{Strings: true})
	var sum heap.Amount
	for _, row := range census.Types {
		sum.Count, sum.Bytes = sum.Count+row.Count, sum.Bytes+row.Bytes
	}
	if sum != census.Total {
		t.Errorf("the rows add up to %v, not %v", sum, census.Total)
	}
	h.Tasks(0)
	// An error is a fair answer to damage.
	_, _ = h.Top(0)
	_, _ = h.Leaks(0)
	if len(census.Types) > 0 {
		_, _ = h.Why(census.Types[0].Type, 0)
		_, _ = h.Instances(census.Types[0].Type, 0, 20)
	}
}
