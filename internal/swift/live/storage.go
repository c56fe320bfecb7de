package live

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A tailKind says what an object keeps after its fields.
type tailKind uint8

const (
	noTail tailKind = iota
	arrayTail
	dequeTail
	setTail
	dictionaryTail
	stringTail
)

func tailOf(c *metadata.Context) tailKind {
	if c.Module() != "Swift" {
		return noTail
	}
	switch c.Name {
	case "_ContiguousArrayStorage":
		return arrayTail
	case "_DequeBuffer": // an AsyncStream's pending elements
		return dequeTail
	case "_SetStorage":
		return setTail
	case "_DictionaryStorage":
		return dictionaryTail
	case "__StringStorage":
		return stringTail
	}
	return noTail
}

// Offsets in the storage classes of the standard library's ContiguousArrayBuffer.swift,
// SetStorage.swift and DictionaryStorage.swift.
const (
	countOffset    = 16
	capacityOffset = 24 // an array's is doubled

	arrayElementsOffset = 32

	scaleOffset   = 32
	columnsOffset = 48 // a pointer to each column, then the bitmap of occupied buckets
)

// A _DequeBufferHeader, in the concurrency library's Deque folder. The elements follow it, in a ring.
const (
	dequeCapacityOffset = 16
	dequeCountOffset    = 24
	dequeFirstOffset    = 32
	dequeElementsOffset = 40
)

// Storage is the tail of the object behind an Array, a Set, a Dictionary, a String or an AsyncStream.
type Storage struct {
	Count, Capacity uint64

	// Columns are the elements, or a Dictionary's keys and then its values. A
	// String's storage has none: its Count bytes are at Text.
	Columns []Column
	Text    memory.Address

	// Breadcrumbs is the index that a long String may own, a strong reference.
	Breadcrumbs memory.Address

	// Size is that of the whole object, its tail included.
	Size uint64

	first    uint64 // the slot of the first element of a ring
	buckets  uint64
	occupied []byte // a bit for each bucket; nil if Count slots in a row are in use
}

// A Column is a run of slots of one type.
type Column struct {
	Start  memory.Address
	Layout *layout.Layout
}

// At returns the address of a slot.
func (c Column) At(slot uint64) memory.Address {
	return c.Start + memory.Address(slot*c.Layout.Stride())
}

// Slots yields those that are in use, in the order that Swift iterates. The others
// may hold stale pointers.
func (s *Storage) Slots() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if s.occupied == nil {
			for position := uint64(0); position < s.Count && yield(s.inRow(position)); position++ {
			}
			return
		}
		for i := 0; i < len(s.occupied); i += word {
			for set := binary.LittleEndian.Uint64(s.occupied[i:]); set != 0; set &= set - 1 {
				// The bits past the last bucket are set.
				if slot := uint64(8*i + bits.TrailingZeros64(set)); slot >= s.buckets || !yield(slot) {
					return
				}
			}
		}
	}
}

// inRow returns the slot of an element, where those in use are in a row that may wrap around.
func (s *Storage) inRow(position uint64) uint64 {
	slot := s.first + position
	if slot >= s.Capacity {
		slot -= s.Capacity
	}
	return slot
}

// HasStorage reports whether objects of the type have a tail that [Type.Storage] reads.
func (t *Type) HasStorage() bool { return t.tail != noTail }

// Storage reads the tail of the object at addr, which has type t.
func (t *Type) Storage(addr memory.Address) (Storage, error) {
	columns := make([]*layout.Layout, 0, 2)
	for _, argument := range t.Arguments {
		if argument != nil {
			columns = append(columns, argument.Layout())
		}
	}
	switch {
	case t.tail == stringTail:
		return t.rt.stringStorage(addr)
	case t.tail == arrayTail && len(columns) == 1:
		return t.rt.ArrayStorage(addr, columns[0])
	case t.tail == dequeTail && len(columns) == 1:
		return t.rt.dequeStorage(addr, columns[0])
	case t.tail == setTail && len(columns) == 1, t.tail == dictionaryTail && len(columns) == 2:
		return t.rt.hashStorage(addr, columns)
	}
	return Storage{}, fmt.Errorf("%s is no collection's storage", t.Name())
}

// ArrayStorage reads the storage at addr without a look at its metadata, which
// the empty array and constant ones lack.
func (rt *Runtime) ArrayStorage(addr memory.Address, element *layout.Layout) (Storage, error) {
	r := rt.record(addr)
	s := Storage{Count: r.uint64(countOffset), Capacity: r.uint64(capacityOffset) >> 1}
	return s.withElements(&r, arrayElementsOffset, element)
}

func (rt *Runtime) dequeStorage(addr memory.Address, element *layout.Layout) (Storage, error) {
	r := rt.record(addr)
	s := Storage{Count: r.uint64(dequeCountOffset), Capacity: r.uint64(dequeCapacityOffset), first: r.uint64(dequeFirstOffset)}
	if s.first > s.Capacity {
		return Storage{}, fmt.Errorf("its storage is damaged: it starts at slot %d of %d", s.first, s.Capacity)
	}
	return s.withElements(&r, dequeElementsOffset, element)
}

// withElements completes a storage whose one column follows the header that r has read.
func (s *Storage) withElements(r *record, header uint64, element *layout.Layout) (Storage, error) {
	if r.err != nil {
		return Storage{}, r.err
	}
	if err := checkRoom(s.Count, s.Capacity, element); err != nil {
		return Storage{}, err
	}
	start := alignUp(header, element.Alignment)
	s.Columns, s.Size = []Column{{r.addr + memory.Address(start), element}}, start+s.Capacity*element.Stride()
	return *s, nil
}

func checkRoom(count, capacity uint64, element *layout.Layout) error {
	switch {
	case !element.IsKnown():
		return fmt.Errorf("the layout of its elements is unknown: %s", element.Unknown)
	case count > capacity || capacity > layout.MaxSize/element.Stride():
		return fmt.Errorf("its storage is damaged: it claims %d elements, with room for %d", count, capacity)
	}
	return nil
}

func (rt *Runtime) hashStorage(addr memory.Address, columns []*layout.Layout) (Storage, error) {
	const maxScale = 36
	r := rt.record(addr)
	s := Storage{Count: r.uint64(countOffset), Capacity: r.uint64(capacityOffset), buckets: 1 << min(r.uint8(scaleOffset), maxScale)}
	bitmap, length := columnsOffset+uint64(len(columns))*word, alignUp(s.buckets, 64)/8
	s.Size = bitmap + length
	for i, l := range columns {
		if err := checkRoom(s.Count, s.buckets, l); err != nil {
			return Storage{}, err
		}
		s.Size = alignUp(s.Size, l.Alignment)
		column := Column{addr + memory.Address(s.Size), l}
		if stored := r.pointer(columnsOffset + int64(i)*word); stored != column.Start && r.err == nil {
			return Storage{}, fmt.Errorf("its storage is damaged: its elements are at %s, not %s", stored, column.Start)
		}
		s.Columns, s.Size = append(s.Columns, column), s.Size+s.buckets*l.Stride()
	}
	if s.occupied = r.bytes(int64(bitmap), length); r.err != nil {
		return Storage{}, r.err
	}
	return s, nil
}

// Index returns a function from the position of an element to its slot. It fails if
// the slots in use are not Count in number.
func (s *Storage) Index() (func(position uint64) uint64, error) {
	if s.occupied == nil {
		return s.inRow, nil
	}
	slots := slices.Collect(s.Slots())
	if uint64(len(slots)) != s.Count {
		return nil, fmt.Errorf("its storage is damaged: it claims %d elements, and has %d", s.Count, len(slots))
	}
	return func(position uint64) uint64 { return slots[position] }, nil
}
