package image

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// elfFile holds what the headers say about the tables. The records are those of
// the System V gABI, as debug/elf declares them.
type elfFile struct {
	*Image
	headers    []elf.Section64 // By section index; Sections leaves out the first.
	dynamic    map[elf.DynTag]uint64
	frameIndex memory.Address // Of .eh_frame_hdr; 0 if there is none.
}

func parseELF(img *Image) (tables, error) {
	header, ok := decode[elf.Header64](img.Data)
	switch {
	case len(img.Data) > elf.EI_CLASS && elf.Class(img.Data[elf.EI_CLASS]) == elf.ELFCLASS32:
		return nil, &UnsupportedError{"a 32-bit ELF file", adviceCPUs}
	case !ok:
		return nil, errors.New("its ELF header is cut short")
	case elf.Data(header.Ident[elf.EI_DATA]) == elf.ELFDATA2MSB:
		return nil, &UnsupportedError{"a big-endian ELF file", adviceCPUs}
	}
	switch machine := elf.Machine(header.Machine); machine {
	case elf.EM_X86_64:
		img.Arch = AMD64
	case elf.EM_AARCH64:
		img.Arch = ARM64
	default:
		return nil, &UnsupportedError{"an ELF file for " + strings.TrimPrefix(machine.String(), "EM_"), adviceCPUs}
	}
	switch fileType := elf.Type(header.Type); fileType {
	case elf.ET_EXEC:
		img.Kind = Executable
	case elf.ET_DYN:
		img.Kind = Library // Until its other headers say otherwise.
	case elf.ET_REL:
		img.Kind = Object
	case elf.ET_CORE:
		return nil, ErrCore
	default:
		return nil, &UnsupportedError{fmt.Sprintf("an ELF file of type %#x", header.Type), adviceFormats}
	}
	img.Format, img.Slice, img.Entry = ELF, string(img.Arch), memory.Address(header.Entry)

	f := &elfFile{Image: img}
	f.readSections(header)
	if img.Kind == Object && len(img.Sections) > 0 {
		return f.linkObject()
	}
	if text := f.Section(".text"); text != nil && text.Size > 0 && text.FileSize == 0 {
		img.Kind = DebugFile
	}
	f.readProgramHeaders(header)
	if len(img.Segments) == 0 && len(img.Sections) == 0 {
		return nil, errors.New("its ELF headers are cut short or damaged: they describe no segment or section")
	}
	return f, nil
}

// readTable decodes count records, or as many as the file holds.
func readTable[T any](img *Image, what string, offset, count uint64, entrySize uint16) []T {
	var entry T
	size := binary.Size(entry)
	if count > 0 && int(entrySize) != size {
		img.problemf("%s has entries of %d bytes, not %d", what, entrySize, size)
		return nil
	}
	data := img.part(what, offset, min(count, math.MaxUint32)*uint64(size))
	table := make([]T, len(data)/size)
	_, _ = binary.Decode(data, le, table) // The table is sized to fit.
	return table
}

func (f *elfFile) readProgramHeaders(header elf.Header64) {
	const what = "the table of program headers"
	var dynamic []byte
	for _, p := range readTable[elf.Prog64](f.Image, what, header.Phoff, uint64(header.Phnum), header.Phentsize) {
		switch elf.ProgType(p.Type) {
		case elf.PT_LOAD:
			if len(f.Segments) == 0 {
				f.Base = memory.Address(p.Vaddr - p.Off)
			}
			flags := elf.ProgFlag(p.Flags)
			f.Segments = append(f.Segments, &Segment{
				Address: memory.Address(p.Vaddr), Size: p.Memsz, Offset: p.Off, FileSize: p.Filesz,
				Readable: flags&elf.PF_R != 0, Writable: flags&elf.PF_W != 0, Executable: flags&elf.PF_X != 0,
			})
		case elf.PT_DYNAMIC:
			dynamic = f.part("the dynamic section", p.Off, p.Filesz)
		case elf.PT_INTERP:
			f.Interpreter = paddedString(clip(f.Data, p.Off, min(p.Filesz, maxPath)))
		case elf.PT_NOTE:
			f.readNotes(clip(f.Data, p.Off, min(p.Filesz, maxNotes)), p.Align)
		case elf.PT_GNU_EH_FRAME:
			f.frameIndex = memory.Address(p.Vaddr)
		}
	}
	if f.Kind == DebugFile {
		f.Interpreter = ""
		return
	}
	f.readDynamic(dynamic)
	// Some libraries, such as glibc, can also be run. They have a soname.
	if elf.DynFlag1(f.dynamic[elf.DT_FLAGS_1])&elf.DF_1_PIE != 0 || f.Interpreter != "" && f.InstallName == "" {
		f.Kind = Executable
	}
}

func (f *elfFile) readSections(header elf.Header64) {
	if header.Shoff == 0 {
		return
	}
	// Numbers that do not fit in the header are kept in the first section's.
	first, _ := decode[elf.Section64](tail(f.Data, header.Shoff))
	count, namesIndex := cmp.Or(uint64(header.Shnum), first.Size), uint32(header.Shstrndx)
	if elf.SectionIndex(namesIndex) == elf.SHN_XINDEX {
		namesIndex = first.Link
	}
	f.headers = readTable[elf.Section64](f.Image, "the table of section headers", header.Shoff, count, header.Shentsize)
	if len(f.headers) == 0 {
		return
	}
	names := newStringTable(f.sectionData("the table of section names", namesIndex))
	unnamed := 0
	for _, raw := range f.headers[1:] {
		name, ok := names.at(uint64(raw.Name))
		if !ok {
			unnamed++
		}
		f.Sections = append(f.Sections, elfSection(strings.Clone(name), raw))
	}
	f.reportUnnamed("the table of section headers", unnamed)
}

func elfSection(name string, raw elf.Section64) *Section {
	flags := elf.SectionFlag(raw.Flags)
	s := &Section{
		Name: name, Address: memory.Address(raw.Addr), Size: raw.Size, Offset: raw.Off, FileSize: raw.Size,
		Loaded: flags&elf.SHF_ALLOC != 0, Code: flags&elf.SHF_EXECINSTR != 0,
	}
	if elf.SectionType(raw.Type) == elf.SHT_NOBITS {
		s.FileSize = 0
		// .tbss exists once a thread, and its address is the next section's.
		s.Loaded = s.Loaded && flags&elf.SHF_TLS == 0
	}
	return s
}

func (f *elfFile) sectionData(what string, index uint32) []byte {
	if index == 0 || uint64(index) >= uint64(len(f.headers)) {
		return nil
	}
	return f.part(what, f.headers[index].Off, f.headers[index].Size)
}

// Limits far above real use, as each of many headers could name the whole file.
const (
	maxPath  = 4096
	maxNotes = 1 << 16
)
