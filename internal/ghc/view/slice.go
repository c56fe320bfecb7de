package view

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// A Slice is the bytes that a ByteString or a Text uses, or one chunk of a lazy one.
type Slice struct {
	Type   string // "ByteString" or "Text"
	Start  memory.Address
	Length uint64
	// Array is the byte array that holds them. Its Address is 0 if they lie outside the heap.
	Array closure.Closure

	owner   string // the constructor of a ByteString's ForeignPtrContents
	isUTF16 bool
}

// A rope is a string type of the libraries.
type rope struct {
	name   string
	isLazy bool
}

// ropeOf returns the type that c is a constructor of.
func ropeOf(c closure.Closure) (_ rope, ok bool) {
	pointers, words := c.Pointers(), c.NonPointers()
	switch name := c.Name.Name; c.Name.Module {
	case "Data.ByteString.Internal", "Data.ByteString.Internal.Type":
		return rope{"ByteString", false}, name == "BS" && hasShape(c, 1, 2) || name == "PS" && hasShape(c, 1, 3)
	case "Data.ByteString.Lazy.Internal":
		return rope{"ByteString", true}, name == "Empty" || name == "Chunk" && pointers == 2 && (words == 2 || words == 3)
	case "Data.Text.Internal":
		return rope{"Text", false}, name == "Text" && hasShape(c, 1, 2)
	case "Data.Text.Internal.Lazy":
		return rope{"Text", true}, name == "Empty" || name == "Chunk" && hasShape(c, 2, 2)
	}
	return rope{}, false
}

// IsSlice reports whether c is a constructor that [SliceOf] reads. Its first field leads to its array.
func IsSlice(c closure.Closure) bool {
	_, ok := ropeOf(c)
	return ok && c.Pointers() > 0
}

// IsBufferOwner reports whether c is the part of a ForeignPtr whose first field is a byte array.
func IsBufferOwner(c closure.Closure) bool {
	return (builtin(c) == "PlainPtr" || builtin(c) == "MallocPtr") && c.Pointers() > 0
}

// sliceWords names the unboxed words of a slice.
func sliceWords(c closure.Closure) []string {
	switch kind, _ := ropeOf(c); {
	case kind.name == "Text":
		return []string{"offset", "length"}
	case c.NonPointers() == 3: // before bytestring 0.11
		return []string{"address", "offset", "length"}
	}
	return []string{"address", "length"}
}

// SliceOf reads a closure for which [IsSlice] holds.
func SliceOf(rt *closure.Runtime, c closure.Closure) (Slice, error) {
	kind, _ := ropeOf(c)
	words := uint64(c.NonPointers())
	s := Slice{Type: kind.name, Start: memory.Address(c.Other(0)), Length: c.Other(words - 1)}
	held, err := rt.Follow(c.Field(0))
	switch {
	case err != nil:
		return s, err
	case kind.name == "Text":
		if s.isUTF16 = strings.HasPrefix(c.Name.Package, "text-1."); s.isUTF16 {
			s.Start, s.Length = 2*s.Start, 2*s.Length
		}
		first, _ := held.Bytes()
		s.Start += first
	default:
		if s.owner = strings.Clone(held.Name.Name); words == 3 {
			s.Start += memory.Address(c.Other(1))
		}
		if !IsBufferOwner(held) {
			return s, nil
		}
		if held, err = rt.At(held.Field(0)); err != nil {
			return s, err
		}
	}
	first, size := held.Bytes()
	if offset := uint64(s.Start - first); held.Type != infotable.ArrWords || s.Length > 0 && (offset > size || s.Length > size-offset) {
		return s, fmt.Errorf("the %s at %v lies outside its array", s.Type, c.Address)
	}
	s.Array = held
	return s, nil
}

// rope describes a ByteString or a Text, strict or lazy.
func (r *Viewer) rope(v *opened, c closure.Closure) {
	kind, _ := ropeOf(c)
	var data []byte
	var last Slice
	var length, chunks uint64
	room := uint64(value.Within(r.report.Limits.Text, value.MaxText))
	add := func(chunk closure.Closure) bool {
		var err error
		if last, err = SliceOf(r.rt, chunk); v.fail(err) {
			return false
		}
		more, err := memory.Bytes(r.rt.Process, last.Start, r.report.RoomFor(min(last.Length, room-uint64(len(data)))))
		data, length, chunks = append(data, more...), length+last.Length, chunks+1
		return !v.fail(err)
	}
	known := true
	if v.ShortType = kind.name; kind.isLazy {
		v.ShortType = "lazy " + kind.name
		v.rest, known = r.spine(c, IsSlice, add)
	} else if !add(c) {
		return
	}
	if v.Omitted = length - uint64(len(data)); !known {
		v.Omitted++ // at least
	}
	switch {
	case kind.name == "ByteString":
		v.setBytes(data)
	case last.isUTF16:
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		v.setText(string(utf16.Decode(units)))
	default:
		v.setText(string(value.WholeRunes(data)))
	}
	if v.Storage = last.owner; kind.name == "Text" {
		v.Note("bytes", length)
	} else {
		v.noteLength(length, known)
	}
	if kind.isLazy {
		v.Storage = ""
		v.Note("chunks", chunks)
	} else if last.Array.Address != 0 {
		_, size := last.Array.Bytes()
		v.Note("buffer", size)
	}
}

func (v *opened) setText(text string) {
	v.Set(value.Text, text)
	v.Literal = quote([]rune(text), '"', unicode.MaxRune)
}

// setBytes gives v bytes for contents. JSON holds only text, so what is not UTF-8 is read as Latin-1.
func (v *opened) setBytes(data []byte) {
	v.Literal = quote(latin1(data), '"', unicode.MaxASCII)
	if v.Set(value.Text, string(data)); !utf8.Valid(data) {
		v.Set(value.Text, string(latin1(data)))
		v.Note("binary", true)
	}
}

const bareArray = "ByteArray#"

func (r *Viewer) byteArray(v *opened, c closure.Closure, typ string) {
	const glimpse = 64 // of a bare array, which is seldom text
	start, length := c.Bytes()
	wanted := length
	if typ == bareArray && r.report.Limits.Text > 0 {
		wanted = min(length, glimpse)
	}
	data, err := memory.Bytes(r.rt.Process, start, r.report.RoomFor(wanted))
	if v.ShortType = typ; v.fail(err) {
		return
	}
	v.setBytes(data)
	v.Omitted = length - uint64(len(data))
	v.Note("length", length)
	v.Note("pinned", r.isPinned(c))
}

func (r *Viewer) isPinned(c closure.Closure) bool {
	block, _ := r.rt.Block(c.Address)
	return block.Pinned
}
