package ghc

import (
	"bytes"
	"encoding/binary"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

const (
	reach    = 64   // How many bytes apart the arguments of one call are set up, at most.
	maxSites = 4096 // How many places that look like a use of a string are decoded.
)

// findString returns the address of a C string among the image's constants.
func findString(img *image.Image, text string) (memory.Address, bool) {
	for _, name := range []string{".rodata", "__cstring"} {
		if section := img.Section(name); section != nil {
			if at := bytes.Index(img.Contents(section), []byte(text+"\x00")); at >= 0 {
				return section.Address.Add(int64(at)), true
			}
		}
	}
	return 0, false
}

// stringUsedWith returns the wanted string whose address the code takes nearest to
// where it takes anchor, or "".
func stringUsedWith(img *image.Image, anchor memory.Address, wanted func(string) bool) string {
	sites := 0
	for _, section := range code.Sections(img) {
		text := img.Contents(section)
		// The runtime is linked last, so the search runs backwards.
		for at := len(text) - 4; at >= 0 && sites < maxSites; at-- {
			if !mayEncode(img.Arch, binary.LittleEndian.Uint32(text[at:]), section.Address.Add(int64(at)), anchor) {
				continue
			}
			sites++
			start, end := max(at-reach, 0), min(at+reach, len(text))
			uses := addressesTaken(img.Arch, text[start:end], section.Address.Add(int64(start)))
			if found := nearestString(img, uses, anchor, wanted); found != "" {
				return found
			}
		}
	}
	return ""
}

// mayEncode reports whether the four bytes at addr could be how code names target.
func mayEncode(arch image.Arch, word uint32, addr, target memory.Address) bool {
	if arch == image.ARM64 {
		const addImmediate, pageMask = 0x91000000, 0xfff // The add that follows an adrp.
		return addr%4 == 0 && word>>10 == addImmediate>>10|uint32(target&pageMask)
	}
	return memory.Address(word) == target || addr.Add(4+int64(int32(word))) == target
}

// A use is an instruction that puts an address in a register.
type use struct{ at, target memory.Address }

func addressesTaken(arch image.Arch, text []byte, addr memory.Address) (uses []use) {
	var in code.Instruction
	var constants code.Constants
	for at := 0; at < len(text); {
		code.Decode(&in, arch, text[at:], addr.Add(int64(at)))
		constants.Step(&in)
		if value, ok := constants.Value(in.Dst); ok && (in.Op == code.Const || in.Op == code.Address) && in.Shift == 0 {
			uses = append(uses, use{in.Address, memory.Address(value)})
		}
		if arch == image.ARM64 {
			at += int(in.Len)
		} else { // Where instructions start is not known, so every byte is tried.
			at, constants = at+1, code.Constants{}
		}
	}
	return uses
}

func nearestString(r memory.Reader, uses []use, anchor memory.Address, wanted func(string) bool) (found string) {
	least := memory.Address(reach)
	for _, a := range uses {
		if a.target != anchor {
			continue
		}
		for _, u := range uses {
			if distance := max(a.at, u.at) - min(a.at, u.at); distance < least {
				if text, err := memory.CString(r, u.target); err == nil && wanted(text) {
					found, least = text, distance
				}
			}
		}
	}
	return found
}
