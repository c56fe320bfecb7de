package image

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// A pointerFormat is one way to pack a chained fixup into a 64-bit word. The
// formats and their bit fields are those of <mach-o/fixup-chains.h>.
type pointerFormat struct {
	layout      pointerLayout
	stride      uint64 // The unit of the distance to the next fixup.
	fromBase    bool   // A plain rebase holds an offset, not an address.
	ordinalBits uint
}

type pointerLayout int

const (
	layoutUnknown pointerLayout = iota
	layoutGeneric
	layoutARM64E
	layoutKernel
)

const formatARM64E = 1

// pointerFormats is indexed by DYLD_CHAINED_PTR_*. The gaps are 32-bit formats.
var pointerFormats = [...]pointerFormat{
	formatARM64E: {layoutARM64E, 8, false, 16},

	2:  {layoutGeneric, 4, false, 24}, // 64
	6:  {layoutGeneric, 4, true, 24},  // 64_OFFSET
	7:  {layoutARM64E, 4, true, 16},   // ARM64E_KERNEL
	8:  {layoutKernel, 4, true, 0},    // 64_KERNEL_CACHE
	9:  {layoutARM64E, 8, true, 16},   // ARM64E_USERLAND
	10: {layoutARM64E, 4, false, 16},  // ARM64E_FIRMWARE
	11: {layoutKernel, 1, true, 0},    // X86_64_KERNEL_CACHE
	12: {layoutARM64E, 8, true, 24},   // ARM64E_USERLAND24
}

// A chainLink is an unpacked fixup.
type chainLink struct {
	bind    bool
	ordinal uint64         // A bind's index into the imports.
	value   memory.Address // A rebase's target, or a bind's addend.
}

// missingImport describes a bind, at addr, whose ordinal lies beyond the imports.
func (l chainLink) missingImport(addr memory.Address, imports int) error {
	return fmt.Errorf("the pointer at %s is bound to import %d of %d", addr, l.ordinal, imports)
}

// next returns the distance in bytes to the next fixup, or 0 after the last.
func (p pointerFormat) next(word uint64) uint64 {
	const nextBit = 51
	if p.layout == layoutARM64E {
		return bitField(word, nextBit, 11) * p.stride
	}
	return bitField(word, nextBit, 12) * p.stride
}

// decode unpacks a fixup. A signed pointer comes out without its signature.
func (p pointerFormat) decode(word uint64, base memory.Address) chainLink {
	bind := func(addend int64) chainLink {
		return chainLink{bind: true, ordinal: bitField(word, 0, p.ordinalBits), value: memory.Address(addend)}
	}
	offset := func(bits uint) chainLink { return chainLink{value: base + memory.Address(bitField(word, 0, bits))} }
	// In a plain rebase, the pointer's top byte follows its target.
	rebase := func(bits uint) chainLink {
		target := memory.Address(bitField(word, 0, bits))
		if p.fromBase {
			target += base
		}
		return chainLink{value: target | memory.Address(bitField(word, bits, 8)<<56)}
	}

	switch p.layout {
	case layoutGeneric:
		if isBind := bitField(word, 63, 1) != 0; isBind {
			return bind(int64(bitField(word, 24, 8)))
		}
		return rebase(36)
	case layoutARM64E:
		switch isSigned, isBind := bitField(word, 63, 1) != 0, bitField(word, 62, 1) != 0; {
		case isBind && isSigned:
			return bind(0)
		case isBind:
			return bind(signExtend(bitField(word, 32, 19), 19))
		case isSigned:
			return offset(32)
		}
		return rebase(43)
	default:
		return offset(30)
	}
}
