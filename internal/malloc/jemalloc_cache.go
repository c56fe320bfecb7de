package malloc

import (
	"slices"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// The fields of cache_bin_t (jemalloc's cache_bin.h). A bin is a stack of blocks
// that grows down, and the stacks of one thread lie end to end.
const (
	binSize = 24

	// Since 5.3 its bounds are kept as the low 16 bits of their addresses.
	binHead       = 0
	binBounds     = 16
	binFullShift  = 16
	binEmptyShift = 32

	// Before, it had a count and the stack's end.
	binCount = 4
	binEnd   = 16

	minBinSlots, maxBinSlots = 20, 200
	smallClasses             = 36 // every thread's cache has a bin for each
)

// boundedBinAt returns the filled part of a bin of 5.3.
func boundedBinAt(c *cursor, at, previous memory.Address) (span, bool) {
	head := c.pointer(at + binHead)
	if head == 0 || head%memory.WordSize != 0 {
		return span{}, false
	}
	bounds := c.word(at + binBounds)
	room := memory.Address(uint16(head) - uint16(bounds>>binFullShift))
	filled := memory.Address(uint16(bounds>>binEmptyShift) - uint16(head))
	return span{head, head + filled}, (room|filled)%memory.WordSize == 0 && room+filled > 0 && (previous == 0 || head-room == previous)
}

// countedBinAt returns the filled part of a bin of 5.2.
func countedBinAt(c *cursor, at, previous memory.Address) (span, bool) {
	count, end := memory.Address(c.word32(at+binCount)), c.pointer(at+binEnd)
	slots := memory.Address(maxBinSlots)
	if previous != 0 {
		slots = (end - previous) / memory.WordSize
	}
	return span{end - count*memory.WordSize, end},
		end != 0 && end%memory.WordSize == 0 && count <= slots && minBinSlots <= slots && slots <= maxBinSlots
}

// cachedBlocks returns the blocks in the threads' caches, sorted, and whether any
// cache was found. A cache is in thread-local storage at an unknown offset, and is
// known by a row of bins whose stacks follow each other.
func (j *jemallocReader) cachedBlocks(within []span) (cached []memory.Address, found bool) {
	var bins []span
	seen := map[memory.Address]bool{}
	for _, run := range j.writtenIn(within) {
		for at := run.start; at < run.end; at += memory.WordSize {
			bins = j.appendBins(bins[:0], at)
			if len(bins) >= smallClasses && !seen[bins[0].end] {
				seen[bins[0].end], found = true, true
				cached = j.appendCached(cached, bins)
				j.heap.addCache(bins[0].end)
				at = at.Add(int64(len(bins)-1) * binSize)
			}
		}
	}
	slices.Sort(cached)
	return cached, found
}

func (j *jemallocReader) appendBins(bins []span, at memory.Address) []span {
	var previous memory.Address
	for ; len(bins) < sizeClasses; at += binSize {
		if len(bins) == smallClasses {
			at += memory.Address(j.version.largeBinsGap)
		}
		bin, ok := j.version.binAt(&j.cursor, at, previous)
		if !ok {
			break
		}
		bins, previous = append(bins, bin), bin.end
	}
	return bins
}

func (j *jemallocReader) appendCached(cached []memory.Address, bins []span) []memory.Address {
	for class, bin := range bins {
		for slot := bin.start; slot < bin.end; slot += memory.WordSize {
			block := j.pointer(slot)
			i := sort.Search(len(j.extents), func(i int) bool { return j.extents[i].end > block })
			if i == len(j.extents) || block < j.extents[i].first || j.extents[i].class != class {
				j.heap.unsound(1, "a thread's cache at %v is damaged or was being changed: some free blocks may count as in use", slot)
				break
			}
			cached = append(cached, block)
		}
	}
	return cached
}
