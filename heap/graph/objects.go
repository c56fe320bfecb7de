package graph

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"
	"sync"
)

// An Object is an index into [Objects]. Objects are numbered in order of address.
type Object uint32

// None is no object.
const None Object = math.MaxUint32

// maxIndex bounds objects and edges. It leaves room for the algorithms' own marks.
const maxIndex = math.MaxInt32

// ErrTooLarge reports a heap that 32-bit indexes cannot hold.
var ErrTooLarge = errors.New("the heap has more than 2,147,483,647 objects or references")

// A TypeID is an index into [Objects.Types].
type TypeID uint32

// A Type is what some objects have in common. Reports add up the types that share a name and a package.
type Type struct {
	Name    string
	Package string // where the language keeps it apart from the name
	Traits  Traits
}

// Traits are what reports need to know of a type.
type Traits uint8

// The traits of a type.
const (
	Storage Traits = 1 << iota // a buffer or a box, which has no field that a user declared
	Closure                    // the values that a function captured
	Foreign                    // a block that is not the language's; it carries edges, and stays out of the census
)

// hugeSize stands for a size that is kept in a map, as 32 bits cannot hold it.
const hugeSize = math.MaxUint32

// A Batch collects the objects that one goroutine finds. The zero value is empty.
type Batch struct {
	// Full pages are never copied, so that growth leaves no garbage.
	pages [][]record
	huge  map[uint64]uint64
}

type record struct {
	address uint64
	size    uint32
	typ     TypeID
}

const (
	firstPage = 64
	fullPage  = 1 << 14
)

// Add records an object. Adding in order of address spares a sort.
func (b *Batch) Add(address, size uint64, t TypeID) {
	last := len(b.pages) - 1
	if last < 0 || len(b.pages[last]) == cap(b.pages[last]) {
		last++
		b.pages = append(b.pages, make([]record, 0, min(fullPage, firstPage<<min(last, 8))))
	}
	if size >= hugeSize {
		if b.huge == nil {
			b.huge = map[uint64]uint64{}
		}
		b.huge[address], size = size, hugeSize
	}
	b.pages[last] = append(b.pages[last], record{address, uint32(size), t})
}

// Objects is every object of a heap. It is safe for concurrent use.
type Objects struct {
	Types []Type

	pages   []*[fullPage]record
	count   int
	huge    map[uint64]uint64
	indexed sync.Once
	runs    []run
}

// NewObjects joins batches, in any order, and empties them. No two objects may have one address.
func NewObjects(types []Type, batches ...*Batch) (*Objects, error) {
	objects := &Objects{Types: types, huge: map[uint64]uint64{}}
	var pages [][]record
	total := 0
	for _, b := range batches {
		pages = append(pages, b.pages...)
		for _, page := range b.pages {
			total += len(page)
		}
		for address, size := range b.huge {
			objects.huge[address] = size
		}
		*b = Batch{}
	}
	if total > maxIndex {
		return nil, ErrTooLarge
	}
	slices.SortFunc(pages, func(a, b []record) int { return cmp.Compare(a[0].address, b[0].address) })
	objects.repack(pages)
	if !sort.IsSorted(addressOrder{objects}) {
		sort.Sort(addressOrder{objects})
	}
	return objects, nil
}

// repack copies records into full pages, so that an index tells its page. Each page
// that has been emptied is used again, as a second copy would outweigh small objects.
func (s *Objects) repack(pages [][]record) {
	var spare []*[fullPage]record
	for _, page := range pages {
		for rest := page; len(rest) > 0; {
			if s.count%fullPage == 0 {
				if len(spare) == 0 {
					spare = append(spare, new([fullPage]record))
				}
				s.pages, spare = append(s.pages, spare[len(spare)-1]), spare[:len(spare)-1]
			}
			n := copy(s.pages[len(s.pages)-1][s.count%fullPage:], rest)
			s.count, rest = s.count+n, rest[n:]
		}
		if cap(page) == fullPage {
			spare = append(spare, (*[fullPage]record)(page[:fullPage]))
		}
	}
}

func (s *Objects) record(o Object) *record { return &s.pages[o/fullPage][o%fullPage] }

type addressOrder struct{ *Objects }

func (s addressOrder) Less(i, j int) bool { return s.Address(Object(i)) < s.Address(Object(j)) }

func (s addressOrder) Swap(i, j int) {
	a, b := s.record(Object(i)), s.record(Object(j))
	*a, *b = *b, *a
}

// Len returns the number of objects.
func (s *Objects) Len() int { return s.count }

// Address returns where an object starts.
func (s *Objects) Address(o Object) uint64 { return s.record(o).address }

// TypeID returns the index of an object's type.
func (s *Objects) TypeID(o Object) TypeID { return s.record(o).typ }

// Type returns an object's type.
func (s *Objects) Type(o Object) *Type { return &s.Types[s.record(o).typ] }

// Size returns the bytes that an object takes.
func (s *Objects) Size(o Object) uint64 {
	if size := s.record(o).size; size != hugeSize {
		return uint64(size)
	}
	return s.huge[s.record(o).address]
}
