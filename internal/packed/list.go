// Package packed keeps long lists of address ranges in little memory. A heap's blocks may be as small as 16 bytes,
// so a list of plain records would weigh as much as the heap that it describes.
package packed

import (
	"math"
	"sort"
)

// An Extent is a range of addresses, with a number that its owner gives a meaning.
type Extent struct {
	Start, Size uint64
	Tag         uint32
}

// A List holds extents in the order of their adding. Small ones that follow each other take four bytes each, or six
// with tags. The zero value is empty.
type List struct {
	groups []group
	count  int
}

const (
	groupSize = 64
	unit      = 8 // of a cell's offset
)

// A group is neighbours in a list. They lie in cells, until one does not fit and all move to wide.
type group struct {
	base  uint64
	cells *[groupSize]cell
	tags  *[groupSize]uint16 // nil while all are 0
	wide  *[groupSize]Extent
}

type cell struct{ offset, size uint16 }

// Len returns the number of extents.
func (l *List) Len() int { return l.count }

// Start returns where extent i starts.
func (l *List) Start(i int) uint64 {
	g := &l.groups[uint(i)/groupSize]
	if g.cells == nil {
		return g.wide[uint(i)%groupSize].Start
	}
	return g.base + uint64(g.cells[uint(i)%groupSize].offset)*unit
}

// Size returns the length of extent i.
func (l *List) Size(i int) uint64 {
	g := &l.groups[uint(i)/groupSize]
	if g.cells == nil {
		return g.wide[uint(i)%groupSize].Size
	}
	return uint64(g.cells[uint(i)%groupSize].size)
}

// Tag returns the tag of extent i.
func (l *List) Tag(i int) uint32 {
	switch g := &l.groups[uint(i)/groupSize]; {
	case g.tags != nil:
		return uint32(g.tags[uint(i)%groupSize])
	case g.wide != nil:
		return g.wide[uint(i)%groupSize].Tag
	}
	return 0
}

// SetTag changes the tag of extent i.
func (l *List) SetTag(i int, tag uint16) {
	g := &l.groups[uint(i)/groupSize]
	if g.wide != nil {
		g.wide[uint(i)%groupSize].Tag = uint32(tag)
		return
	}
	if g.tags == nil {
		g.tags = new([groupSize]uint16)
	}
	g.tags[uint(i)%groupSize] = tag
}

// At returns extent i.
func (l *List) At(i int) Extent { return Extent{l.Start(i), l.Size(i), l.Tag(i)} }

// Search returns the index of the first extent that starts at or after an address, in a list that is in order.
func (l *List) Search(address uint64) int {
	return sort.Search(l.count, func(i int) bool { return l.Start(i) >= address })
}

// Add appends an extent.
func (l *List) Add(e Extent) {
	slot := uint(l.count) % groupSize
	if slot == 0 {
		l.groups = append(l.groups, group{base: e.Start, cells: new([groupSize]cell)})
	}
	g := &l.groups[len(l.groups)-1]
	offset := e.Start - g.base // before the base, it wraps and does not fit
	fits := offset%unit == 0 && max(offset/unit, e.Size, uint64(e.Tag)) <= math.MaxUint16
	if g.cells != nil && fits {
		g.cells[slot] = cell{uint16(offset / unit), uint16(e.Size)}
		if e.Tag != 0 {
			if g.tags == nil {
				g.tags = new([groupSize]uint16)
			}
			g.tags[slot] = uint16(e.Tag)
		}
	} else {
		l.widen(g)
		g.wide[slot] = e
	}
	l.count++
}

// widen moves the last group's extents out of their cells.
func (l *List) widen(last *group) {
	if last.wide != nil {
		return
	}
	wide := new([groupSize]Extent)
	for i := l.count - l.count%groupSize; i < l.count; i++ {
		wide[i%groupSize] = l.At(i)
	}
	*last = group{wide: wide}
}
