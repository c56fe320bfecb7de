package image

import (
	"bytes"
	"debug/elf"
	"fmt"
)

// A compressed section may unpack to maxExpansion times the size of its file, plus
// freeInflation, up to maxInflated. DWARF shrinks to about a quarter, but zeros to almost nothing.
const (
	maxExpansion  = 32
	freeInflation = 16 << 20
	maxInflated   = 2 << 30
)

func (f *elfFile) debugSection(name string) ([]byte, error) {
	for i, s := range f.Sections {
		if s.FileSize == 0 {
			continue
		}
		plain := s.relocated != nil || !f.isCompressed(uint32(i+1)) // Relocating unpacks it.
		switch {
		case s.Name == ".debug_"+name && plain:
			return f.Contents(s), nil
		case s.Name == ".debug_"+name, s.Name == ".zdebug_"+name && s.relocated == nil:
			return f.inflate(i + 1)
		}
	}
	return nil, nil
}

func (f *elfFile) isCompressed(index uint32) bool {
	return elf.SectionFlag(f.headers[index].Flags)&elf.SHF_COMPRESSED != 0
}

// inflate unpacks a section through debug/elf, which has both zlib and zstd.
func (f *elfFile) inflate(index int) ([]byte, error) {
	file, err := elf.NewFile(bytes.NewReader(f.Data))
	if err != nil {
		return nil, err
	}
	section := file.Sections[index]
	section.Open() // This reads the size from the header of a .zdebug section.
	if limit := min(maxExpansion*uint64(len(f.Data))+freeInflation, maxInflated); section.Size > limit {
		return nil, fmt.Errorf("%s would unpack to %d bytes, and the limit is %d", section.Name, section.Size, limit)
	}
	return section.Data()
}
