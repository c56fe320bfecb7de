package malloc

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// A blockList holds blocks in twelve bytes each.
type blockList struct {
	starts []memory.Address
	sizes  []uint32                  // hugeSize stands for an entry of huge
	huge   map[memory.Address]uint64 // by start
	total  uint64
}

const hugeSize = math.MaxUint32

func (l *blockList) at(i int) Block {
	if l.sizes[i] == hugeSize {
		return Block{l.starts[i], l.huge[l.starts[i]]}
	}
	return Block{l.starts[i], uint64(l.sizes[i])}
}

func (l *blockList) add(start memory.Address, size uint64) {
	if size >= hugeSize {
		if l.huge == nil {
			l.huge = map[memory.Address]uint64{}
		}
		l.huge[start] = size
	}
	l.starts = append(l.starts, start)
	l.sizes = append(l.sizes, uint32(min(size, hugeSize)))
	l.total += size
}

// A claim is a region whose blocks are counted but not yet listed. Counting first
// lets all regions be listed at once, into arrays that never grow.
type claim struct {
	span
	understood bool
	maxBlocks  int

	// list adds the blocks in use in order, and returns the free memory. It may be nil.
	list func(c *cursor, out *blockList) (free []span)
}

// A builder gathers what the readers of each allocator find.
type builder struct {
	heap    Heap
	claims  []claim
	omitted int // problems past maxProblems
}

const maxProblems = 20

// recognise names the allocator. The first one wins: glibc, which is read last,
// may keep a few blocks beside the allocator that replaces it.
func (b *builder) recognise(allocator, evidence string) {
	if b.heap.Allocator == "" {
		b.heap.Allocator, b.heap.Evidence = allocator, evidence
	}
}

// addCache records an address in a block that lists a thread's cached blocks.
func (b *builder) addCache(addr memory.Address) { b.heap.caches = append(b.heap.caches, addr) }

func (b *builder) problem(format string, args ...any) {
	if len(b.heap.Problems) == maxProblems {
		b.omitted++
		return
	}
	b.heap.Problems = append(b.heap.Problems, fmt.Sprintf(format, args...))
}

func (b *builder) claim(c claim) {
	if c.start < c.end {
		b.claims = append(b.claims, c)
	}
}

// claimBlock claims pages that hold one block.
func (b *builder) claimBlock(pages span, block Block) {
	b.claim(claim{pages, true, 1, func(_ *cursor, out *blockList) []span {
		out.add(block.Start, block.Size)
		return nil
	}})
}

// claimed returns the memory that has been claimed so far.
func (b *builder) claimed() []span {
	spans := make([]span, len(b.claims))
	for i, c := range b.claims {
		spans[i] = c.span
	}
	return merge(spans)
}

// addRegions sorts the claims into regions, and drops any that overlaps another.
func (b *builder) addRegions() {
	sortByStart(b.claims, func(c claim) memory.Address { return c.start })
	kept, regions := b.claims[:0], []Region(nil)
	for _, c := range b.claims {
		switch last := len(regions) - 1; {
		case last >= 0 && c.start < regions[last].End:
			b.problem("the allocator's records overlap at %v, so some blocks are left out", c.start)
			continue
		case last >= 0 && c.start == regions[last].End && c.understood == regions[last].Understood:
			regions[last].End = c.end
		default:
			regions = append(regions, Region{c.start, c.end, c.understood})
		}
		kept = append(kept, c)
	}
	b.claims, b.heap.Regions = kept, regions
}

// finish lists every claim's blocks.
func (b *builder) finish(t *target) *Heap {
	b.addRegions()
	offsets := make([]int, len(b.claims)+1)
	for i, c := range b.claims {
		offsets[i+1] = offsets[i] + c.maxBlocks
	}
	room := offsets[len(b.claims)]
	all := blockList{starts: make([]memory.Address, 0, room), sizes: make([]uint32, 0, room), huge: map[memory.Address]uint64{}}

	lists, free := make([]blockList, len(b.claims)), make([][]span, len(b.claims))
	t.parallel(len(b.claims), func(i int, c *cursor) {
		if list := b.claims[i].list; list != nil {
			at, end := offsets[i], offsets[i+1]
			out := blockList{starts: all.starts[at:at:end], sizes: all.sizes[at:at:end]}
			free[i] = list(c, &out)
			lists[i] = out
		}
	})
	for _, l := range lists { // close the gaps that cached blocks left
		all.starts, all.sizes = append(all.starts, l.starts...), append(all.sizes, l.sizes...)
		all.total += l.total
		maps.Copy(all.huge, l.huge)
	}

	h := b.heap
	slices.Sort(h.caches)
	h.blocks, h.InUse = all, all.total
	h.free = slices.Concat(free...)
	h.Free = totalSize(h.free)
	if b.omitted > 0 {
		h.Problems = append(h.Problems, fmt.Sprintf("and %d more problems", b.omitted))
	}
	if t.faulted.Load() {
		h.Problems = append(h.Problems, memory.ErrFault.Error())
	}
	return &h
}
