package asm

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// How a Swift String fills its two words, from StringObject.swift in the standard library.
const (
	// A literal's second word is its address less this, with the top bit set.
	literalBias = 32

	// A small string's last byte holds its length, under one of these.
	smallASCII    = 0xe0
	smallUnicode  = 0xa0
	smallCapacity = 15
)

// becomesString reports whether the address that an instruction takes goes on to
// have bits set in it, as that of a literal does to become a String.
func (w *worker) becomesString(i int) bool {
	const lookahead = 48
	holders := w.decoded[i].Dst.Set()
	for steps := 0; steps < lookahead && i+1 < len(w.decoded) && holders != 0; steps++ {
		i++
		in := &w.decoded[i]
		reads := holders.Has(in.Src) || holders.Has(in.Src2)
		holders &^= in.Writes
		switch target, local := w.localTarget(in); {
		case reads && in.Op == code.Or:
			return true
		case reads && (in.Op == code.Move || in.Op == code.Select):
			holders |= in.Dst.Set()
		case in.Op == code.Call:
			holders &= w.preserved(in)
		case in.Op == code.Jump && local:
			i = target - 1
		case in.Ends():
			return false
		}
	}
	return false
}

// mayBeString reports whether addr is among strings. ELF mixes them with other
// constants, so there one must have no name, and be too long to be an accident.
func (w *worker) mayBeString(addr memory.Address) bool {
	const shortest = 2
	switch section := w.image.SectionAt(addr); {
	case section.Name == "__cstring", section.Name == "__oslogstring", strings.HasPrefix(section.Name, ".rodata.str"),
		strings.HasPrefix(section.Name, "__objc_meth") && section.Name != "__objc_methlist", section.Name == "__objc_classname":
		return true
	case strings.HasPrefix(section.Name, ".rodata"):
		name := w.name(memory.Pointer{Address: addr})
		return (name == "" || isLabel(name) || len(w.table.StartingAt(addr)) == 0 && w.table.Containing(addr)[0].Size == 0) &&
			len(w.stringAt(addr).Text) >= shortest && !w.isJumpTable(addr)
	}
	return false
}

// isJumpTable reports whether addr holds an offset that leads into this function.
func (w *worker) isJumpTable(addr memory.Address) bool {
	entry, err := memory.Uint32(w.image, addr)
	_, inside := w.indexOf(addr.Add(int64(int32(entry))))
	return err == nil && inside
}

// stringAt returns the text that ends in a NUL at addr, or nil if it is not text.
// A very long one is cut short.
func (w *worker) stringAt(addr memory.Address) *Reference {
	const longest = 4096
	section := w.image.SectionAt(addr)
	data, err := w.image.View(addr)
	if err != nil || section == nil || section.Code {
		return nil
	}
	data, _, ended := bytes.Cut(data[:min(len(data), longest)], []byte{0})
	text := memory.String(data)
	if !ended {
		text = strings.ToValidUTF8(text, "") + "…"
	}
	if !isText(text) {
		return nil
	}
	return &Reference{Kind: String, Text: text, Address: addr}
}

func isText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r\x1b", r) })
}

// smallString decodes the string whose second word an instruction completes. Its
// first word is a constant nearby, which must be the only one to fit, or else be in
// the register that goes with the second's.
func (w *worker) smallString(i int) *Reference {
	const reach = 10
	second := w.facts[i].value
	if tag := byte(second>>56) &^ smallCapacity; tag != smallASCII && tag != smallUnicode || !w.completes(i) {
		return nil
	}
	var fits []string
	for _, step := range [...]int{-1, 1} {
		for j := i + step; j >= 0 && j < len(w.decoded) && (j-i)*step <= reach && w.decoded[j].Op < code.Call; j += step {
			text, ok := decodeSmallString(w.facts[j].value, second)
			if !ok || !w.completes(j) {
				continue
			}
			if w.arePair(w.decoded[j].Dst, w.decoded[i].Dst) {
				return &Reference{Kind: SmallString, Text: text}
			}
			fits = append(fits, text)
		}
	}
	if fits = slices.Compact(fits); len(fits) != 1 {
		return nil
	}
	return &Reference{Kind: SmallString, Text: fits[0]}
}

// completes reports whether an instruction leaves a constant that movk adds no more to.
func (w *worker) completes(i int) bool {
	const reach = 6
	if !w.facts[i].constant || w.facts[i].refers {
		return false
	}
	dst := w.decoded[i].Dst
	for _, later := range w.decoded[i+1 : min(i+reach, len(w.decoded))] {
		if later.Writes.Has(dst) {
			return later.Op != code.Insert
		}
	}
	return true
}

// arePair reports whether two registers carry the words of one argument or result.
func (w *worker) arePair(first, second code.Reg) bool {
	if w.image.Arch == image.ARM64 {
		return first != code.NoReg && second == first+1
	}
	arguments := []code.Reg{code.RDI, code.RSI, code.RDX, code.RCX, code.R8, code.R9}
	at := slices.Index(arguments, second)
	return at > 0 && arguments[at-1] == first || first == code.RAX && second == code.RDX
}

func decodeSmallString(first, second uint64) (string, bool) {
	b := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, first), second)
	last := b[smallCapacity]
	length := int(last & smallCapacity)
	text := string(b[:length])
	ascii := utf8.RuneCountInString(text) == length
	return text, isText(text) && ascii == (last&^smallCapacity == smallASCII) && len(bytes.Trim(b[length:smallCapacity], "\x00")) == 0
}
