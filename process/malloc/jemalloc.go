package malloc

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// jemalloc 5 maps pages to extents with a radix tree of two levels (its rtree.h).
// These are its dimensions for 48-bit addresses and 4 KB pages.
const (
	leafEntries     = 1 << 18
	leafSize        = leafEntries * memory.WordSize
	leafAlignment   = 64
	entryExtentMask = 1<<48 - 64
	entryClassShift = 48
)

// The fields of edata_t (edata.h), and the bits of its first as of 5.3.
const (
	extentBits    = 0
	extentAddress = 8
	extentSize    = 16 // below the page size it holds a serial number
	extentBitmap  = 64 // a set bit is a free block

	slabBit                = 1 << 12
	stateShift, stateMask  = 17, 7
	classShift, classMask  = 20, 0xff
	nfreeShift, nfreeMask  = 28, 0x3ff
	stateActive, stateIdle = 0, 3 // between them are dirty and muzzy; the rest are passing states

	maxSlabBlocks = 512
	sizeClasses   = 232
)

// The fields of base_block_t (base.h), which opens each block of jemalloc's own records.
const (
	baseSize      = 0
	baseUnused    = 16 + extentAddress
	baseRemaining = 16 + extentSize
	baseAlignment = 2 << 20
)

// classSize returns the size of a class: 8, then steps of 16 up to 64, then four
// classes to each doubling.
func classSize(class int) uint64 {
	if class <= 4 {
		return uint64(max(8, 16*class))
	}
	doublings, step := (class-5)/4, (class-5)%4+1
	return uint64(64+16*step) << doublings
}

// An extent is a run of pages: a slab of equal blocks, one large block, or free.
type extent struct {
	span
	record memory.Address
	first  memory.Address // a large block starts at a random place in its first page
	bits   uint64
	class  int // as the tree has it
}

func (e *extent) state() uint64 { return e.bits >> stateShift & stateMask }
func (e *extent) isSlab() bool  { return e.bits&slabBit != 0 }

// blocks returns how many blocks an active extent has room for.
func (e *extent) blocks() int {
	if e.isSlab() {
		return int(e.size() / classSize(e.class))
	}
	return 1
}

type jemallocReader struct {
	*target
	cursor
	heap    *builder
	extents []extent // sorted
}

// readJemalloc adds jemalloc's heap to b, and reports whether there is one.
func readJemalloc(t *target, b *builder) bool {
	j := &jemallocReader{target: t, cursor: t.newCursor(), heap: b}
	leaves := j.findLeaves()
	if len(leaves) == 0 {
		return false
	}
	b.recognise("jemalloc", fmt.Sprintf("its map of extents at %v", leaves[0]))
	for _, leaf := range leaves {
		for entry := range j.entries(leaf) {
			if e, ok := j.extentOf(leaf, entry); ok {
				j.extents = append(j.extents, e)
			}
		}
	}
	sortByStart(j.extents, func(e extent) memory.Address { return e.start })
	j.claimExtents()
	return true
}

// findLeaves returns the tree's leaves. Its root is a global array, and a word of
// it is known by a leaf whose first entries lead to an extent that leads back.
func (j *jemallocReader) findLeaves() []memory.Address {
	var leaves []memory.Address
	for _, run := range j.writtenIn(j.globals) {
		for at := run.start; at < run.end; at += memory.WordSize {
			leaf := j.pointer(at)
			if leaf == 0 || leaf%leafAlignment != 0 {
				continue
			}
			// The root is nearly empty, unlike a program's own table of pointers.
			if sparse := j.word(at+pageSize) == 0 || j.word(at-pageSize) == 0; sparse && j.isLeaf(leaf) {
				leaves = append(leaves, leaf)
			}
		}
	}
	slices.Sort(leaves)
	return slices.Compact(leaves)
}

func (j *jemallocReader) isLeaf(leaf memory.Address) bool {
	if mapping, ok := spanAt(j.anonymous, leaf); !ok || mapping.end-leaf < leafSize {
		return false
	}
	tries := 16 // an extent that starts in the previous leaf has its last pages here
	for entry := range j.entries(leaf) {
		if _, ok := j.extentOf(leaf, entry); ok {
			return true
		}
		if tries--; tries == 0 {
			break
		}
	}
	return false
}

// entries yields the addresses of a leaf's entries that name an extent.
func (j *jemallocReader) entries(leaf memory.Address) iter.Seq[memory.Address] {
	return func(yield func(memory.Address) bool) {
		for _, run := range intersect(j.written, span{leaf, leaf + leafSize}) {
			for at := run.start; at < run.end; at += memory.WordSize {
				if j.word(at)&entryExtentMask != 0 && !yield(at) {
					return
				}
			}
		}
	}
}

// extentOf returns the extent whose first page an entry stands for.
func (j *jemallocReader) extentOf(leaf, entry memory.Address) (extent, bool) {
	word := j.word(entry)
	e := extent{record: memory.Address(word & entryExtentMask), class: int(word >> entryClassShift)}
	if e.class > sizeClasses {
		return e, false
	}
	e.bits, e.first = j.word(e.record+extentBits), j.pointer(e.record+extentAddress)
	e.start = e.first &^ (pageSize - 1)
	e.end = e.start + j.pointer(e.record+extentSize)&^(pageSize-1)
	return e, e.start != 0 && e.start < e.end && e.end <= 1<<entryClassShift &&
		e.start/pageSize%leafEntries == (entry-leaf)/memory.WordSize
}

// isSound reports whether an extent's record agrees with the tree and with itself.
func (j *jemallocReader) isSound(e *extent) bool {
	if e.state() != stateActive {
		return e.state() <= stateIdle && e.class == sizeClasses
	}
	if e.class == sizeClasses || uint64(e.class) != e.bits>>classShift&classMask {
		return false
	}
	if !e.isSlab() {
		return classSize(e.class) <= uint64(e.end-e.first)
	}
	if e.size()%classSize(e.class) != 0 || e.blocks() > maxSlabBlocks {
		return false
	}
	free := 0
	for i := 0; i < e.blocks(); i += 64 {
		free += bits.OnesCount64(j.word(e.record + extentBitmap + memory.Address(i/8)))
	}
	return uint64(free) == e.bits>>nfreeShift&nfreeMask
}

func (j *jemallocReader) claimExtents() {
	taken := make([]span, len(j.extents))
	sound, unsound := make([]bool, len(j.extents)), 0
	for i := range j.extents {
		taken[i] = j.extents[i].span
		if sound[i] = j.isSound(&j.extents[i]); !sound[i] {
			unsound++
		}
	}
	rest := subtract(j.anonymous, merge(taken))
	records := j.findRecords(rest)
	for _, s := range records {
		j.heap.claim(claim{span: s, understood: true})
	}

	// Without the threads' caches, freed blocks would pass for live ones.
	cached, found := j.cachedBlocks(subtract(rest, records))
	if !found || unsound > len(j.extents)/2 {
		j.heap.problem("this jemalloc's records are not those of version 5.3 with thread caches, so its blocks in use and its free memory are not told apart")
		clear(sound)
	} else if unsound > 0 {
		j.heap.problem("%d of jemalloc's extents are damaged or were being changed, so their blocks are not told apart", unsound)
	}
	j.heap.claims = slices.Grow(j.heap.claims, len(j.extents))
	for i := range j.extents {
		e := &j.extents[i]
		switch {
		case !sound[i]:
			j.heap.claim(claim{span: e.span})
		case e.state() != stateActive:
			j.heap.claim(claim{e.span, true, 0, func(*cursor, *blockList) []span { return []span{e.span} }})
		default:
			j.heap.claim(claim{e.span, true, e.blocks(), func(c *cursor, out *blockList) []span { return e.list(c, cached, out) }})
		}
	}
}

// findRecords returns the blocks in which jemalloc keeps its own records. They
// point at every slab, so a caller must not take them for the program's data.
func (j *jemallocReader) findRecords(within []span) []span {
	var blocks []span
	for _, run := range j.writtenIn(within) {
		for at := run.start.Align(baseAlignment); at < run.end; at += baseAlignment {
			size, unused := j.pointer(at+baseSize), j.pointer(at+baseUnused)
			mapping, _ := spanAt(within, at)
			if size%baseAlignment == 0 && size <= mapping.end-at && at < unused && unused <= at+size && unused+j.pointer(at+baseRemaining) == at+size {
				blocks = appendSpan(blocks, span{at, at + size})
			}
		}
	}
	return blocks
}

// list writes an active extent's blocks in use into out, and returns its free memory.
func (e *extent) list(c *cursor, cached []memory.Address, out *blockList) (free []span) {
	first, _ := slices.BinarySearch(cached, e.start)
	cached = cached[first:]
	size := classSize(e.class)
	var bitmap uint64
	for i := range e.blocks() {
		if i%64 == 0 && e.isSlab() {
			bitmap = c.word(e.record + extentBitmap + memory.Address(i/8))
		}
		at := e.first + memory.Address(uint64(i)*size)
		for len(cached) > 0 && cached[0] < at {
			cached = cached[1:]
		}
		if bitmap>>(i%64)&1 != 0 || len(cached) > 0 && cached[0] == at {
			free = appendSpan(free, span{at, at + memory.Address(size)})
		} else {
			out.add(at, size)
		}
	}
	return free
}
