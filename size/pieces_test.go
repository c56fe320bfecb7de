package size

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// TestSettleAgreesWithPainting compares with giving out addresses one at a time.
func TestSettleAgreesWithPainting(t *testing.T) {
	const addresses = 64
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var want, got [addresses]*label
		rivals := make([]piece, random.IntN(12))
		for i := range rivals {
			start := random.IntN(addresses)
			rivals[i] = piece{memory.Address(start), memory.Address(min(start+random.IntN(20), addresses)), new(label)}
		}
		for _, p := range slices.Backward(rivals) {
			for addr := p.start; addr < p.end; addr++ {
				want[addr] = p.label
			}
		}
		var end memory.Address
		for _, p := range settle(rivals) {
			if p.start < end || p.start >= p.end {
				t.Fatalf("%v gave a piece out of order, or an empty one", rivals)
			}
			for end = p.start; end < p.end; end++ {
				got[end] = p.label
			}
		}
		if got != want {
			t.Fatalf("%v was settled wrongly", rivals)
		}
	}
}
