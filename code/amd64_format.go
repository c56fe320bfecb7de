package code

import "encoding/binary"

// The format of x86-64 instructions, from Intel's manual, volume 2, chapter 2 and
// appendix A. An instruction's length follows from its format alone, so extensions
// that nothing here can name are still stepped over exactly.

const maxAMD64Len = 15

// What follows each opcode, sixteen to a row:
//
//	.  nothing      m  ModRM            B  ModRM and a byte    Z  ModRM and as z
//	b  a byte       w  two bytes        e  three bytes         d  four bytes
//	z  two or four  v  two, four or 8   o  an address          t  ModRM, and for test a constant
//	p  a prefix     x  it is invalid
const (
	plainFormats = "" +
		"mmmmbzxxmmmmbzxx" + "mmmmbzxxmmmmbzxx" + "mmmmbzpxmmmmbzpx" + "mmmmbzpxmmmmbzpx" + // 00
		"pppppppppppppppp" + "................" + "xxxmppppzZbB...." + "bbbbbbbbbbbbbbbb" + // 40
		"BZxBmmmmmmmmmmmm" + "..........x....." + "oooo....bz......" + "bbbbbbbbvvvvvvvv" + // 80
		"BBw.xxBZe.w..bx." + "mmmmxxx.mmmmmmmm" + "bbbbbbbbddxb...." + "p.pp..tt......mm" //   C0
	escapedFormats = "" +
		"mmmmx.....x.xm.B" + "mmmmmmmmmmmmmmmm" + "mmmmxxxxmmmmmmmm" + "......x.xxxxxxxx" + // 0F 00
		"mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "BBBBmmm.mmxxmmmm" + // 0F 40
		"dddddddddddddddd" + "mmmmmmmmmmmmmmmm" + "...mBmmm...mBmmm" + "mmmmmmmmmmBmmmmm" + // 0F 80
		"mmBmBBBm........" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" //   0F C0
)

// The opcode maps, numbered as VEX numbers them.
const (
	mapPlain = iota
	map0F
	map0F38
	map0F3A
)

// The bits of a REX prefix.
const (
	rexB = 1 << iota
	rexX
	rexR
	rexW
	rexPresent = 0x40
)

// The prefixes that choose between instructions, numbered as VEX numbers them.
const (
	prefix66 = 1 + iota
	prefixF3
	prefixF2
)

// An amd64Format is an instruction cut into its fields.
type amd64Format struct {
	constant int64
	mem      Memory
	length   int
	opcodeAt int // Where the prefixes end, apart from VEX and EVEX.

	opcodeMap, opcode byte
	rex, prefix       byte
	modRM             byte
	reg, rm, extra    byte // Register numbers; extra is VEX's.
	vectorSize        byte // 0 without VEX or EVEX.

	narrow, shortAddress bool // By the prefixes 66 and 67.
	hasMem, relative     bool
	evex                 bool
}

// digit returns the part of ModRM that extends the opcode of a group.
func (f *amd64Format) digit() byte { return f.modRM >> 3 & 7 }

// size returns the width of the operands of an instruction that is not on bytes.
func (f *amd64Format) size() uint8 {
	switch {
	case f.rex&rexW != 0:
		return 8
	case f.narrow:
		return 2
	}
	return 4
}

// parse reports whether text starts with a whole instruction.
func (f *amd64Format) parse(text []byte) bool {
	// Room for the longest run of prefixes and all that may follow spares checking each read.
	const room = 2 * (maxAMD64Len + 1)
	b := text
	if len(b) < room {
		var padded [room]byte
		copy(padded[:], text)
		b = padded[:]
	}
	at := 0
	for ; at < maxAMD64Len && plainFormats[b[at]] == 'p'; at++ {
		f.takePrefix(b[at])
	}
	f.opcodeAt = at
	format, at := f.takeOpcode(b, at)
	switch format {
	case 'x', 'p':
		return false
	case 'm', 'B', 'Z', 't':
		at = f.takeModRM(b, at)
	}
	if format != '.' && format != 'm' {
		size := f.constantSize(format)
		f.constant = signedAt(b[at:], size)
		at += size
	}
	f.length = at
	return at <= min(len(text), maxAMD64Len)
}

func (f *amd64Format) takePrefix(b byte) {
	f.rex = 0 // REX counts only if it comes last.
	switch b {
	case 0x66:
		f.narrow, f.prefix = true, max(f.prefix, prefix66)
	case 0x67:
		f.shortAddress = true
	case 0xf3:
		f.prefix = prefixF3
	case 0xf2:
		f.prefix = prefixF2
	case 0x64, 0x65:
		f.mem.ThreadLocal = true
	default:
		if b&0xf0 == rexPresent {
			f.rex = b
		}
	}
}

func (f *amd64Format) takeOpcode(b []byte, at int) (format byte, next int) {
	const escape, vex2, vex3, evex = 0x0f, 0xc5, 0xc4, 0x62
	switch first := b[at]; first {
	default:
		f.opcode = first
		return plainFormats[first], at + 1
	case escape:
		switch b[at+1] {
		case 0x38:
			f.opcodeMap, at = map0F38, at+2
		case 0x3a:
			f.opcodeMap, at = map0F3A, at+2
		default:
			f.opcodeMap, at = map0F, at+1
		}
	case vex2:
		f.takeVEX(b[at+1]&0x80|0x60|map0F, b[at+1]&0x7f)
		at += 2
	case vex3:
		f.takeVEX(b[at+1], b[at+2])
		at += 3
	case evex:
		f.takeVEX(b[at+1]&^0x18, b[at+2])
		f.evex, f.vectorSize = true, 16<<min(b[at+3]>>5&3, 2)
		at += 4
	}
	f.opcode = b[at]
	switch f.opcodeMap {
	case map0F:
		if format = escapedFormats[f.opcode]; f.evex && format != 'B' {
			format = 'm'
		}
		return format, at + 1
	case map0F38, 5, 6: // The last two hold half-precision arithmetic.
		return 'm', at + 1
	case map0F3A:
		return 'B', at + 1
	}
	return 'x', at
}

// takeVEX reads the two bytes of a long VEX prefix, whose registers are inverted.
func (f *amd64Format) takeVEX(first, second byte) {
	f.rex = rexPresent | ^first>>5 | second>>4&rexW
	f.opcodeMap = first & 0x1f
	f.extra = ^second >> 3 & 15
	f.vectorSize = 16 << (second >> 2 & 1)
	f.prefix = second & 3
}

func (f *amd64Format) takeModRM(b []byte, at int) int {
	const (
		registerMode = 3
		needsSIB     = 4
		noIndex      = 4
		noBase       = 5
	)
	f.modRM = b[at]
	at++
	mode, base := f.modRM>>6, f.modRM&7
	f.reg, f.rm = f.digit()|f.rex&rexR<<1, base|f.rex&rexB<<3
	if mode == registerMode {
		return at
	}
	f.hasMem, f.relative = true, mode == 0 && base == noBase
	if base == needsSIB {
		sib := b[at]
		at++
		if index := sib>>3&7 | f.rex&rexX<<2; index != noIndex {
			f.mem.Index, f.mem.Scale = RAX+Reg(index), 1<<(sib>>6)
		}
		base = sib & 7
	}
	size := [...]int{0, 1, 4}[mode]
	if mode == 0 && base == noBase {
		size = 4
	} else {
		f.mem.Base = RAX + Reg(base|f.rex&rexB<<3)
	}
	f.mem.Offset = signedAt(b[at:], size)
	return at + size
}

func (f *amd64Format) constantSize(format byte) int {
	switch format {
	case 'b', 'B':
		return 1
	case 'w':
		return 2
	case 'e':
		return 3
	case 'd':
		return 4
	case 'v':
		return int(f.size())
	case 'o':
		if f.shortAddress {
			return 4
		}
		return 8
	case 't':
		if f.digit() > 1 {
			return 0
		} else if f.opcode&1 == 0 {
			return 1
		}
	}
	return int(min(f.size(), 4))
}

func signedAt(b []byte, size int) int64 {
	switch size {
	case 0:
		return 0
	case 1:
		return int64(int8(b[0]))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(b)))
	case 8:
		return int64(binary.LittleEndian.Uint64(b))
	}
	return int64(int16(binary.LittleEndian.Uint16(b)))
}
