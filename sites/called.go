package sites

import (
	"bytes"
	"encoding/binary"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// findCalled lists the addresses that a direct call or jump leads to.
func (f *Finder) findCalled() map[memory.Address]bool {
	called := map[memory.Address]bool{}
	for _, section := range code.Sections(f.image) {
		text := f.image.Contents(section)
		seen := make([]uint64, len(text)/64+1) // Most targets recur, and a bit is cheaper than the map.
		note := func(offset int64) {
			if uint64(offset) < uint64(len(text)) && seen[offset/64]&(1<<(offset%64)) == 0 {
				seen[offset/64] |= 1 << (offset % 64)
				called[section.Address.Add(offset)] = true
			}
		}
		if f.image.Arch == image.ARM64 {
			arm64Targets(text, note)
		} else {
			amd64Targets(text, section.Address, note)
		}
	}
	return called
}

// arm64Targets notes the offset in text that each b and bl leads to.
func arm64Targets(text []byte, note func(offset int64)) {
	const mask, branchOrCall, length = 0x7c000000, 0x14000000, 4
	for i := 0; i+length <= len(text); i += length {
		if encoding := binary.LittleEndian.Uint32(text[i:]); encoding&mask == branchOrCall {
			note(int64(i) + int64(int32(encoding<<6)>>4)) // 26 signed bits that count instructions.
		}
	}
}

// amd64Targets notes the offset in text that each call and long jump leads to. It does not
// decode: bytes that only look like one seldom lead to a function's start.
func amd64Targets(text []byte, start memory.Address, note func(offset int64)) {
	const call, jump, length, alignment = 0xe8, 0xe9, 5, 16
	for _, opcode := range [...]byte{call, jump} {
		for i := 0; i+length <= len(text); i++ {
			skip := bytes.IndexByte(text[i:len(text)-length+1], opcode)
			if skip < 0 {
				break
			}
			i += skip
			to := int64(i+length) + int64(int32(binary.LittleEndian.Uint32(text[i+1:])))
			if opcode == call || start.Add(to)%alignment == 0 {
				note(to)
			}
		}
	}
}
