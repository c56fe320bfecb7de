package packed

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMergeAgreesWithSorting(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		rarely := func(n uint64) uint64 { return n * uint64(random.IntN(100)/99) }
		lists := []*List{{}, {}, {}}
		var want []Extent
		var start uint64
		for range random.IntN(8) {
			for range random.IntN(4)*groupSize + random.IntN(2) {
				start += 16 + rarely(1<<19) + rarely(3)
				want = append(want, Extent{start, 16 + rarely(1<<16) + rarely(1<<40), uint32(seed%2 + rarely(1<<16))})
			}
		}
		pieces := slices.Collect(slices.Chunk(want, []int{1, 50, 2 * groupSize}[seed%3]))
		random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
		for _, piece := range pieces {
			list := lists[random.IntN(len(lists))]
			for _, e := range piece {
				list.Add(e)
			}
		}

		merged := Merge(lists...)
		if merged.Len() != len(want) {
			t.Fatalf("seed %d: %d extents, want %d", seed, merged.Len(), len(want))
		}
		for i, e := range want {
			if merged.At(i) != e || merged.Search(e.Start) != i {
				t.Fatalf("seed %d: extent %d is %v and is found at %d, want %v", seed, i, merged.At(i), merged.Search(e.Start), e)
			}
		}
	}
}
