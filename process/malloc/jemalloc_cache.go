package malloc

import (
	"slices"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// The fields of cache_bin_t in jemalloc 5.3 (cache_bin.h). A bin is a stack of
// blocks that grows down. Its bounds are kept as the low 16 bits of their addresses.
const (
	binHead       = 0
	binBounds     = 16
	binFullShift  = 16
	binEmptyShift = 32
	binSize       = 24

	smallClasses = 36 // every thread's cache has a bin for each
)

// A cacheBin is the part of a stack that is filled, and the end that it grows toward.
type cacheBin struct{ full, head, empty memory.Address }

func (j *jemallocReader) binAt(at memory.Address) (cacheBin, bool) {
	head := j.pointer(at + binHead)
	if head == 0 || head%memory.WordSize != 0 {
		return cacheBin{}, false
	}
	bounds := j.word(at + binBounds)
	room := uint16(head) - uint16(bounds>>binFullShift)
	filled := uint16(bounds>>binEmptyShift) - uint16(head)
	bin := cacheBin{head - memory.Address(room), head, head + memory.Address(filled)}
	return bin, (room|filled)%memory.WordSize == 0 && bin.full < bin.empty && bin.empty-bin.full < 1<<16
}

// cachedBlocks returns the blocks in the threads' caches, sorted, and whether any
// cache was found. A cache is in thread-local storage at an unknown offset, and is
// known by a row of bins whose stacks lie end to end.
func (j *jemallocReader) cachedBlocks(within []span) (cached []memory.Address, found bool) {
	var bins []cacheBin
	seen := map[memory.Address]bool{}
	for _, run := range j.writtenIn(within) {
		for at := run.start; at < run.end; at += memory.WordSize {
			bins = bins[:0]
			for len(bins) < sizeClasses {
				bin, ok := j.binAt(at.Add(int64(len(bins)) * binSize))
				if !ok || len(bins) > 0 && bin.full != bins[len(bins)-1].empty {
					break
				}
				bins = append(bins, bin)
			}
			if len(bins) >= smallClasses && !seen[bins[0].full] {
				seen[bins[0].full], found = true, true
				cached = j.appendCached(cached, bins)
				at = at.Add(int64(len(bins))*binSize - memory.WordSize)
			}
		}
	}
	slices.Sort(cached)
	return cached, found
}

func (j *jemallocReader) appendCached(cached []memory.Address, bins []cacheBin) []memory.Address {
	for class, bin := range bins {
		for slot := bin.head; slot < bin.empty; slot += memory.WordSize {
			block := j.pointer(slot)
			i := sort.Search(len(j.extents), func(i int) bool { return j.extents[i].end > block })
			if i == len(j.extents) || block < j.extents[i].first || j.extents[i].class != class {
				j.heap.problem("a thread's cache at %v is damaged or was being changed: some free blocks may count as in use", slot)
				break
			}
			cached = append(cached, block)
		}
	}
	return cached
}
