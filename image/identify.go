package image

import (
	"bytes"
	"unicode/utf8"
)

// An UnsupportedError reports a file of a kind that is not read.
type UnsupportedError struct {
	What   string // Such as "a WebAssembly module".
	Advice string // What to do instead, or what can be read.
}

func (e *UnsupportedError) Error() string { return "it is " + e.What + "; " + e.Advice }

// ErrCore says that a file is an ELF core, which package process reads.
var ErrCore error = &UnsupportedError{"an ELF core dump", "name the program that it came from"}

const (
	adviceFormats = "only ELF and Mach-O executables and libraries are read"
	adviceCPUs    = "only 64-bit little-endian code for x86-64 and arm64 is read"
	adviceUnpack  = "unpack it, and name the folder or a binary inside"
	adviceMember  = "open it as a container, and choose an image in it"
)

// signatures are the files that get mistaken for a readable binary.
var signatures = [...]struct {
	offset       uint64
	magic        string
	what, advice string
}{
	{0, "\xce\xfa\xed\xfe", "a 32-bit Mach-O file", adviceCPUs},
	{0, "\xfe\xed\xfa\xce", "a 32-bit big-endian Mach-O file", adviceCPUs},
	{0, "\xfe\xed\xfa\xcf", "a big-endian Mach-O file", adviceCPUs},
	{0, "dyld_v", "a dyld shared cache", "extract a library from it first"},
	{0, "MZ", "a Windows PE file", adviceFormats},
	{0, "\x00asm", "a WebAssembly module", adviceFormats},
	{0, fatMagic, "a Java class file", adviceFormats},
	{0, "BC\xc0\xde", "LLVM bitcode", "link it first"},
	{0, "\xde\xc0\x17\x0b", "LLVM bitcode", "link it first"},
	{0, "\xe2\x9c\xa8\x0e", "a compiled Swift module (.swiftmodule)", "name the library that it describes"},
	{0, "--- !tapi-tbd", "a text-based library stub (.tbd)", "name the library that it describes"},
	{0, "!<arch>\ndebian-binary", "a Debian package", adviceUnpack},
	{0, "!<arch>\n", "a static archive", adviceMember},
	{0, "!<thin>\n", "a thin static archive, which only lists its objects", "name one of them, or their folder"},
	{0, "PK\x03\x04", "a zip archive", adviceMember},
	{0, "PK\x05\x06", "an empty zip archive", adviceFormats},
	{0, "\x1f\x8b", "gzip-compressed, as a .tar.gz or .tgz archive is", adviceUnpack},
	{0, "BZh", "bzip2-compressed, as a .tar.bz2 or .tbz archive is", adviceUnpack},
	{0, "\xfd7zXZ\x00", "xz-compressed, as a .tar.xz archive is", adviceUnpack},
	{0, "\x28\xb5\x2f\xfd", "zstd-compressed, as a .tar.zst archive is", adviceUnpack},
	{0, "xar!", "a xar archive or installer package", adviceUnpack},
	{257, "ustar", "a tar archive", adviceUnpack},
	{0, "\x00\x05\x16\x07", "an AppleDouble file of Finder metadata", `name the file without the "._"`},
	{0, "bplist", "a binary property list", adviceFormats},
	{0, "version https://git-lfs", "a Git LFS pointer", "run `git lfs pull` to get the file itself"},
	{0, "#!", "a script", "name the program that it runs"},
}

// identify says what data is, given that it is neither ELF nor 64-bit Mach-O.
func identify(data []byte) error {
	if len(data) == 0 {
		return &UnsupportedError{"empty", adviceFormats}
	}
	for _, s := range signatures {
		if string(clip(data, s.offset, uint64(len(s.magic)))) == s.magic {
			return &UnsupportedError{s.what, s.advice}
		}
	}
	if isText(data) {
		return &UnsupportedError{"a text file", adviceFormats}
	}
	return &UnsupportedError{"in an unknown format", adviceFormats}
}

func isText(data []byte) bool {
	const sampleSize = 1024
	sample := clip(data, 0, sampleSize)
	// The sample may end in the middle of a character.
	return bytes.IndexByte(sample, 0) < 0 && len(sample)-len(bytes.ToValidUTF8(sample, nil)) < utf8.UTFMax
}
