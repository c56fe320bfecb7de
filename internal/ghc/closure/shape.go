package closure

import (
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
)

// Words of the records in Closures.h and TSO.h.
const (
	payload      = 1
	thunkPayload = 2 // A thunk keeps a word for its result.

	arrayLength       = 1
	bytesPayload      = 2
	smallArrayPayload = 2
	arrayWords        = 2 // With the card table.
	arrayPayload      = 3

	papCounts   = 1 // The arity, and above it the words of arguments.
	papFunction = 2
	apCounts    = 2 // In an AP_STACK, the words of stack.
	apFunction  = 3

	bcoPointers = 3
	bcoCounts   = 4 // The arity, and above it the size.
	bcoBitmap   = 5

	stackSize    = 1
	stackPointer = 2
	stackPayload = 3

	continuationSize    = 3
	continuationPayload = 4

	trecPrevious = 1
	trecUsed     = 2
	trecEntries  = 3
	trecCapacity = 16
	trecPointers = 3 // In each entry.

	compactWords = 1
)

// The words of a WEAK, and of the DEAD_WEAK that it becomes.
const (
	WeakCFinalizers = 1 + iota
	WeakKey
	WeakValue
	WeakFinalizer
	WeakLink
	weakWords
)

// shape returns the size that a table gives its closures, or 0, and their row of pointers.
func (r *Runtime) shape(t infotable.Table) (words, first, count uint64) {
	pointers, others := uint64(t.Pointers()), uint64(t.NonPointers())
	switch t.Type {
	case infotable.ThunkSelector:
		return thunkPayload + 1, thunkPayload, 1
	case infotable.Ind, infotable.IndStatic, infotable.Blackhole:
		return payload + 1, payload, 1
	case infotable.Whitehole:
		return payload + 1, payload, 0
	case infotable.Weak:
		return weakWords, WeakCFinalizers, WeakFinalizer
	case infotable.TSO:
		return r.release.tso.words, payload, 0
	case infotable.TRecChunk:
		return trecEntries + trecCapacity*r.trecEntryWords(), trecPrevious, 1
	case infotable.PAP:
		return 0, papFunction, 1
	case infotable.AP, infotable.APStack:
		return 0, apFunction, 1
	case infotable.BCO:
		return 0, payload, bcoPointers
	case infotable.ArrWords, infotable.Stack, infotable.Continuation, infotable.CompactNFData:
		return 0, payload, 0
	case infotable.MutArrPtrsClean, infotable.MutArrPtrsDirty,
		infotable.MutArrPtrsFrozenClean, infotable.MutArrPtrsFrozenDirty:
		return 0, arrayPayload, 0
	case infotable.SmallMutArrPtrsClean, infotable.SmallMutArrPtrsDirty,
		infotable.SmallMutArrPtrsFrozenClean, infotable.SmallMutArrPtrsFrozenDirty:
		return 0, smallArrayPayload, 0
	}
	if t.Type.IsThunk() {
		return thunkPayload + pointers + others, thunkPayload, pointers
	}
	return payload + pointers + others, payload, pointers
}

func (r *Runtime) trecEntryWords() uint64 {
	if r.Threaded {
		return trecPointers + 1
	}
	return trecPointers
}

// IsArray reports whether the closures are arrays of pointers, small or not.
func (i *Info) IsArray() bool {
	return infotable.MutArrPtrsClean <= i.Type && i.Type <= infotable.MutArrPtrsFrozenClean ||
		infotable.SmallMutArrPtrsClean <= i.Type && i.Type <= infotable.SmallMutArrPtrsFrozenClean
}

// Plain reports whether the table alone gives the size of its closures, and all their pointers lie in one row.
func (i *Info) Plain() bool {
	return i.words != 0 && i.Type != infotable.TSO && i.Type != infotable.TRecChunk
}

// Size returns the closure's size in bytes, as +RTS -hT counts it. That of a COMPACT_NFDATA is of its whole region.
func (c Closure) Size() uint64 {
	if c.words != 0 {
		return c.words * wordSize
	}
	return c.ownWords() * wordSize
}

func (c Closure) ownWords() uint64 {
	// A count is cut down to one that is still too large for any heap, and cannot overflow.
	count := func(i uint64) uint64 { return min(c.Word(i), 1<<56) }
	switch c.Type {
	case infotable.PAP:
		return papFunction + 1 + c.Word(papCounts)>>32
	case infotable.AP:
		return apFunction + 1 + c.Word(apCounts)>>32
	case infotable.APStack:
		return apFunction + 1 + count(apCounts)
	case infotable.BCO:
		return max(c.Word(bcoCounts)>>32, bcoBitmap)
	case infotable.ArrWords:
		return bytesPayload + (count(arrayLength)+wordSize-1)/wordSize
	case infotable.Stack:
		return stackPayload + uint64(uint32(c.Word(stackSize)))
	case infotable.Continuation:
		return continuationPayload + count(continuationSize)
	case infotable.CompactNFData:
		return max(count(compactWords), 1)
	}
	if c.first == arrayPayload {
		return arrayPayload + max(count(arrayWords), count(arrayLength))
	}
	return smallArrayPayload + count(arrayLength)
}

// Fields returns the closure's row of pointers: the first word, and how many. They are the pointer fields of a
// constructor, the free variables of a function or thunk, the elements of an array, or the function of an application.
func (c Closure) Fields() (first, count uint64) {
	if c.words == 0 && c.IsArray() {
		return c.first, c.Word(arrayLength)
	}
	return c.first, c.count
}

// EachPointer calls visit with the number of every word that points to a closure: the row of [Closure.Fields], and
// then arguments, stack slots and the like. It leaves out the runtime's lists of all threads and all weak pointers.
func (c Closure) EachPointer(visit func(word uint64)) error {
	first, count := c.Fields()
	for i := range count {
		visit(first + i)
	}
	switch c.Type {
	case infotable.PAP, infotable.AP:
		arguments, err := c.runtime.arguments(c.Pointer(first))
		if err != nil {
			return fmt.Errorf("the application at %v: %w", c.Address, err)
		}
		eachSet(arguments, first+1, c.Word(first-1)>>32, visit)
	case infotable.TSO:
		c.eachThreadPointer(visit)
	case infotable.TRecChunk:
		for entry := range min(c.Word(trecUsed), trecCapacity) {
			for i := range uint64(trecPointers) {
				visit(trecEntries + entry*c.runtime.trecEntryWords() + i)
			}
		}
	case infotable.Stack, infotable.APStack, infotable.Continuation:
		return c.EachFrame(c.Top(), func(f Frame) { f.EachPointer(visit) })
	}
	return nil
}

// arguments returns the layout of the arguments of a function, compiled or interpreted.
func (r *Runtime) arguments(function memory.Address) (infotable.Bitmap, error) {
	c, err := r.Follow(function)
	switch {
	case err != nil:
		return infotable.Bitmap{}, err
	case c.Type == infotable.BCO:
		return infotable.LargeBitmap(r.Process, c.Slot(bcoBitmap))
	case !c.Type.IsFunction():
		return infotable.Bitmap{}, fmt.Errorf("its function is a %v", c.Type)
	}
	f, err := c.Function(r.Process)
	return f.Arguments, err
}

func eachSet(bitmap infotable.Bitmap, first, count uint64, visit func(word uint64)) {
	for i := range min(count, bitmap.Size) {
		if bitmap.IsPointer(i) {
			visit(first + i)
		}
	}
}
