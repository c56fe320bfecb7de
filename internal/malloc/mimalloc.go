package malloc

import "github.com/bonnet/bonnet/memory"

// The fields of mi_page_t (mimalloc's types.h), which opens each page of
// version 3. A page holds blocks of one size, and starts on a slice.
const (
	pageFree       = 8
	pageCounts     = 16 // 16 bits each: used, capacity, reserved
	pageLocalFree  = 24
	pageThreadFree = 32 // freed by other threads, and still counted as used
	pageBlockSize  = 40
	pageFirstBlock = 48

	threadFreeFlags = 3
	sliceSize       = 64 << 10
)

// A mimallocPage has room for reserved blocks, of which capacity have been put to use.
type mimallocPage struct {
	span
	first, blockSize         memory.Address
	used, capacity, reserved int
}

// readMimalloc adds mimalloc's heap to b, if there is one.
func readMimalloc(t *target, b *builder) {
	c := t.newCursor()
	var pages []mimallocPage
	var gaps []span // free slices, or mimalloc's own records
	for _, mapping := range t.anonymous {
		var previousEnd memory.Address
		for _, run := range intersect(t.written, mapping) {
			for at := max(previousEnd, run.start.Align(sliceSize)); at < run.end; at = max(previousEnd, at+sliceSize) {
				page, ok := pageAt(&c, span{at, mapping.end})
				if !ok {
					continue
				}
				if previousEnd != 0 {
					gaps = appendSpan(gaps, span{previousEnd, at})
				}
				// An empty page may have been given up, and its later slices used again.
				if previousEnd = at; page.used > 0 {
					pages, previousEnd = append(pages, page), page.end
				}
			}
		}
	}
	if len(pages) == 0 {
		return
	}
	b.recognise("mimalloc")

	free := make([]bitset, len(pages))
	t.parallel(len(pages), func(i int, c *cursor) { free[i] = pages[i].freeBlocks(c) })
	for i, page := range pages {
		if free[i] == nil {
			b.unsound(1, "mimalloc's page at %v is damaged or was being changed, so its blocks are not told apart", page.start)
			b.claim(claim{span: page.span})
			continue
		}
		b.claim(claim{page.span, true, page.used, func(_ *cursor, out *blockList) []span { return page.list(free[i], out) }})
	}
	for _, gap := range gaps {
		b.claim(claim{span: gap})
	}
}

// pageAt returns the page that opens a span, if one does.
func pageAt(c *cursor, within span) (mimallocPage, bool) {
	at := within.start
	counts := c.word(at + pageCounts)
	p := mimallocPage{
		first: c.pointer(at + pageFirstBlock), blockSize: c.pointer(at + pageBlockSize),
		used: int(uint16(counts)), capacity: int(uint16(counts >> 16)), reserved: int(uint16(counts >> 32)),
	}
	if p.first <= at+pageFirstBlock || p.first > min(at+sliceSize, within.end) ||
		p.reserved == 0 || p.used > p.capacity || p.capacity > p.reserved ||
		p.blockSize == 0 || p.blockSize%memory.WordSize != 0 || p.blockSize > (within.end-p.first)/memory.Address(p.reserved) {
		return p, false
	}
	p.span = span{at, min(p.block(p.reserved).Align(sliceSize), within.end)}
	return p, true
}

func (p *mimallocPage) block(i int) memory.Address { return p.first + memory.Address(i)*p.blockSize }

type bitset []uint64

func (s bitset) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s bitset) set(i int)      { s[i/64] |= 1 << (i % 64) }

// freeBlocks returns the blocks on the page's three free lists, or nil if the
// lists do not agree with its counts.
func (p *mimallocPage) freeBlocks(c *cursor) bitset {
	free := make(bitset, (p.capacity+63)/64)
	mark := func(at memory.Address) (length int) {
		for ; at != 0; at = c.pointer(at) {
			i := int((at - p.first) / p.blockSize)
			if at < p.first || i >= p.capacity || p.block(i) != at || free.has(i) {
				return -p.capacity - 1
			}
			free.set(i)
			length++
		}
		return length
	}
	own := mark(c.pointer(p.start+pageFree)) + mark(c.pointer(p.start+pageLocalFree))
	if own != p.capacity-p.used || mark(c.pointer(p.start+pageThreadFree)&^threadFreeFlags) < 0 {
		return nil
	}
	return free
}

// list writes the blocks in use into out, and returns the free memory.
func (p *mimallocPage) list(isFree bitset, out *blockList) (free []span) {
	for i := range p.capacity {
		if isFree.has(i) {
			free = appendSpan(free, span{p.block(i), p.block(i + 1)})
		} else {
			out.add(p.block(i), uint64(p.blockSize))
		}
	}
	return appendSpan(free, span{p.block(p.capacity), p.block(p.reserved)})
}
