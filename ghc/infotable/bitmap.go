package infotable

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

const (
	smallSizeBits = 6       // A small bitmap keeps its size in its low bits.
	maxBitmap     = 1 << 24 // In words; far above any frame that GHC emits.
)

// A Bitmap says which words of a stack frame, or of a function's arguments, are pointers.
type Bitmap struct {
	Size uint64 // In words.

	// A set bit marks a word that is not a pointer.
	small uint64
	large []byte
}

// SmallBitmap decodes a bitmap that shares one word with its size.
func SmallBitmap(word uint64) Bitmap {
	return Bitmap{Size: word & (1<<smallSizeBits - 1), small: word >> smallSizeBits}
}

// LargeBitmap reads the StgLargeBitmap at addr, and borrows its bits.
func LargeBitmap(r memory.Reader, addr memory.Address) (Bitmap, error) {
	size, err := memory.Uint64(r, addr)
	if err != nil || size == 0 {
		return Bitmap{}, err
	}
	if size > maxBitmap {
		return Bitmap{}, fmt.Errorf("the bitmap at %v claims %d words", addr, size)
	}
	bits, err := memory.Bytes(r, addr.Add(memory.WordSize), (size+7)/8)
	if err != nil {
		return Bitmap{}, err
	}
	return Bitmap{Size: size, large: bits}, nil
}

// IsPointer reports whether word i is a pointer. No word past Size is.
func (b Bitmap) IsPointer(i uint64) bool {
	switch {
	case i >= b.Size:
		return false
	case b.large != nil:
		return b.large[i/8]>>(i%8)&1 == 0
	}
	return b.small>>i&1 == 0
}

// Frame returns the layout of the words that follow a frame's return address. A RET_FUN
// or RET_BCO frame has none of its own: the closure that it holds has the layout.
func (t Table) Frame(r memory.Reader) (Bitmap, error) {
	switch {
	case !t.Type.IsFrame() || t.Type == RetFun || t.Type == RetBCO:
		return Bitmap{}, fmt.Errorf("the %v table at %v describes no frame", t.Type, t.Info)
	case t.Type == RetBig:
		return LargeBitmap(r, t.Info.Add(int64(int32(t.layout))))
	}
	return SmallBitmap(t.layout), nil
}
