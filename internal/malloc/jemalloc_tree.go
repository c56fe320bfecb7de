package malloc

import (
	"iter"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// A treeShape is a form of the radix tree that maps pages to extents (jemalloc's
// rtree.h), for 4 KB pages. The machine that built jemalloc decides which.
type treeShape struct {
	levels  int            // below the root, which is a global array
	entries memory.Address // in a node
	packed  bool           // a leaf's entry is one word with the class on top; otherwise the class has a second
}

var treeShapes = [...]treeShape{
	{levels: 1, entries: 1 << 18, packed: true}, // 48-bit addresses
	{levels: 2, entries: 1 << 15},               // 57-bit addresses
}

const (
	nodeAlignment      = 64
	entryAddressMask   = 1<<48 - nodeAlignment
	packedClassShift   = 48
	separateClassShift = 5

	// nodeTries is how many entries may lead nowhere before a node is given up.
	// An extent that starts under one leaf can have its last pages under the next.
	nodeTries = 16
)

// A node is an array in the tree. At height 1 it is a leaf.
type node struct {
	start  memory.Address
	height int
	shape  *treeShape
}

func (n node) entrySize() memory.Address {
	if n.height == 1 && !n.shape.packed {
		return 2 * memory.WordSize
	}
	return memory.WordSize
}

func (n node) span() span { return span{n.start, n.start + n.shape.entries*n.entrySize()} }

// findLeaves returns the tree's leaves. A word of the root is known by a path
// to an extent whose address leads back to the same entry.
func (j *jemallocReader) findLeaves() []node {
	var leaves []node
	for _, run := range j.writtenIn(j.globals) {
		for at := run.start; at < run.end; at += memory.WordSize {
			child := j.pointer(at)
			// The root is nearly empty, unlike a program's own table of pointers.
			if child == 0 || child%nodeAlignment != 0 || j.word(at+pageSize) != 0 && j.word(at-pageSize) != 0 {
				continue
			}
			for i := range treeShapes {
				leaves = append(leaves, j.leavesUnder(node{child, treeShapes[i].levels, &treeShapes[i]})...)
			}
		}
	}
	sortByStart(leaves, func(n node) memory.Address { return n.start })
	return slices.Compact(leaves)
}

// leavesUnder returns nothing if n is not a node of the tree.
func (j *jemallocReader) leavesUnder(n node) (leaves []node) {
	if mapping, ok := spanAt(j.anonymous, n.start); !ok || n.start%nodeAlignment != 0 || n.span().end > mapping.end {
		return nil
	}
	tries := nodeTries
	for entry := range j.entries(n) {
		if n.height > 1 {
			leaves = append(leaves, j.leavesUnder(node{j.pointer(entry), n.height - 1, n.shape})...)
		} else if _, ok := j.extentOf(n, entry); ok {
			return []node{n}
		}
		if tries--; tries == 0 && len(leaves) == 0 {
			break
		}
	}
	return leaves
}

// entries yields the addresses of a node's entries that point somewhere.
func (j *jemallocReader) entries(n node) iter.Seq[memory.Address] {
	return func(yield func(memory.Address) bool) {
		step := n.entrySize()
		for _, run := range intersect(j.written, n.span()) {
			for at := run.start; at < run.end; at += step {
				if j.word(at)&entryAddressMask != 0 && !yield(at) {
					return
				}
			}
		}
	}
}

// extentOf returns the extent whose first page a leaf's entry stands for.
func (j *jemallocReader) extentOf(leaf node, entry memory.Address) (extent, bool) {
	word := j.word(entry)
	e := extent{record: memory.Address(word & entryAddressMask), class: int(word >> packedClassShift)}
	if !leaf.shape.packed {
		e.class = int(j.word32(entry+memory.WordSize) >> separateClassShift)
	}
	if e.class > sizeClasses {
		return e, false
	}
	e.bits, e.first = j.word(e.record+extentBits), j.pointer(e.record+extentAddress)
	e.start = e.first &^ (pageSize - 1)
	e.end = e.start + j.pointer(e.record+extentSize)&^(pageSize-1)
	mapping, _ := spanAt(j.anonymous, e.start)
	return e, e.start < e.end && e.end <= mapping.end && e.start/pageSize%leaf.shape.entries == (entry-leaf.start)/leaf.entrySize()
}
