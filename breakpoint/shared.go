package breakpoint

import (
	"unsafe"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
)

// The limits of stubs/hit.c.
const (
	maxStacks = 1 << 15 // different stacks, in all
	maxFrames = 64      // in one stack
	maxCalls  = 5       // whose arguments are kept, for each location
	maxText   = 128     // bytes that are kept of a String

	stackWords, maxTexts = 8, 4
)

// The records of stubs/hit.c.
type (
	point struct {
		hits        uint64
		handler     memory.Address
		_, lost     uint64
		table       memory.Address
		stacks      memory.Address
		calls       memory.Address
		textIndexes [8]byte
		_           uint64
	}
	keptCall struct {
		whole    uint64
		integer  [6]uint64
		floating [8]uint64
		context  uint64
		_        [2]uint64
		stack    [stackWords]uint64
		text     [maxTexts][maxText]byte
	}
	keptStack struct {
		hits   uint64
		point  memory.Address
		depth  uint64
		frames [maxFrames]memory.Address
	}
	stackTable struct {
		hashes [maxStacks]uint64
		stacks [maxStacks]keptStack
	}
)

// An array is records in memory that the target shares.
type array[T any] struct {
	records []T
	start   memory.Address
}

func share[T any](s *patch.Session, n int) (array[T], error) {
	shared, err := s.Share(n * int(unsafe.Sizeof(*new(T))))
	if err != nil {
		return array[T]{}, err
	}
	return array[T]{unsafe.Slice((*T)(unsafe.Pointer(&shared.Bytes[0])), n), shared.Address}, nil
}

// address returns where the target sees record i.
func (a array[T]) address(i int) memory.Address {
	return a.start + memory.Address(uintptr(i)*unsafe.Sizeof(a.records[0]))
}
