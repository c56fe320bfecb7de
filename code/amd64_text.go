package code

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

func amd64Text(in *Instruction, encoding []byte) string {
	var f amd64Format
	if in.Op == Invalid || !f.parse(encoding) {
		return ""
	}
	if text := f.ownText(in, encoding); text != "" {
		return text
	}
	if f.vectorSize != 0 && !f.hasMem { // x86asm takes no prefix before VEX, where one is only padding.
		encoding = encoding[f.opcodeAt:]
	}
	inst, err := x86asm.Decode(encoding, 64)
	if err != nil || inst.Op == 0 || inst.Len != len(encoding) {
		return ""
	}
	text := x86asm.IntelSyntax(inst, uint64(in.Address), nil)
	text = strings.Replace(strings.TrimPrefix(text, "data16 "), "_xmm ", " ", 1)
	if f.relative || f.mem.Index != NoReg && f.vectorSize == 0 && !f.shortAddress {
		before, rest, _ := strings.Cut(text, "[")
		_, after, _ := strings.Cut(rest, "]")
		text = before + in.Mem.amd64Text() + after
	}
	switch {
	case in.Op == Const && in.Constant > 0: // x86asm would extend a sign that the register does not.
		text = fmt.Sprintf("%s %#x", text[:strings.LastIndexByte(text, ' ')], in.Constant)
	case in.Op == Address:
		text = strings.Replace(text, "ptr ", "", 1)
	case in.IsDirect() || f.isConditional():
		// Compilers write je and ja, where x86asm's Intel syntax has jz and jnbe.
		operands := text[strings.IndexByte(text, ' ')+1:]
		if in.IsDirect() {
			operands = in.Target.String()
		}
		text = strings.ToLower(inst.Op.String()) + " " + operands
	}
	return text
}

// isConditional reports whether the instruction is a cmov or a set.
func (f *amd64Format) isConditional() bool {
	return f.opcodeMap == map0F && f.vectorSize == 0 && (f.opcode&0xf0 == 0x40 || f.opcode&0xf0 == 0x90)
}

// An amd64Form is an instruction that x86asm lacks. Its operands are lettered:
// r is ModRM's register, m its other operand, v VEX's register and i the constant.
// Capitals are vectors.
type amd64Form struct {
	vex                       bool
	opcodeMap, prefix, opcode byte
	digit                     int8 // -1 if it is not one of a group.
	name, operands            string
}

var amd64Forms = [...]amd64Form{
	{false, map0F38, prefix66, 0xf6, -1, "adcx", "rm"},
	{false, map0F38, prefixF3, 0xf6, -1, "adox", "rm"},
	{false, map0F, 0, 0xc7, 7, "rdseed", "m"},
	{false, map0F38, 0, 0xc8, -1, "sha1nexte", "RM"},
	{false, map0F38, 0, 0xc9, -1, "sha1msg1", "RM"},
	{false, map0F38, 0, 0xca, -1, "sha1msg2", "RM"},
	{false, map0F38, 0, 0xcb, -1, "sha256rnds2", "RM"},
	{false, map0F38, 0, 0xcc, -1, "sha256msg1", "RM"},
	{false, map0F38, 0, 0xcd, -1, "sha256msg2", "RM"},
	{false, map0F3A, 0, 0xcc, -1, "sha1rnds4", "RMi"},
	{true, map0F38, 0, 0xf2, -1, "andn", "rvm"},
	{true, map0F38, 0, 0xf3, 1, "blsr", "vm"},
	{true, map0F38, 0, 0xf3, 2, "blsmsk", "vm"},
	{true, map0F38, 0, 0xf3, 3, "blsi", "vm"},
	{true, map0F38, 0, 0xf5, -1, "bzhi", "rmv"},
	{true, map0F38, prefixF3, 0xf5, -1, "pext", "rvm"},
	{true, map0F38, prefixF2, 0xf5, -1, "pdep", "rvm"},
	{true, map0F38, prefixF2, 0xf6, -1, "mulx", "rvm"},
	{true, map0F38, 0, 0xf7, -1, "bextr", "rmv"},
	{true, map0F38, prefix66, 0xf7, -1, "shlx", "rmv"},
	{true, map0F38, prefixF3, 0xf7, -1, "sarx", "rmv"},
	{true, map0F38, prefixF2, 0xf7, -1, "shrx", "rmv"},
	{true, map0F3A, prefixF2, 0xf0, -1, "rorx", "rmi"},
}

// ownText spells the instructions that x86asm lacks or gets wrong.
func (f *amd64Format) ownText(in *Instruction, encoding []byte) string {
	switch {
	case string(encoding) == "\xf3\x0f\x1e\xfa":
		return "endbr64"
	case string(encoding) == "\xcc":
		return "int3"
	case in.Op == Nop && (f.opcode == 0x1f || f.opcode == 0x90 && f.prefix != prefixF3):
		return "nop" // Its operand and prefixes only make it longer.
	case f.opcodeMap == mapPlain || f.evex:
		return ""
	case f.opcodeMap == map0F && f.opcode == 0x77 && f.vectorSize == 16:
		return "vzeroupper"
	case f.opcodeMap == map0F && f.opcode == 0x77 && f.vectorSize == 32:
		return "vzeroall"
	}
	for _, form := range &amd64Forms {
		if form.opcode == f.opcode && form.opcodeMap == f.opcodeMap && form.prefix == f.prefix &&
			form.vex == (f.vectorSize != 0) && (form.digit < 0 || byte(form.digit) == f.digit()) {
			operands := make([]string, len(form.operands))
			for i, letter := range form.operands {
				operands[i] = f.operandText(in, letter)
			}
			return form.name + " " + strings.Join(operands, ", ")
		}
	}
	return ""
}

func (f *amd64Format) operandText(in *Instruction, letter rune) string {
	first, width := x86asm.EAX, "dword"
	if f.rex&rexW != 0 {
		first, width = x86asm.RAX, "qword"
	}
	number := f.rm
	switch letter {
	case 'i':
		return fmt.Sprintf("%#x", byte(f.constant))
	case 'r', 'R':
		number = f.reg
	case 'v':
		number = f.extra
	case 'm':
		if f.hasMem {
			return width + " ptr " + in.Mem.amd64Text()
		}
	case 'M':
		if f.hasMem {
			return "xmmword ptr " + in.Mem.amd64Text()
		}
	}
	if letter == 'R' || letter == 'M' {
		return fmt.Sprintf("xmm%d", number)
	}
	return amd64RegisterName(first + x86asm.Reg(number))
}

func amd64RegisterName(r x86asm.Reg) string {
	return strings.ToLower(strings.Replace(r.String(), "L", "D", 1)) // x86asm calls r8d R8L.
}

func (m Memory) amd64Text() string {
	var terms []string
	if m.Base != NoReg {
		terms = append(terms, amd64RegisterName(x86asm.RAX+x86asm.Reg(m.Base-RAX)))
	}
	if m.Index != NoReg {
		index := fmt.Sprintf("%s*%d", amd64RegisterName(x86asm.RAX+x86asm.Reg(m.Index-RAX)), m.Scale)
		terms = append(terms, strings.TrimSuffix(index, "*1"))
	}
	if m.Offset != 0 || terms == nil {
		terms = append(terms, fmt.Sprintf("%#x", m.Offset))
	}
	return "[" + strings.Replace(strings.Join(terms, "+"), "+-", "-", 1) + "]"
}
