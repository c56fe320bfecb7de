package infotable

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// The kinds of argument list, from rts/storage/FunTypes.h.
const (
	argumentsSmall    = 0 // ARG_GEN: the table holds a bitmap.
	argumentsLarge    = 1 // ARG_GEN_BIG: it points at one.
	argumentsBytecode = 2 // ARG_BCO: the closure holds one.
	firstPattern      = 3
)

// patterns spells the common argument lists, a letter for each word: p is a pointer.
var patterns = [...]string{
	"", "n", "p",
	"n", "n", "n", // Float, double, 64-bit integer.
	"nn", "nnnn", "nnnnnnnn", // Vectors.
	"nn", "np", "pn", "pp",
	"nnn", "nnp", "npn", "npp", "pnn", "pnp", "ppn", "ppp",
	"pppp", "ppppp", "pppppp", "ppppppp", "pppppppp",
}

// A Function is what a function's table adds to the standard one.
type Function struct {
	Arity     uint32 // It counts arguments that take no space, such as IO's state token.
	Arguments Bitmap // As they lie in a partial application or on the stack.
	// SlowEntry takes the arguments from the stack. It is 0 where the runtime's own code does.
	SlowEntry memory.Address
}

// Function reads the rest of a function's table.
func (t Table) Function(r memory.Reader) (Function, error) {
	if !t.Type.IsFunction() {
		return Function{}, fmt.Errorf("the %v table at %v describes no function", t.Type, t.Info)
	}
	kind, err := memory.Uint32(r, t.Info.Add(argumentsOffset))
	if err != nil {
		return Function{}, err
	}
	var f Function
	if f.Arity, err = memory.Uint32(r, t.Info.Add(arityOffset)); err != nil {
		return Function{}, err
	}
	if f.Arguments, err = t.arguments(r, kind); err != nil {
		return Function{}, err
	}
	if kind <= argumentsLarge {
		f.SlowEntry, err = t.relative(r, slowEntryOffset)
	}
	return f, err
}

func (t Table) arguments(r memory.Reader, kind uint32) (Bitmap, error) {
	switch {
	case kind == argumentsSmall:
		word, err := memory.Uint64(r, t.Info.Add(bitmapOffset))
		return SmallBitmap(word), err
	case kind == argumentsLarge:
		addr, err := t.relative(r, bitmapOffset)
		if err != nil {
			return Bitmap{}, err
		}
		return LargeBitmap(r, addr)
	case kind == argumentsBytecode || kind-firstPattern >= uint32(len(patterns)):
		return Bitmap{}, fmt.Errorf("the function at %v has the unknown kind of arguments %d", t.Info, kind)
	}
	pattern := patterns[kind-firstPattern]
	bitmap := Bitmap{Size: uint64(len(pattern))}
	for i, word := range pattern {
		if word == 'n' {
			bitmap.small |= 1 << i
		}
	}
	return bitmap, nil
}
