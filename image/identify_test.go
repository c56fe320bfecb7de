package image

import (
	"debug/elf"
	"errors"
	"strings"
	"testing"
)

func elfHeader(class elf.Class, order elf.Data, kind elf.Type, machine elf.Machine) string {
	header := elf.Header64{Type: uint16(kind), Machine: uint16(machine)}
	copy(header.Ident[:], pack(elf.ELFMAG, class, order))
	return string(pack(header))
}

func TestUnreadFormatsAreNamed(t *testing.T) {
	for want, data := range map[string]string{
		"empty":                      "",
		"text file":                  strings.Repeat("é", 1000),
		"script":                     "#!/bin/sh\n",
		"Git LFS pointer":            "version https://git-lfs.github.com/spec/v1\n",
		"Windows PE":                 "MZ\x90\x00",
		"WebAssembly":                "\x00asm\x01\x00\x00\x00",
		"Java class":                 "\xca\xfe\xba\xbe\x00\x00\x00\x41",
		"dyld shared cache":          "dyld_v1  arm64e\x00",
		"LLVM bitcode":               "BC\xc0\xde",
		"static archive":             "!<arch>\n",
		"zip archive":                "PK\x03\x04",
		"tar archive":                strings.Repeat("\x00", 257) + "ustar",
		"unknown format":             "\x01\x02\x00\x03",
		"32-bit Mach-O":              "\xce\xfa\xed\xfe",
		"fat Mach-O file for i386":   "\xca\xfe\xba\xbe\x00\x00\x00\x01\x00\x00\x00\x07" + strings.Repeat("\x00", 16),
		"encrypted by the App Store": string(handmade(nil, nil, command(cmdEncryption, []uint32{0, 0, 1, 0}))),
		"32-bit ELF":                 elfHeader(elf.ELFCLASS32, elf.ELFDATA2LSB, elf.ET_EXEC, elf.EM_386),
		"big-endian ELF":             elfHeader(elf.ELFCLASS64, elf.ELFDATA2MSB, elf.ET_EXEC, elf.EM_S390),
		"ELF file for RISCV":         elfHeader(elf.ELFCLASS64, elf.ELFDATA2LSB, elf.ET_EXEC, elf.EM_RISCV),
		"ELF core dump":              elfHeader(elf.ELFCLASS64, elf.ELFDATA2LSB, elf.ET_CORE, elf.EM_X86_64),
	} {
		_, err := Parse("file", []byte(data), Options{})
		if unsupported, ok := errors.AsType[*UnsupportedError](err); !ok || !strings.Contains(unsupported.What, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWideFatHeader(t *testing.T) {
	const header = "\xca\xfe\xba\xbf\x00\x00\x00\x01" + "\x01\x00\x00\x0c\x80\x00\x00\x02" +
		"\x00\x00\x00\x00\x00\x00\x00\x28" + "\x00\x00\x00\x00\x00\x00\x04\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00"
	file := pack(header, handmade(nil, nil))
	if img := parse(t, file); img.Slice != "arm64e" || len(img.Data) != tableOffset {
		t.Errorf("got %d bytes of %s", len(img.Data), img.Slice)
	}
	if _, err := Parse("file", file, Options{Arch: "x86_64"}); err == nil || err.Error() != "file: it holds no x86_64 code, only arm64e" {
		t.Errorf("got %v", err)
	}
}
