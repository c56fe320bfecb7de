package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
)

const word = memory.WordSize

// A Shape is what a language knows of a block.
type Shape struct {
	Address memory.Address
	Size    uint64
	Title   string

	// Notes are by the index of a word. Where there is none, the word's meaning is
	// inferred from its bits.
	Notes map[uint64]Note

	// After the first Head words, Skip words are passed over to reach those that matter.
	// Most, unless it is 0, is how many are worth showing in all.
	Head, Skip, Most uint64
}

// A Note is what a language knows of a word.
type Note struct {
	Field, Meaning string
	Pointer        memory.Address // what it points at, without any tag bits
	IsData         bool           // it is no pointer, whatever it looks like
	IsPart         bool           // it leads to more of the same value, which is shown whatever the depth
}

// A Language explains memory.
type Language interface {
	// ShapeAt describes the first words of the object at addr, if one is there.
	ShapeAt(addr memory.Address, words uint64) (Shape, bool)

	// NameAt names what is at addr, such as a symbol, or returns "".
	NameAt(addr memory.Address) string
}

// A Space is memory, and what is known of it.
type Space struct {
	Memory   memory.Reader
	Language Language

	// Allocation returns the heap block that holds an address.
	Allocation func(memory.Address) (start memory.Address, size uint64, ok bool)
}

// untypedWords is how many are shown where nothing says how far a block goes.
const untypedWords = 8

// ShapeAt describes the memory at addr, whatever is there.
func (s *Space) ShapeAt(addr memory.Address, limits Limits) Shape {
	if shape, ok := s.Language.ShapeAt(addr, limits.Words()); ok {
		return shape
	}
	if start, size, ok := s.Allocation(addr); ok {
		return Shape{Address: addr, Size: size - uint64(addr-start), Title: "heap block" + offsetText(uint64(addr-start))}
	}
	return Shape{Address: addr, Size: untypedWords * word, Title: cmp.Or(s.Language.NameAt(addr), "memory")}
}

func (s *Space) block(shape Shape, limit uint64) *Block {
	b := &Block{Address: shape.Address, Size: shape.Size, Title: shape.Title, Words: []Word{}}
	limit = min(limit, cmp.Or(shape.Most, limit))
	count := (shape.Size+word-1)/word - shape.Skip
	b.Omitted = count - min(count, limit)
	for i := range min(count, limit) {
		if i >= shape.Head {
			i += shape.Skip
		}
		w := Word{Address: shape.Address + memory.Address(i*word)}
		data, err := memory.Bytes(s.Memory, w.Address, min(word, shape.Size-i*word))
		if err != nil {
			b.Error, b.Omitted = err.Error(), 0
			break
		}
		var padded [word]byte
		copy(padded[:], data)
		w.Bits = memory.Address(binary.LittleEndian.Uint64(padded[:]))
		note := shape.Notes[i]
		if w.Field, w.Meaning = note.Field, note.Meaning; !note.IsData {
			var inferred string
			inferred, w.Target = s.pointee(cmp.Or(note.Pointer, w.Bits))
			w.Meaning = cmp.Or(w.Meaning, inferred)
		}
		if text, ok := printable(bytes.TrimRight(data, "\x00")); ok && w.Meaning == "" {
			w.Meaning = "text " + text
		}
		b.Words = append(b.Words, w)
	}
	return b
}

// pointee says what is at addr, and which block to show for it, if any.
func (s *Space) pointee(addr memory.Address) (meaning string, target memory.Address) {
	const textShown = 48
	view, err := s.Memory.View(addr)
	if err != nil {
		return "", 0
	}
	if shape, ok := s.Language.ShapeAt(addr, 0); ok {
		return shape.Title, addr
	}
	if start, size, ok := s.Allocation(addr); ok {
		if shape, ok := s.Language.ShapeAt(start, 0); ok {
			return shape.Title + offsetText(uint64(addr-start)), start
		}
		return fmt.Sprintf("heap block of %d bytes%s", size, offsetText(uint64(addr-start))), start
	}
	if name := s.Language.NameAt(addr); name != "" {
		return name, 0
	}
	view, _, _ = bytes.Cut(view[:min(len(view), textShown)], []byte{0})
	if text, ok := printable(view); ok {
		return "points at text " + text, 0
	}
	return "mapped memory", 0
}

func offsetText(offset uint64) string {
	if offset == 0 {
		return ""
	}
	return " + " + strconv.FormatUint(offset, 10)
}

// printable quotes b if it is long enough to be text, and reads as such.
func printable(b []byte) (string, bool) {
	const shortest = 4
	if len(b) < shortest || !utf8.Valid(b) || bytes.ContainsFunc(b, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "", false
	}
	return strconv.Quote(string(b)), true
}
