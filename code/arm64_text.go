package code

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/bonnet/bonnet/memory"
)

func arm64Text(in *Instruction, encoding []byte) string {
	if len(encoding) < arm64Len {
		return ""
	}
	w := arm64Word(binary.LittleEndian.Uint32(encoding))
	if text := w.ownText(in); text != "" {
		return text
	}
	inst, err := arm64asm.Decode(encoding)
	if err != nil {
		return fmt.Sprintf(".inst %#08x", uint32(w))
	}
	text := strings.TrimSpace(arm64asm.GNUSyntax(inst))
	if before, _, relative := strings.Cut(text, " .+"); relative {
		target := in.Target
		if !in.IsDirect() {
			target = memory.Address(in.Mem.Offset)
		}
		return before + " " + target.String()
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, ", ", ","), ",", ", ")
}

// name spells a general register of the given width, in which 31 is the zero register.
func (w arm64Word) name(field uint, wide bool) string { return arm64Name(w.bits(field, 5), wide) }

func arm64Name(number uint32, wide bool) string {
	prefix := "w"
	if wide {
		prefix = "x"
	}
	if number >= 31 {
		return prefix + "zr"
	}
	return prefix + strconv.Itoa(int(number))
}

func (w arm64Word) nameOrSP(field uint) string {
	if w.regOrSP(field) == SP {
		return "sp"
	}
	return w.name(field, true)
}

// letter returns s if a bit is set.
func (w arm64Word) letter(bit uint, s string) string {
	if w.bit(bit) {
		return s
	}
	return ""
}

// ownText spells the instructions that came after Armv8.0, which arm64asm lacks.
func (w arm64Word) ownText(in *Instruction) string {
	switch {
	case w>>16 == 0:
		return fmt.Sprintf("udf #%#x", uint32(w))
	case w.is(0xfffff01f, 0xd503201f):
		return hintName(w.bits(5, 7))
	case w.is(0xfe9ff800, 0xd61f0800), w.is(0xffff0000, 0xdac10000), w.is(0xffe0fc00, 0x9ac03000):
		return w.authenticationText()
	case w.is(0xff200400, 0xf8200400):
		return fmt.Sprintf("ldra%c %s, %s%s", 'a'+w.bits(23, 1), w.name(fieldD, true), w.addressText(in), w.letter(11, "!"))
	case w.is(0xffe00000, 0x1ee00000) && !w.is(0x3e7c00, 0x224000): // Not fcvt, which Armv8.0 has.
		return w.halfPrecisionText(in)
	case in.HasMem && in.Op != Address:
		return w.atomicText(in)
	}
	return ""
}

// halfPrecisionText spells arithmetic on halves by way of the same on singles.
func (w arm64Word) halfPrecisionText(in *Instruction) string {
	const precision = 3 << 22
	single := arm64Text(in, binary.LittleEndian.AppendUint32(nil, uint32(w&^precision)))
	if strings.HasPrefix(single, ".") {
		return ""
	}
	return strings.ReplaceAll(single, " s", " h")
}

func hintName(number uint32) string {
	return [128]string{
		7: "xpaclri", 8: "pacia1716", 10: "pacib1716", 12: "autia1716", 14: "autib1716", 20: "csdb",
		24: "paciaz", "paciasp", "pacibz", "pacibsp", "autiaz", "autiasp", "autibz", "autibsp",
		32: "bti", 34: "bti c", 36: "bti j", 38: "bti jc",
	}[number]
}

func (w arm64Word) authenticationText() string {
	d, n := w.name(fieldD, true), w.name(fieldN, true)
	switch {
	case w.is(0xffe0fc00, 0x9ac03000):
		return fmt.Sprintf("pacga %s, %s, %s", d, n, w.nameOrSP(fieldM))
	case w.is(0xffffc000, 0xdac10000):
		verb, key := [...]string{"pac", "aut"}[w.bits(12, 1)], [...]string{"ia", "ib", "da", "db"}[w.bits(10, 2)]
		if w.bit(13) {
			return fmt.Sprintf("%s%cz%c %s", verb, key[0], key[1], d)
		}
		return fmt.Sprintf("%s%s %s, %s", verb, key, d, w.nameOrSP(fieldN))
	case w.is(0xfffffbe0, 0xdac143e0):
		return fmt.Sprintf("xpac%c %s", "id"[w.bits(10, 1)], d)
	case w.is(0xffff0000, 0xdac10000):
		return ""
	}
	key := 'a' + w.bits(10, 1)
	switch {
	case w.bit(22):
		return fmt.Sprintf("reta%c", key)
	case w.bit(24):
		return fmt.Sprintf("b%sra%c %s, %s", w.letter(21, "l"), key, n, w.nameOrSP(fieldD))
	}
	return fmt.Sprintf("b%sra%cz %s", w.letter(21, "l"), key, n)
}

func (w arm64Word) addressText(in *Instruction) string {
	if in.Mem.Offset == 0 {
		return "[" + w.nameOrSP(fieldN) + "]"
	}
	return fmt.Sprintf("[%s, #%d]", w.nameOrSP(fieldN), in.Mem.Offset)
}

func (w arm64Word) atomicText(in *Instruction) string {
	width, wide := [...]string{"b", "h", "", ""}[w.bits(30, 2)], w.bits(30, 2) == 3
	var name string
	var operands []string
	switch s, t := w.name(fieldM, wide), w.name(fieldD, wide); {
	case w.is(0x3ffffc00, 0x38bfc000):
		name, operands = "ldapr"+width, []string{t}
	case w.is(0x3f20fc00, 0x38208000):
		name, operands = "swp"+w.letter(23, "a")+w.letter(22, "l")+width, []string{s, t}
	case w.is(0x3f208c00, 0x38200000):
		name = [...]string{"add", "clr", "eor", "set", "smax", "smin", "umax", "umin"}[w.bits(12, 3)] + w.letter(23, "a") + w.letter(22, "l") + width
		if w.reg(fieldD) == NoReg && !w.bit(23) {
			name, operands = "st"+name, []string{s}
		} else {
			name, operands = "ld"+name, []string{s, t}
		}
	case w.is(0x3fa07c00, 0x08a07c00):
		name, operands = "cas"+w.letter(22, "a")+w.letter(15, "l")+width, []string{s, t}
	case w.is(0xbfa07c00, 0x08207c00):
		name = "casp" + w.letter(22, "a") + w.letter(15, "l")
		for _, first := range [...]uint32{w.bits(fieldM, 5), w.bits(fieldD, 5)} {
			operands = append(operands, arm64Name(first, w.bit(30)), arm64Name(first+1, w.bit(30)))
		}
	case w.is(0x3fe00c00, 0x19000000):
		name, operands = "stlur"+width, []string{t}
	case w.is(0x3fe00c00, 0x19400000):
		name, operands = "ldapur"+width, []string{t}
	case w.is(0x3fa00c00, 0x19800000):
		name, operands = "ldapurs"+string("bhw?"[w.bits(30, 2)]), []string{w.name(fieldD, !w.bit(22))}
	default:
		return ""
	}
	return name + " " + strings.Join(append(operands, w.addressText(in)), ", ")
}
