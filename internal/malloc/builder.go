package malloc

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/bonnet/bonnet/internal/packed"
	"github.com/bonnet/bonnet/memory"
)

// A blockList is blocks in use, and the sum of their sizes.
type blockList struct {
	packed.List
	total uint64
}

func (l *blockList) add(start memory.Address, size uint64) {
	l.Add(packed.Extent{Start: uint64(start), Size: size})
	l.total += size
}

// A claim is a region whose blocks are counted but not yet listed. Counting first
// lets the listing be shared out evenly.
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
	excuses int // how many more records may have been caught in a change: one for each thread
}

const maxProblems = 20

// recognise names the allocator. The first one wins: glibc, which is read last,
// may keep a few blocks beside the allocator that replaces it.
func (b *builder) recognise(allocator string) { b.heap.Allocator = cmp.Or(b.heap.Allocator, allocator) }

// addCache records an address in a block that lists a thread's cached blocks.
func (b *builder) addCache(addr memory.Address) { b.heap.caches = append(b.heap.caches, addr) }

func (b *builder) problem(format string, args ...any) {
	if len(b.heap.Problems) == maxProblems {
		b.omitted++
		return
	}
	b.heap.Problems = append(b.heap.Problems, fmt.Sprintf(format, args...))
}

func (b *builder) note(format string, args ...any) {
	if len(b.heap.Notes) < maxProblems {
		b.heap.Notes = append(b.heap.Notes, fmt.Sprintf(format, args...))
	}
}

// unsound reports records that disagree. Up to one for each thread is what a busy program looks like, and more is damage.
func (b *builder) unsound(records int, format string, args ...any) {
	if b.excuses -= records; b.excuses >= 0 {
		b.note(format, args...)
	} else {
		b.problem(format, args...)
	}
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

// blocksPerJob is about how many blocks a goroutine lists at a time.
const blocksPerJob = 1 << 16

// jobs returns the claims in runs of neighbours.
func (b *builder) jobs() (jobs [][]claim) {
	first, blocks := 0, 0
	for i, c := range b.claims {
		if blocks += c.maxBlocks; blocks >= blocksPerJob || i == len(b.claims)-1 {
			jobs, first, blocks = append(jobs, b.claims[first:i+1]), i+1, 0
		}
	}
	return jobs
}

// finish lists every claim's blocks.
func (b *builder) finish(t *target) *Heap {
	b.addRegions()
	jobs := b.jobs()
	lists, free := make([]*packed.List, len(jobs)), make([][]span, len(jobs))
	var inUse atomic.Uint64
	t.parallel(len(jobs), func(i int, c *cursor) {
		var out blockList
		for _, claim := range jobs[i] {
			if claim.list != nil {
				free[i] = append(free[i], claim.list(c, &out)...)
			}
		}
		lists[i] = &out.List
		inUse.Add(out.total)
	})
	lists = slices.DeleteFunc(lists, func(l *packed.List) bool { return l == nil }) // left by a fault

	h := b.heap
	slices.Sort(h.caches)
	h.blocks, h.InUse = packed.Merge(lists...), inUse.Load()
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
