package waste

import (
	"fmt"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// pinned finds the blocks of small pinned arrays that few survivors keep. None can move,
// so one is enough to keep the whole block.
func (f *finder) pinned() []graph.Finding {
	const sparse = closure.BlockSize / 4
	found, blocks := tallies[int]{}, 0
	for o := graph.Object(0); int(o) < f.g.Len(); o++ {
		if f.role(o) != byteArray {
			continue
		}
		block, ok := f.rt.Block(memory.Address(f.g.Address(o)))
		if !ok || !block.Pinned || block.Size != closure.BlockSize {
			continue
		}
		first, live := o, f.g.Size(o)
		for int(o)+1 < f.g.Len() && f.g.Address(o+1) < uint64(block.Start)+block.Size {
			o++
			live += f.g.Size(o)
		}
		if blocks++; live <= sparse {
			found.add(0, first, block.Size-live, live)
		}
	}
	// Where most blocks are well used, a few sparse ones are the allocator's ordinary cost.
	const leastShare = 10
	if t := found[0]; t == nil || t.count < blocks/leastShare {
		return nil
	}
	return found.findings("pinned",
		"Pinned arrays never move, so one survivor keeps its block. Keep small, long-lived bytes as ShortByteString or Text.",
		func(_ int, t *tally) string {
			return fmt.Sprintf("pinned block that is nearly empty: %d of %d bytes are live", t.used, t.used+t.bytes)
		})
}
