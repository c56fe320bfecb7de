package malloc

import (
	"math/bits"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// The fields of edata_t (jemalloc's edata.h), the record of an extent.
const (
	extentBits    = 0
	extentAddress = 8
	extentSize    = 16 // below the page size it holds a serial number
	extentBitmap  = 64 // a set bit is a free block

	slabBit     = 1 << 12
	classWidth  = 8 // then comes the count of free blocks
	nfreeWidth  = 10
	stateActive = 0
	stateIdle   = 3 // before it are dirty and muzzy; after it, passing states

	maxSlabBlocks = 512
	sizeClasses   = 232
)

// A jemallocVersion is what differs between the releases that can be read.
type jemallocVersion struct {
	stateShift, classShift int // in an extent's bits; the class follows the state
	largeBinsGap           int // what lies between a cache's small bins and its large ones

	// binAt reads a cache's bin. Previous is where the stack of the bin before it ends, or 0.
	binAt func(c *cursor, at, previous memory.Address) (span, bool)
}

var jemallocVersions = [...]jemallocVersion{
	{stateShift: 17, classShift: 20, binAt: boundedBinAt},                    // 5.3
	{stateShift: 16, classShift: 18, binAt: countedBinAt, largeBinsGap: 120}, // 5.2
}

func (v *jemallocVersion) state(e *extent) uint64 {
	return e.bits % (1 << v.classShift) >> v.stateShift
}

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

func (e *extent) isSlab() bool { return e.bits&slabBit != 0 }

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
	version *jemallocVersion
}

// readJemalloc adds jemalloc's heap to b, and reports whether there is one.
func readJemalloc(t *target, b *builder) bool {
	j := &jemallocReader{target: t, cursor: t.newCursor(), heap: b}
	leaves := j.findLeaves()
	if len(leaves) == 0 {
		return false
	}
	b.recognise("jemalloc")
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

// isSound reports whether an extent's record agrees with the tree and with itself.
func (j *jemallocReader) isSound(e *extent) bool {
	class := int(e.bits >> j.version.classShift % (1 << classWidth))
	if state := j.version.state(e); state != stateActive {
		return state <= stateIdle && class == sizeClasses // the tree may keep the class that it had
	}
	if class == sizeClasses || class != e.class {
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
	return uint64(free) == e.bits>>(j.version.classShift+classWidth)%(1<<nfreeWidth)
}

// chooseVersion takes the first version under which most extents are sound, and
// returns which are and how many are not.
func (j *jemallocReader) chooseVersion() (sound []bool, unsound int, ok bool) {
	sound = make([]bool, len(j.extents))
	for v := range jemallocVersions {
		j.version, unsound = &jemallocVersions[v], 0
		for i := range j.extents {
			if sound[i] = j.isSound(&j.extents[i]); !sound[i] {
				unsound++
			}
		}
		if unsound <= len(j.extents)/4 {
			return sound, unsound, true
		}
	}
	return sound, unsound, false
}

func (j *jemallocReader) claimExtents() {
	sound, unsound, known := j.chooseVersion()
	taken := make([]span, len(j.extents))
	for i := range j.extents {
		taken[i] = j.extents[i].span
	}
	rest := subtract(j.anonymous, merge(taken))
	records := j.findRecords(rest)
	for _, s := range records {
		j.heap.claim(claim{span: s, understood: true})
	}

	// Without the threads' caches, freed blocks would pass for live ones.
	rest = subtract(rest, records)
	cached, found := j.cachedBlocks(subtract(rest, subtract(rest, j.threadLocal)))
	if !found {
		cached, found = j.cachedBlocks(rest)
	}
	if !found || !known {
		j.heap.note("this jemalloc's records are not those of version 5.2 or 5.3 with thread caches, " + soNotToldApart)
		clear(sound)
	} else if unsound > 0 {
		j.heap.unsound(unsound, "%d of jemalloc's extents are damaged or were being changed, so their blocks are not told apart", unsound)
	}
	j.heap.claims = slices.Grow(j.heap.claims, len(j.extents))
	for i := range j.extents {
		e := &j.extents[i]
		switch {
		case !sound[i]:
			j.heap.claim(claim{span: e.span})
		case j.version.state(e) != stateActive:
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
			if size%baseAlignment == 0 && size <= mapping.end-at && at < unused && unused <= at+size &&
				unused+j.pointer(at+baseRemaining) == at+size {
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
