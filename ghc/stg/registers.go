package stg

import (
	"strings"

	"github.com/bonnet/bonnet/code"
)

// Where the machine's registers are kept, from rts/include/stg/MachRegs.h.
const (
	regBase  = code.R13
	regSp    = code.RBP
	regHp    = code.R12
	regR1    = code.RBX
	regSpLim = code.R15
)

// offsetHpLim is that of rHpLim in StgRegTable.
const offsetHpLim = 856

// registerNames gives each register's spellings at 64, 32, 16 and 8 bits.
var registerNames = [...]struct {
	name      string
	spellings [4]string
}{
	{"BaseReg", [...]string{"r13", "r13d", "r13w", "r13b"}},
	{"Sp", [...]string{"rbp", "ebp", "bp", "bpl"}},
	{"Hp", [...]string{"r12", "r12d", "r12w", "r12b"}},
	{"SpLim", [...]string{"r15", "r15d", "r15w", "r15b"}},
	{"R1", [...]string{"rbx", "ebx", "bx", "bl"}},
	{"R2", [...]string{"r14", "r14d", "r14w", "r14b"}},
	{"R3", [...]string{"rsi", "esi", "si", "sil"}},
	{"R4", [...]string{"rdi", "edi", "di", "dil"}},
	{"R5", [...]string{"r8", "r8d", "r8w", "r8b"}},
	{"R6", [...]string{"r9", "r9d", "r9w", "r9b"}},
}

// baseFields are what BaseReg points at: StgRegTable, and before it StgFunTable, from
// rts/include/stg/Regs.h.
var baseFields = [...]struct {
	offset int64
	name   string
}{
	{-24, "EagerBlackholeInfo"}, {-16, "GCEnter1"}, {-8, "GCFun"},
	{0, "R1"}, {8, "R2"}, {16, "R3"}, {24, "R4"}, {32, "R5"}, {40, "R6"}, {48, "R7"}, {56, "R8"}, {64, "R9"}, {72, "R10"},
	{824, "L1"}, {832, "Sp"}, {840, "SpLim"}, {848, "Hp"}, {offsetHpLim, "HpLim"}, {864, "CCCS"},
	{872, "CurrentTSO"}, {880, "Nursery"}, {888, "CurrentNursery"}, {904, "HpAlloc"}, {912, "Ret"},
}

// NameRegisters rewrites the operands of in, as [code.Text] spells them, in terms of the
// STG machine. A part of a register has the suffix d, w or b.
func NameRegisters(in *code.Instruction, operands string) string {
	if in.HasMem && in.Mem.Base == regBase && in.Mem.Index == code.NoReg {
		for _, field := range baseFields {
			if field.offset == in.Mem.Offset {
				before, rest, _ := strings.Cut(operands, "[")
				_, after, _ := strings.Cut(rest, "]")
				operands = before + "[BaseReg." + field.name + "]" + after
			}
		}
	}
	var out strings.Builder
	for operands != "" {
		end := strings.IndexAny(operands, " ,[]+-*:")
		if end < 0 {
			end = len(operands)
		}
		end = max(end, 1)
		out.WriteString(registerName(operands[:end]))
		operands = operands[end:]
	}
	return out.String()
}

func registerName(word string) string {
	for _, r := range registerNames {
		for width, spelling := range r.spellings {
			if word == spelling {
				return r.name + [...]string{"", "d", "w", "b"}[width]
			}
		}
	}
	return word
}
