// Package infotable reads GHC's info tables, which describe closures and stack frames.
//
// The first word of a closure or frame is its info pointer. That is the address of its
// code, and the table lies just before it. The records are those of GHC's
// rts/storage/InfoTables.h, for 64-bit programs that are not built for profiling.
package infotable

import (
	"encoding/binary"
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// StandardSize is the size of the part that every table has: StgInfoTable.
const StandardSize = 16

// Offsets from the info pointer. A relative pointer counts from there too.
const (
	layoutOffset = -16
	typeOffset   = -8
	srtOffset    = -4

	descriptionOffset = -24 // StgConInfoTable.

	arityOffset     = -20 // StgFunInfoExtraRev.
	argumentsOffset = -24
	bitmapOffset    = -32
	slowEntryOffset = -40
)

// A Table is the part that all info tables share.
type Table struct {
	Info memory.Address // The info pointer.
	Type Type

	layout uint64
	srt    uint32
}

// Read returns the table of an info pointer.
func Read(r memory.Reader, info memory.Address) (Table, error) {
	b, err := memory.Bytes(r, info.Add(-StandardSize), StandardSize)
	if err != nil {
		return Table{}, err
	}
	t := Decode(b, info)
	if !t.Type.Valid() {
		return Table{}, fmt.Errorf("%v is no info pointer: it has %v", info, t.Type)
	}
	return t, nil
}

// Decode returns the table that fills the last [StandardSize] bytes of before, which
// ends at info. Its Type may not be valid.
func Decode(before []byte, info memory.Address) Table {
	end := len(before)
	return Table{
		Info:   info,
		Type:   Type(binary.LittleEndian.Uint32(before[end+typeOffset:])),
		layout: binary.LittleEndian.Uint64(before[end+layoutOffset:]),
		srt:    binary.LittleEndian.Uint32(before[end+srtOffset:]),
	}
}

// Pointers returns how many pointers open a closure's payload. It means nothing for a
// frame or a selector thunk.
func (t Table) Pointers() uint32 { return uint32(t.layout) }

// NonPointers returns how many other words follow the pointers. A constructor without
// fields has one, which holds nothing.
func (t Table) NonPointers() uint32 { return uint32(t.layout >> 32) }

// Selected returns the index of the field that a selector thunk picks.
func (t Table) Selected() uint64 { return t.layout }

// Tag returns a constructor's position in its type, from 0.
func (t Table) Tag() uint32 { return t.srt }

// SRT returns the static closure that leads to all those which the code of a function,
// thunk or frame uses. It is 0 if there is none.
func (t Table) SRT() memory.Address {
	if t.srt == 0 || !t.Type.IsFunction() && !t.Type.IsThunk() && !t.Type.IsFrame() {
		return 0
	}
	return t.Info.Add(int64(int32(t.srt)))
}

// Size returns how many bytes before the info pointer belong to the table.
func (t Table) Size(r memory.Reader) uint64 {
	switch {
	case t.Type.IsConstructor():
		return -descriptionOffset
	case t.Type.IsFunction():
		if kind, err := memory.Uint32(r, t.Info.Add(argumentsOffset)); err == nil && kind <= argumentsLarge {
			return -slowEntryOffset
		}
		return -argumentsOffset
	}
	return StandardSize
}

// relative follows the relative pointer that lies at an offset from the info pointer.
func (t Table) relative(r memory.Reader, offset int64) (memory.Address, error) {
	distance, err := memory.Uint32(r, t.Info.Add(offset))
	return t.Info.Add(int64(int32(distance))), err
}
