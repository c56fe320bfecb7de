// Package malloc reads the C allocator of a stopped process: which memory is a
// block in use, how large each block is, and what the allocator holds free.
//
// It needs no symbols. An allocator is found by the shape of its own records,
// and a region is reported as understood only if those records agree.
package malloc

import (
	"slices"
	"sort"

	"github.com/bonnet/bonnet/internal/packed"
	"github.com/bonnet/bonnet/memory"
)

// A Heap is the state of a process's allocator. Its blocks are numbered in
// order of address. It is safe for concurrent use.
type Heap struct {
	Allocator string // "glibc", "jemalloc", "mimalloc" or "tcmalloc"; empty if none was found

	// Regions are sorted and disjoint. Nothing is known of memory outside them.
	Regions []Region

	InUse    uint64   // usable bytes of the blocks in use
	Free     uint64   // bytes that the allocator holds free, resident or not
	Problems []string // what could not be read, and what follows from that
	Notes    []string // what cannot be known, though nothing is damaged

	blocks packed.List
	free   []span           // sorted and disjoint
	caches []memory.Address // one address in each block that lists a thread's cached blocks
}

// A Region is memory that belongs to the allocator.
type Region struct {
	Start, End memory.Address

	// Understood says that every block in use here is listed, so that the rest
	// of the region holds no live data. A caller scans any other region itself.
	Understood bool
}

// A Block is an allocation in use.
type Block struct {
	Start memory.Address // as malloc returned it
	Size  uint64         // as malloc_usable_size would give it
}

// Len returns the number of blocks in use.
func (h *Heap) Len() int { return h.blocks.Len() }

// Block returns the block numbered i.
func (h *Heap) Block(i int) Block { return Block{memory.Address(h.blocks.Start(i)), h.blocks.Size(i)} }

// Index returns the number of the block in use that holds addr.
func (h *Heap) Index(addr memory.Address) (int, bool) {
	if i := h.blocks.Search(uint64(addr)+1) - 1; i >= 0 && uint64(addr)-h.blocks.Start(i) < max(h.blocks.Size(i), 1) {
		return i, true
	}
	return 0, false
}

// BlockAt returns the block in use that holds addr.
func (h *Heap) BlockAt(addr memory.Address) (Block, bool) {
	i, ok := h.Index(addr)
	if !ok {
		return Block{}, false
	}
	return h.Block(i), true
}

// RegionAt returns the region that holds addr.
func (h *Heap) RegionAt(addr memory.Address) (Region, bool) {
	i := sort.Search(len(h.Regions), func(i int) bool { return h.Regions[i].End > addr })
	if i == len(h.Regions) || h.Regions[i].Start > addr {
		return Region{}, false
	}
	return h.Regions[i], true
}

// IsCache reports whether the allocator itself uses b, to list the blocks that a thread
// has freed. What it points at is not kept by it.
func (h *Heap) IsCache(b Block) bool {
	i, _ := slices.BinarySearch(h.caches, b.Start)
	return i < len(h.caches) && uint64(h.caches[i]-b.Start) < b.Size
}

// IsFree reports whether addr is known to lie in memory that the allocator holds free.
func (h *Heap) IsFree(addr memory.Address) bool {
	_, free := spanAt(h.free, addr)
	return free
}
