package image

import (
	"debug/macho"
	"fmt"
	"strings"
)

// An Arch is an instruction set.
type Arch string

// The instruction sets that can be read.
const (
	AMD64 Arch = "x86_64"
	ARM64 Arch = "arm64" // With or without pointer authentication.
)

// sliceName turns other tools' names for an architecture into Apple's.
func sliceName(arch string) string {
	switch arch = strings.ToLower(arch); arch {
	case "amd64", "x86-64", "x64":
		return string(AMD64)
	case "aarch64":
		return string(ARM64)
	}
	return arch
}

// CPU types and subtypes, from <mach/machine.h>.
const (
	cpuARM64ILP32     = 0x0200000c
	cpuSubtypeMask    = 0x00ffffff
	cpuSubtypeARM64E  = 2
	cpuSubtypeHaswell = 8
)

// machOArch returns a CPU's name, and its instruction set if that can be read.
func machOArch(cpu macho.Cpu, subtype uint32) (name string, arch Arch) {
	switch subtype &= cpuSubtypeMask; {
	case cpu == macho.CpuArm64 && subtype == cpuSubtypeARM64E:
		return "arm64e", ARM64
	case cpu == macho.CpuArm64:
		return "arm64", ARM64
	case cpu == macho.CpuAmd64 && subtype == cpuSubtypeHaswell:
		return "x86_64h", AMD64
	case cpu == macho.CpuAmd64:
		return "x86_64", AMD64
	case cpu == macho.Cpu386:
		return "i386", ""
	case cpu == cpuARM64ILP32:
		return "arm64_32", ""
	case cpu == macho.CpuArm, cpu == macho.CpuPpc, cpu == macho.CpuPpc64:
		return strings.ToLower(strings.TrimPrefix(cpu.String(), "Cpu")), ""
	}
	return fmt.Sprintf("CPU type %#x", uint32(cpu)), ""
}

func missingSlice(wanted string, held []string) error {
	return fmt.Errorf("it holds no %s code, only %s", wanted, strings.Join(held, ", "))
}
