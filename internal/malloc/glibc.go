package malloc

import (
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// The fields of malloc_state (glibc's malloc/malloc.c) as offsets from its field
// top, since only what comes before top has changed between versions.
const (
	arenaFastBins     = -80
	arenaLastBin      = 2032 // no size maps to it, so it is always empty
	arenaNext         = 2064
	arenaSystemMemory = 2088
	arenaEnd          = 2104
	fastBinCount      = 10

	arenaFlags    = 4 // from the arena's start, after its lock
	nonContiguous = 2

	maxArenas = 1 << 16 // glibc allows eight a core
)

// topOffsets are where top has been: since 2.27, before it, and without fast bins.
var topOffsets = [...]memory.Address{96, 88, 8}

// The fields of heap_info (malloc/arena.c), which opens each heap of a thread arena.
const (
	heapArena    = 0
	heapPrevious = 8
	heapSize     = 16
	heapMapped   = 24
)

// heapAlignments are the default, and the one with 2 MB huge pages.
var heapAlignments = [...]memory.Address{64 << 20, 8 << 20}

// An arena is a malloc_state.
type arena struct{ start, topField memory.Address }

// A glibcReader gathers the arenas' segments into a Heap.
type glibcReader struct {
	*target
	cursor
	heap     *builder
	arenas   []arena // the main one first
	segments []*segment
	steps    int // left for following lists and guesses, so that corrupt ones cost linear time
}

// readGlibc adds glibc's heap to b. An arena that another allocator has left
// unused does not count as one.
func readGlibc(t *target, b *builder) {
	g := &glibcReader{target: t, cursor: t.newCursor(), heap: b}
	if !g.findArenas() {
		return
	}
	before := len(b.claims)
	g.steps = int(totalSize(t.written) / memory.WordSize)

	for _, a := range g.arenas[1:] {
		g.addThreadHeaps(a)
	}
	g.surveyMainArena(g.arenas[0])
	sortByStart(g.segments, func(s *segment) memory.Address { return s.start })
	g.checkArenas()
	g.claimSegments(g.cachedChunks())
	g.claimMappedChunks()
	if len(b.claims) > before {
		b.recognise("glibc")
	}
}

// findArenas looks in the modules' data for an empty bin that is the last of an
// arena whose ring of arenas closes.
func (g *glibcReader) findArenas() bool {
	// Some cores do not say which mappings are files, and some lack the C library.
	for _, data := range g.writtenIn(merge(slices.Concat(g.data, g.globals))) {
		for at := data.start; at < data.end; at += memory.WordSize {
			// An empty bin poses as a chunk that is linked to itself.
			if g.pointer(at) != at-chunkHeader || g.pointer(at+memory.WordSize) != at-chunkHeader {
				continue
			}
			top := at - arenaLastBin
			for _, offset := range topOffsets {
				if g.arenas = g.ring(top-offset, offset); g.arenas != nil {
					return true
				}
			}
		}
	}
	return false
}

// ring returns the arenas that are linked from first back to it, or nil.
func (g *glibcReader) ring(first, topOffset memory.Address) []arena {
	var arenas []arena
	seen := map[memory.Address]bool{}
	for at := first; len(arenas) < maxArenas; {
		a := arena{at, at + topOffset}
		lastBin := a.topField + arenaLastBin
		if g.pointer(lastBin) != lastBin-chunkHeader || seen[at] {
			return nil
		}
		arenas, seen[at] = append(arenas, a), true
		if at = g.pointer(a.topField + arenaNext); at == first {
			return arenas
		}
	}
	return nil
}

// addThreadHeaps adds the heaps of a thread arena, from the one with its top
// chunk back to the one that holds the arena itself.
func (g *glibcReader) addThreadHeaps(a arena) {
	top := g.pointer(a.topField)
	for _, alignment := range heapAlignments {
		header := a.start % alignment // the first heap shows the size of a heap_info
		seen := map[memory.Address]bool{}
		for at := top - top%alignment; !seen[at] && g.pointer(at+heapArena) == a.start; at = g.pointer(at + heapPrevious) {
			seen[at] = true
			size, mapped := g.pointer(at+heapSize), g.pointer(at+heapMapped)
			if size > mapped || mapped > alignment || size <= header {
				break
			}
			s := &segment{span: span{at, at + size}, arena: a, first: at + header, top: top, mappedEnd: at + mapped}
			if s.first == a.start {
				s.first = (a.topField + arenaEnd).Align(chunkAlignment)
			}
			g.segments = append(g.segments, s)
		}
		if len(seen) > 0 {
			return
		}
	}
}

// surveyMainArena adds the main arena's segments, and surveys all segments.
// The arena records only where its memory ends and how much there is.
func (g *glibcReader) surveyMainArena(a arena) {
	top, size := g.pointer(a.topField), g.pointer(a.topField+arenaSystemMemory)
	mapping, mapped := spanAt(g.anonymous, top)
	end := top + g.pointer(top+chunkSize)&^chunkFlags
	if end%pageSize != 0 || end <= top || end > mapping.end {
		end = mapping.end // the top chunk was being split
	}
	var whole *segment
	if mapped && g.word32(a.start+arenaFlags)&nonContiguous == 0 && size <= end && end-size <= top {
		whole = &segment{span: span{end - size, end}, arena: a, first: (end - size).Align(chunkAlignment), top: top}
		g.segments = append(g.segments, whole)
	}
	g.parallel(len(g.segments), func(i int, c *cursor) { g.segments[i].survey(c) })

	switch {
	case whole == nil && mapped:
		taken := make([]span, len(g.segments))
		for i, s := range g.segments {
			taken[i] = s.span
		}
		for _, rest := range subtract(g.anonymous, merge(taken)) {
			g.searchSegments(a, rest, pageSize)
		}
	case whole != nil && whole.complete && whole.end < end:
		// The program moved the break itself, and the arena goes on after the gap.
		g.searchSegments(a, span{whole.end, end}, chunkAlignment)
	}
}

// searchSegments adds the segments of the main arena that start within a span at
// a multiple of stride: chains of chunks that end in fenceposts or the top chunk.
func (g *glibcReader) searchSegments(a arena, within span, stride memory.Address) {
	top, next := g.pointer(a.topField), within.start
	for _, run := range intersect(g.written, within) {
		for at := max(next, run.start); at < run.end && g.steps > 0; at = max(next, at+stride) {
			if g.word(at+chunkPreviousSize) != 0 || g.word(at+chunkSize)&chunkFlags != previousInUse {
				continue
			}
			s := &segment{span: span{at, within.end}, arena: a, first: at, top: top}
			s.survey(&g.cursor)
			g.steps -= s.chunks
			if s.complete && s.end%pageSize == 0 {
				g.segments = append(g.segments, s)
				next = s.end
			}
		}
	}
}

// isLocked reports whether a thread was changing an arena when it stopped.
func (g *glibcReader) isLocked(a arena) bool {
	const held, contended = 1, 2 // the states of glibc's low-level lock
	lock := g.word32(a.start)
	return lock == held || lock == contended
}

// flaw records that an arena's records disagree. That is damage, unless a thread was changing them.
func (g *glibcReader) flaw(a arena, format string, args ...any) {
	if g.isLocked(a) {
		g.heap.note(format, args...)
	} else {
		g.heap.problem(format, args...)
	}
}

// checkArenas compares what was walked with each arena's own total.
func (g *glibcReader) checkArenas() {
	if slices.ContainsFunc(g.arenas, g.isLocked) {
		g.heap.note("a thread was inside malloc or free: the blocks that it was handling may count as either in use or free")
	}
	found := map[arena]uint64{}
	for _, s := range g.segments {
		found[s.arena] += s.size()
		if !s.complete {
			g.flaw(s.arena, "glibc's chunk at %v is damaged, missing or was being changed: the %d bytes from there on are not told apart",
				s.walked, s.end-s.walked)
		}
	}
	for _, a := range g.arenas {
		if total := g.word(a.topField + arenaSystemMemory); found[a] < total {
			g.flaw(a, "%d of the %d bytes of the arena at %v were not found, or the program took them with sbrk",
				total-found[a], total, a.start)
		}
	}
}
