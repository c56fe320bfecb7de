package image

import "debug/elf"

func elfForm(arch Arch, kind uint32) form {
	if arch == AMD64 {
		return amd64ELFForm(elf.R_X86_64(kind))
	}
	return arm64ELFForm(elf.R_AARCH64(kind))
}

// amd64ELFForm follows the System V psABI for x86-64.
func amd64ELFForm(kind elf.R_X86_64) form {
	switch kind {
	case elf.R_X86_64_64:
		return form{field: field64}
	case elf.R_X86_64_32, elf.R_X86_64_32S:
		return form{field: field32}
	case elf.R_X86_64_PC64:
		return form{field64, fromHere}
	case elf.R_X86_64_PC32, elf.R_X86_64_PLT32, elf.R_X86_64_GOTPC32:
		return form{field32, fromHere}
	case elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX,
		elf.R_X86_64_TLSGD, elf.R_X86_64_TLSLD, elf.R_X86_64_GOTTPOFF, elf.R_X86_64_GOTPC32_TLSDESC:
		return form{field32, fromHere | viaGOT}
	case elf.R_X86_64_NONE, elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64, elf.R_X86_64_TPOFF32, elf.R_X86_64_TLSDESC_CALL:
		return form{field: fieldIgnored}
	}
	return form{}
}

// The types of "ELF for the Arm 64-bit Architecture" that debug/elf does not name.
const (
	arm64PLT32      elf.R_AARCH64 = 314
	arm64GOTPCRel32 elf.R_AARCH64 = 315

	arm64FirstTLS, arm64LastTLS elf.R_AARCH64 = 512, 1023
)

func arm64ELFForm(kind elf.R_AARCH64) form {
	switch kind {
	case elf.R_AARCH64_ABS64:
		return form{field: field64}
	case elf.R_AARCH64_ABS32:
		return form{field: field32}
	case elf.R_AARCH64_PREL64:
		return form{field64, fromHere}
	case elf.R_AARCH64_PREL32, arm64PLT32:
		return form{field32, fromHere}
	case arm64GOTPCRel32:
		return form{field32, fromHere | viaGOT}
	case elf.R_AARCH64_CALL26, elf.R_AARCH64_JUMP26:
		return form{fieldBranch26, fromHere}
	case elf.R_AARCH64_CONDBR19, elf.R_AARCH64_LD_PREL_LO19:
		return form{fieldBranch19, fromHere}
	case elf.R_AARCH64_GOT_LD_PREL19:
		return form{fieldBranch19, fromHere | viaGOT}
	case elf.R_AARCH64_TSTBR14:
		return form{fieldBranch14, fromHere}
	case elf.R_AARCH64_ADR_PREL_LO21:
		return form{fieldADR, fromHere}
	case elf.R_AARCH64_ADR_PREL_PG_HI21, elf.R_AARCH64_ADR_PREL_PG_HI21_NC:
		return form{field: fieldPage}
	case elf.R_AARCH64_ADR_GOT_PAGE:
		return form{fieldPage, viaGOT}
	case elf.R_AARCH64_ADD_ABS_LO12_NC, elf.R_AARCH64_LDST8_ABS_LO12_NC, elf.R_AARCH64_LDST16_ABS_LO12_NC,
		elf.R_AARCH64_LDST32_ABS_LO12_NC, elf.R_AARCH64_LDST64_ABS_LO12_NC, elf.R_AARCH64_LDST128_ABS_LO12_NC:
		return form{field: fieldPageOffset}
	case elf.R_AARCH64_LD64_GOT_LO12_NC:
		return form{fieldPageOffset, viaGOT}
	}
	if kind == elf.R_AARCH64_NONE || arm64FirstTLS <= kind && kind <= arm64LastTLS {
		return form{field: fieldIgnored}
	}
	return form{}
}
