package closure

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
)

// A Closure is one object of the heap, or a static one. Its words are numbered from 0, the info pointer.
type Closure struct {
	*Info
	Address memory.Address // Without a tag.

	data []byte // What came for free from Address on: at least a word, and perhaps more or less than the closure.
}

const tagMask = wordSize - 1

// Untag clears the low bits of a pointer, where GHC keeps a constructor's tag or a function's arity.
func Untag(pointer memory.Address) memory.Address { return pointer &^ tagMask }

// At returns the closure that a pointer, tagged or not, points to. That may be an indirection.
func (r *Runtime) At(pointer memory.Address) (Closure, error) {
	addr := Untag(pointer)
	data, err := r.Process.View(addr)
	if err != nil {
		return Closure{}, err
	}
	return r.Decode(addr, data)
}

var (
	errFrame = errors.New("it is a stack frame")
	errSize  = errors.New("its size overruns its block")
)

// Decode is At for a caller that has the bytes which start at addr.
func (r *Runtime) Decode(addr memory.Address, data []byte) (Closure, error) {
	if len(data) < wordSize {
		return Closure{}, &memory.UnmappedError{Address: addr}
	}
	info, err := r.Info(memory.Address(le.Uint64(data)))
	if err == nil {
		c := Closure{info, addr, data}
		if info.words-1 < blockWords {
			return c, nil
		}
		if err = c.checkSize(); err == nil {
			return c, nil
		}
	}
	return Closure{}, fmt.Errorf("no closure at %v: %w", addr, err)
}

// checkSize bounds a closure by its block group, so that no loop over it outruns the heap.
func (c Closure) checkSize() error {
	if c.Type.IsFrame() {
		return errFrame
	}
	if size := c.Size(); size > BlockSize && c.Type != infotable.CompactNFData { // A region has many groups.
		block, ok := c.runtime.Block(c.Address)
		if !ok || uint64(c.Address-block.Start)+size > block.Size {
			return errSize
		}
		if _, err := c.runtime.Process.View(c.Address + memory.Address(size-1)); err != nil {
			return err
		}
	}
	return nil
}

// MaxIndirections is the longest chain of indirections that is followed.
const MaxIndirections = 256

// Follow returns the closure that a pointer leads to, past any indirections.
func (r *Runtime) Follow(pointer memory.Address) (Closure, error) {
	for range MaxIndirections {
		c, err := r.At(pointer)
		if err != nil {
			return c, err
		}
		var indirect bool
		if pointer, indirect = c.Indirectee(); !indirect {
			return c, nil
		}
	}
	return Closure{}, fmt.Errorf("the indirections at %v have no end", pointer)
}

// Indirectee returns the value that has replaced an evaluated thunk or CAF. A BLACKHOLE without one is being evaluated.
func (c Closure) Indirectee() (pointer memory.Address, ok bool) {
	switch c.Type {
	case infotable.Ind, infotable.IndStatic:
		return c.Pointer(1), true
	case infotable.Blackhole:
		pointer = c.Pointer(1)
		return pointer, pointer&tagMask != 0 || !c.runtime.isEvaluator(pointer)
	}
	return 0, false
}

func (r *Runtime) isEvaluator(pointer memory.Address) bool {
	c, err := r.At(pointer)
	return err == nil && (c.Type == infotable.TSO || c.Type == infotable.BlockingQueue)
}

// Word returns word i of the closure. One that cannot be read is 0.
func (c Closure) Word(i uint64) uint64 {
	if i < uint64(len(c.data))/wordSize {
		return le.Uint64(c.data[i*wordSize:])
	}
	return c.farWord(i)
}

func (c Closure) farWord(i uint64) uint64 {
	word, _ := memory.Uint64(c.runtime.Process, c.Slot(i))
	return word
}

// Pointer returns word i as an address, with its tag.
func (c Closure) Pointer(i uint64) memory.Address { return memory.Address(c.Word(i)) }

// Slot returns where word i lies.
func (c Closure) Slot(i uint64) memory.Address { return c.Address + memory.Address(i*wordSize) }

// Field returns pointer field i, from 0, of those that [Closure.Fields] counts.
func (c Closure) Field(i uint64) memory.Address { return c.Pointer(c.first + i) }

// Other returns word i, from 0, of those that follow the pointers of a constructor, function or thunk.
func (c Closure) Other(i uint64) uint64 { return c.Word(c.first + c.count + i) }

// Bytes returns where the contents of an ARR_WORDS start, and their length.
func (c Closure) Bytes() (start memory.Address, length uint64) {
	return c.Slot(bytesPayload), c.Word(arrayLength)
}
