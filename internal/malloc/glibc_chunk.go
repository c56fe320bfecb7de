package malloc

import (
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// The header of malloc_chunk (glibc's malloc/malloc.c), and the flags in its size.
const (
	chunkPreviousSize = 0 // the last word of the previous block, while that is in use
	chunkSize         = 8
	chunkHeader       = 16

	previousInUse = 1
	isMapped      = 2
	chunkFlags    = 7

	chunkAlignment = 16
	minChunk       = 32
	fencepost      = 16 // the size of the chunks that close a segment
)

// A segment is memory that an arena has cut into chunks from end to end.
type segment struct {
	span
	arena      arena
	first, top memory.Address // its first chunk, and its arena's top chunk
	mappedEnd  memory.Address // a thread heap that has shrunk keeps its pages up to here

	// What survey finds.
	walked       memory.Address // the end of the sound chunks
	complete     bool           // whether the top chunk or a fencepost is there
	chunks, used int            // cached chunks look used
	maybeCaches  []memory.Address
}

// survey checks and counts the chunks, and ends the segment where they end.
func (s *segment) survey(c *cursor) {
	at := s.first
	size := c.pointer(at+chunkSize) &^ chunkFlags
	for at != s.top && size >= minChunk && size%chunkAlignment == 0 && at < s.end && size <= s.end-at-chunkHeader {
		next := at + size
		header := c.pointer(next + chunkSize)
		if at < s.top && s.top < next {
			break
		}
		if header&^chunkFlags == 0 && next+chunkHeader == s.end {
			s.walked, s.complete = at, true // a thread heap's fencepost, grown by a remnant
			return
		}
		if header&previousInUse != 0 {
			s.used++
			if tcacheLayoutOf(size) != nil {
				s.maybeCaches = append(s.maybeCaches, at)
			}
		} else if c.pointer(next+chunkPreviousSize) != size {
			break
		}
		s.chunks++
		at, size = next, header&^chunkFlags
	}
	s.walked = min(at, s.end)
	switch {
	case at >= s.end:
	case at == s.top:
		s.complete = true
		if size >= minChunk && size < s.end-at && (at+size)%pageSize == 0 {
			s.end = at + size
		}
	case size == fencepost:
		// Two fenceposts, and before them at most a remnant of the same size.
		if end := (at + 2*fencepost).Align(pageSize); end-at <= 3*fencepost && end <= s.end {
			s.complete, s.end = true, end
		}
	}
}

// list writes the blocks in use into out, and returns the free memory.
// Cached is the sorted chunks of this segment that are free but look used.
func (s *segment) list(c *cursor, cached []memory.Address, out *blockList) (free []span) {
	at := s.first
	size := c.pointer(at+chunkSize) &^ chunkFlags
	for range s.chunks {
		next := at + size
		header := c.pointer(next + chunkSize)
		for len(cached) > 0 && cached[0] < at {
			cached = cached[1:]
		}
		if header&previousInUse == 0 || len(cached) > 0 && cached[0] == at {
			free = appendSpan(free, span{at + chunkSize, next + chunkSize})
		} else {
			out.add(at+chunkHeader, uint64(size)-memory.WordSize)
		}
		at, size = next, header&^chunkFlags
	}
	if !s.complete {
		return free
	}
	if at == s.top {
		free = appendSpan(free, span{at + chunkSize, s.end})
	}
	return appendSpan(free, span{s.end, s.mappedEnd})
}

// claimSegments adds every segment to the heap.
func (g *glibcReader) claimSegments(cached []memory.Address) {
	for _, s := range g.segments {
		understood := s.walked
		if s.complete {
			understood = max(s.end, s.mappedEnd)
		}
		first, _ := slices.BinarySearch(cached, s.start)
		list := func(c *cursor, out *blockList) []span { return s.list(c, cached[first:], out) }
		g.heap.claim(claim{span{s.start, understood}, true, s.used, list})
		g.heap.claim(claim{span: span{understood, s.end}})
	}
}

// claimMappedChunks adds the large blocks that have pages of their own. Nothing
// lists them, and the kernel joins their mappings, so each page is a candidate.
func (g *glibcReader) claimMappedChunks() {
	for _, rest := range subtract(g.anonymous, g.heap.claimed()) {
		next := rest.start
		for _, run := range intersect(g.written, rest) {
			for at := max(next, run.start.Align(pageSize)); at < run.end; at = max(next, at+pageSize) {
				size := g.pointer(at+chunkSize) - isMapped
				if size == 0 || size%pageSize != 0 || size > rest.end-at || g.word(at+chunkPreviousSize) != 0 {
					continue
				}
				next = at + size
				start := g.mappedBlock(span{at, next})
				g.heap.claimBlock(span{at, next}, Block{start, uint64(next - start)})
			}
		}
	}
}

// mappedBlock returns where the block of a mapped chunk starts. For an aligned
// block, memalign writes a second header and leaves the first.
func (g *glibcReader) mappedBlock(pages span) memory.Address {
	for alignment := uint64(minChunk); alignment < pages.size(); alignment *= 2 {
		aligned := (pages.start + chunkHeader).Align(alignment)
		for _, start := range [...]memory.Address{aligned, aligned + memory.Address(alignment)} {
			at := start - chunkHeader
			if start < pages.end && g.pointer(at+chunkPreviousSize) == at-pages.start &&
				g.pointer(at+chunkSize) == (pages.end-at)|isMapped {
				return start
			}
		}
	}
	return pages.start + chunkHeader
}
