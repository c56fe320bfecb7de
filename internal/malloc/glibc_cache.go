package malloc

import (
	"slices"
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// A tcacheLayout is a version of tcache_perthread_struct (glibc's
// malloc/malloc.c): a counter for each bin, then the head of each bin's list.
type tcacheLayout struct {
	chunk       memory.Address // the size of the chunk that holds it
	bins        int
	counterSize int
	keyed       bool // the second word of a cached block is never zero
	countsRoom  bool // a counter gives the room left, not the length
}

var tcacheLayouts = [...]tcacheLayout{
	{chunk: 0x250, bins: 64, counterSize: 1},                                // 2.26
	{chunk: 0x290, bins: 64, counterSize: 2, keyed: true},                   // 2.30
	{chunk: 0x300, bins: 76, counterSize: 2, keyed: true, countsRoom: true}, // 2.42
}

// smallTcacheBins have one size each. Any further bin takes a range of larger ones.
const smallTcacheBins = 64

func tcacheLayoutOf(chunk memory.Address) *tcacheLayout {
	for i := range tcacheLayouts {
		if tcacheLayouts[i].chunk == chunk {
			return &tcacheLayouts[i]
		}
	}
	return nil
}

// A freeList is a singly linked list of chunks that are free but look used.
type freeList struct {
	head     memory.Address
	bin      int
	toBlocks bool // links point at blocks, as in a tcache, and not at chunks
	keyed    bool
}

// cachedChunks returns the chunks in fast bins and threads' caches, sorted.
func (g *glibcReader) cachedChunks() []memory.Address {
	var cached []memory.Address
	for _, a := range g.arenas {
		bins := a.topField.Add(arenaFastBins)
		for bin := 0; bins > a.start && bin < fastBinCount; bin++ {
			chunks, sound, _ := g.follow(freeList{head: g.pointer(bins.Add(int64(bin) * memory.WordSize)), bin: bin})
			if !sound {
				g.flaw(a, "fast bin %d of the arena at %v is broken or circular: some free blocks may count as in use", bin, a.start)
			}
			cached = append(cached, chunks...)
		}
	}
	for _, s := range g.segments {
		for _, chunk := range s.maybeCaches {
			cached = append(cached, g.readTcache(chunk)...)
		}
	}
	if g.steps <= 0 {
		g.heap.problem("glibc's free lists are too tangled to follow: some free blocks may count as in use")
	}
	slices.Sort(cached)
	return cached
}

// readTcache returns the chunks that a thread's cache holds, or nothing if the
// chunk is not a cache. Only a thread-local variable at an unknown offset points
// at a cache, so it is known by lists that agree with their counters. One bin may
// disagree, since its thread may have stopped between the list and the counter.
func (g *glibcReader) readTcache(chunk memory.Address) []memory.Address {
	layout := tcacheLayoutOf(g.pointer(chunk+chunkSize) &^ chunkFlags)
	counters := chunk + chunkHeader
	heads := counters.Add(int64(layout.bins * layout.counterSize))
	counter := func(bin int) int {
		return int(g.word32(counters.Add(int64(bin*layout.counterSize))) & (1<<(8*layout.counterSize) - 1))
	}
	room := 0
	for bin := 0; layout.countsRoom && bin < layout.bins; bin++ {
		room = max(room, counter(bin))
	}

	var cached []memory.Address
	var proven, disagrees, broken bool
	for bin := range layout.bins {
		length := counter(bin)
		if layout.countsRoom {
			length = room - length
		}
		chunks, sound, protected := g.follow(freeList{g.pointer(heads.Add(int64(bin) * memory.WordSize)), bin, true, layout.keyed})
		agrees := sound && len(chunks) == length
		if !agrees && disagrees {
			return nil
		}
		disagrees, broken = disagrees || !agrees, broken || !sound
		proven = proven || len(chunks) > 0 && (agrees || sound && protected)
		cached = append(cached, chunks...)
	}
	if !proven {
		return nil
	}
	if broken {
		g.heap.problem("a list in the thread's cache at %v is broken or circular: some free blocks may count as in use", counters)
	}
	return cached
}

// follow returns a list's chunks, whether it ends as it should, and whether its
// links are protected, as they are since 2.32. The last link tells the two apart.
func (g *glibcReader) follow(list freeList) (chunks []memory.Address, sound, protected bool) {
	chunks, sound = g.followAs(list, true)
	if sound {
		return chunks, true, true
	}
	if plain, sound := g.followAs(list, false); sound || len(plain) > len(chunks) {
		return plain, sound, false
	}
	return chunks, false, true
}

func (g *glibcReader) followAs(list freeList, protected bool) (chunks []memory.Address, sound bool) {
	const protectionShift = 12 // a link is mixed with the page number of its own address
	var landmark memory.Address
	for at := list.head; at != 0; g.steps-- {
		if list.toBlocks {
			at -= chunkHeader
		}
		if at == landmark || g.steps <= 0 || !g.fits(list, at) {
			return chunks, false
		}
		chunks = append(chunks, at)
		if n := len(chunks); n&(n-1) == 0 {
			landmark = at // Brent's way to find a cycle
		}
		link := at + chunkHeader
		if at = g.pointer(link); protected {
			at ^= link >> protectionShift
		}
	}
	return chunks, true
}

// fits reports whether a chunk may be on a list.
func (g *glibcReader) fits(list freeList, chunk memory.Address) bool {
	i := sort.Search(len(g.segments), func(i int) bool { return g.segments[i].end > chunk })
	if i == len(g.segments) || chunk < g.segments[i].first || chunk%chunkAlignment != 0 {
		return false
	}
	if list.keyed && g.word(chunk+chunkHeader+memory.WordSize) == 0 {
		return false
	}
	size := g.word(chunk+chunkSize) &^ chunkFlags
	want := uint64(minChunk + min(list.bin, smallTcacheBins)*chunkAlignment)
	return size == want || list.bin >= smallTcacheBins && size > want
}
