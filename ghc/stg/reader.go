package stg

import (
	"encoding/binary"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// The sizes of info tables, from rts/storage/InfoTables.h.
const (
	extendedSize = infotable.StandardSize + memory.WordSize // A constructor's name, or a function's arity.
	genericSize  = extendedSize + 2*memory.WordSize         // Also a slow entry and a bitmap.

	lastGenericPattern = 2 // ARG_BCO. The patterns of arguments after it need no bitmap.
)

// Bounds that no real table passes, and that nearly all code does when read as one.
const (
	maxWords   = 1 << 14
	maxPattern = 32
)

// A reader steps through code. Control never falls into an info table, so one can
// start only where a block has ended, after the padding that aligns it.
type reader struct {
	text  []byte
	start memory.Address
	at    int

	in code.Instruction
	// opens says that in starts a block, and table is the info table before it, if any.
	opens bool
	table infotable.Table
	ended bool
}

func newReader(img *image.Image, f image.Function) reader {
	return reader{text: code.Bytes(img, f), start: f.Address}
}

func (r *reader) address() memory.Address { return r.start.Add(int64(r.at)) }

// next decodes the next instruction, and reports whether there was one.
func (r *reader) next() bool {
	if r.opens, r.table = r.ended, (infotable.Table{}); r.opens {
		r.skipToCode()
	}
	if r.at >= len(r.text) {
		return false
	}
	code.Decode(&r.in, image.AMD64, r.text[r.at:], r.address())
	r.at += int(r.in.Len)
	// The runtime calls C functions that do not return.
	r.ended = r.in.Ends() || r.in.Op == code.Call
	return true
}

func (r *reader) skipToCode() {
	const int3 = 0xcc
	for r.at < len(r.text) {
		rest := r.text[r.at:]
		slack := int(-r.address() % memory.WordSize)
		if slack == 0 {
			if table, size := tableOpening(rest, r.address()); size > 0 {
				r.table, r.at = table, r.at+size
				return
			}
		}
		switch {
		case rest[0] == int3:
			r.at++
		case rest[0] == 0 && slack > 0 && slices.Max(rest[:min(slack, len(rest))]) == 0:
			r.at += slack
		case !mayBeNop(rest[0]):
			return
		default:
			if code.Decode(&r.in, image.AMD64, rest, r.address()); r.in.Op != code.Nop {
				return
			}
			r.at += int(r.in.Len)
		}
	}
}

// mayBeNop reports whether one of the no-ops that pad code starts with b.
func mayBeNop(b byte) bool { return b == 0x90 || b == 0x0f || b == 0x66 }

// tableOpening returns the info table that text starts with, and its size, which is 0
// if there is none. The start of a long table may pass for a short one, so those come last.
func tableOpening(text []byte, addr memory.Address) (infotable.Table, int) {
	const typeOffset = memory.WordSize // Back from the table's end.
	mayBeType := func(offset int) bool {
		return offset+4 <= len(text) && binary.LittleEndian.Uint32(text[offset:]) < uint32(infotable.NumTypes)
	}
	for _, size := range [...]int{genericSize, extendedSize, infotable.StandardSize} {
		// Code never starts like a type. If that follows, this is a last jump and the start of a table.
		if size >= len(text) || !mayBeType(size-typeOffset) || mayBeType(size) {
			continue
		}
		if t := infotable.Decode(text[:size], addr.Add(int64(size))); fills(t, text[:size]) {
			return t, size
		}
	}
	return infotable.Table{}, 0
}

// fills reports whether t is a plausible table that takes up exactly the given bytes.
func fills(t infotable.Table, data []byte) bool {
	half := func(offset int) uint32 { return binary.LittleEndian.Uint32(data[offset:]) }
	extra := len(data) - extendedSize // Where a function's pattern of arguments and its arity are.
	// A relative offset takes half a word, and is either padded or extended to a whole one.
	opensWithOffset := half(0) != 0 && (half(4) == 0 || half(4) == uint32(int32(half(0))>>31))
	modest := t.Pointers() < maxWords && t.NonPointers() < maxWords
	switch {
	case !t.Type.Valid():
		return false
	case t.Type.IsFunction():
		if extra < 0 || !modest || half(extra) >= maxPattern || half(extra+4) >= maxWords {
			return false
		}
		if half(extra) > lastGenericPattern {
			return len(data) == extendedSize
		}
		return len(data) == genericSize && opensWithOffset
	// The runtime names some objects of its own, as if they were constructors.
	case t.Type.IsConstructor(), extra == 0 && (t.Type == infotable.Prim || t.Type == infotable.MutPrim):
		return len(data) == extendedSize && modest && opensWithOffset
	case len(data) != infotable.StandardSize:
		return false
	case t.Type == infotable.RetBig:
		return opensWithOffset
	case t.Type.IsFrame():
		const sizeBits = 6
		bitmap := binary.LittleEndian.Uint64(data)
		return bitmap>>sizeBits>>infotable.SmallBitmap(bitmap).Size == 0
	}
	return modest
}

// TableAt returns the info table of which addr is the info pointer, if it is one.
func TableAt(img *image.Image, addr memory.Address) (infotable.Table, bool) {
	if addr == 0 || addr%memory.WordSize != 0 {
		return infotable.Table{}, false
	}
	section := img.SectionAt(addr)
	if section == nil || !section.Code {
		return infotable.Table{}, false
	}
	text := img.Contents(section)
	end := uint64(addr - section.Address)
	for _, size := range [...]uint64{infotable.StandardSize, extendedSize, genericSize} {
		if size > end || end > uint64(len(text)) {
			break
		}
		if data := text[end-size : end]; fills(infotable.Decode(data, addr), data) {
			return infotable.Decode(data, addr), true
		}
	}
	return infotable.Table{}, false
}
