package live

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// The word after an object's metadata, as in SwiftShims' RefCount.h.
const (
	unownedShift, unownedMask = 1, 1<<31 - 1
	isDeiniting               = 1 << 32
	strongShift, strongMask   = 33, 1<<30 - 1 // one less than the count
	isSlow                    = 1 << 63
	immortalMask              = 1<<32 - 1

	hasSideTable                  = 1 << 62
	sideTableMask, sideTableShift = 1<<62 - 1, 3
)

// A HeapObjectSideTableEntry starts with the address of its object.
const (
	sideCountsOffset = 16
	sideWeakOffset   = 24

	// SideTableSize is that of the block that weak references point at.
	SideTableSize = 32
)

// Counts are how many references of each kind an object has. The runtime's own
// one unowned and one weak reference, which keep its memory, are left out.
type Counts struct {
	Strong, Unowned, Weak uint32

	IsImmortal  bool // it is never freed, and its counts mean nothing
	IsDeiniting bool // its last strong reference has gone

	SideTable memory.Address // 0 if the counts are in the object
}

// Counts returns those of the object at addr.
func (rt *Runtime) Counts(addr memory.Address) (c Counts, err error) {
	object := rt.record(addr)
	bits := object.uint64(word)
	if object.err != nil {
		return c, object.err
	}
	if bits&isSlow != 0 && bits&immortalMask != immortalMask {
		side := rt.record(memory.Address(bits & sideTableMask << sideTableShift))
		if bits&hasSideTable == 0 || side.pointer(0) != addr {
			return c, fmt.Errorf("its reference counts, %#x, lead to no side table of its own", bits)
		}
		c.SideTable, c.Weak, bits = side.addr, max(side.uint32(sideWeakOffset), 1)-1, side.uint64(sideCountsOffset)
		if side.err != nil {
			return Counts{}, side.err
		}
	}
	if c.IsImmortal = bits&isSlow != 0 && bits&immortalMask == immortalMask; c.IsImmortal {
		return c, nil
	}
	c.Unowned = uint32(bits >> unownedShift & unownedMask)
	if c.IsDeiniting = bits&isDeiniting != 0; c.IsDeiniting {
		return c, nil
	}
	if c.Unowned == 0 {
		return Counts{}, fmt.Errorf("its reference counts, %#x, are those of no object", bits)
	}
	c.Strong = uint32(bits>>strongShift&strongMask) + 1
	c.Unowned--
	return c, nil
}

// WeakTarget returns the object that a weak reference leads to, given the side
// table that it holds. That is 0 if it is nil, or the object has gone.
func (rt *Runtime) WeakTarget(sideTable memory.Address) (memory.Address, error) {
	if sideTable == 0 {
		return 0, nil
	}
	side := rt.record(sideTable)
	if side.uint64(sideCountsOffset)&isDeiniting != 0 {
		return 0, nil
	}
	return side.pointer(0), side.err
}
