package image

import (
	"sort"

	"github.com/bonnet/bonnet/memory"
)

// A Segment is a range that the loader maps.
type Segment struct {
	Name     string // Empty in ELF.
	Address  memory.Address
	Size     uint64
	Offset   uint64 // Within [Image.Data].
	FileSize uint64 // The rest of Size is filled with zeros.

	Readable, Writable, Executable bool
}

// A Section is a named part of an image.
type Section struct {
	Name     string
	Segment  string // Empty in ELF.
	Address  memory.Address
	Size     uint64
	Offset   uint64 // Within [Image.Data].
	FileSize uint64 // Size, or 0 if the file holds none of its bytes.
	Loaded   bool   // It is in memory at run time; otherwise Address means nothing.
	Code     bool   // It holds instructions.

	relocated func() []byte // Its contents, in an object file.
}

// Contains reports whether addr lies in the section.
func (s *Section) Contains(addr memory.Address) bool {
	return s.Loaded && uint64(addr-s.Address) < s.Size
}

// Section returns the first section with the given name, or nil.
func (img *Image) Section(name string) *Section {
	for _, s := range img.Sections {
		if s.Name == name {
			return s
		}
	}
	return nil
}

// SectionAt returns the section that holds addr, or nil.
func (img *Image) SectionAt(addr memory.Address) *Section {
	after := sort.Search(len(img.loaded), func(i int) bool { return img.loaded[i].Address > addr })
	if after == 0 || !img.loaded[after-1].Contains(addr) {
		return nil
	}
	return img.loaded[after-1]
}

// Contents returns as many of a section's bytes as the file holds, borrowed.
// Those of an object file are relocated.
func (img *Image) Contents(s *Section) []byte {
	if s.relocated != nil {
		return s.relocated()
	}
	return img.part("section "+s.Name, s.Offset, s.FileSize)
}
