package process

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"time"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A manifest is what Save knows beyond a standard core. It is a note, in JSON.
type manifest struct {
	Mappings    []savedMapping
	Modules     []savedModule
	ThreadNames []string
	Problems    []string
	Pause       time.Duration
	Resident    uint64
}

// A savedMapping spells its addresses as numbers, which JSON can read back.
type savedMapping struct {
	Mapping
	Start, End uint64
}

// A savedModule locates a binary within the core.
type savedModule struct {
	Path               string
	Bias, Offset, Size uint64
}

// Save writes p as a standard ELF core that also holds its modules' files, so
// that [OpenCore] needs nothing else. Read-only segments point into those files.
func (p *Process) Save(w io.Writer) error {
	if p.held != nil {
		return errors.New("only a snapshot or a core can be saved")
	}
	// The header comes first, then the files, the memory, the notes and the segment table.
	var pieces [][]byte
	offset := uint64(smallestPage)
	place := func(data []byte) uint64 {
		at, padding := offset, zeros[:-len(data)&(smallestPage-1)]
		pieces = append(pieces, data, padding)
		offset += uint64(len(data) + len(padding))
		return at
	}
	saved := p.manifest()
	fileAt := map[*Module]uint64{}
	for _, m := range p.Modules {
		fileAt[m] = place(m.Image.Data)
		saved.Modules = append(saved.Modules, savedModule{m.Path, uint64(m.Bias), fileAt[m], uint64(len(m.Image.Data))})
	}
	headers := make([]elf.Prog64, 1)
	for _, s := range p.sparseSpans() {
		h := elf.Prog64{
			Type: uint32(elf.PT_LOAD), Flags: uint32(segmentFlags(p.MappingAt(s.start))),
			Vaddr: uint64(s.start), Memsz: s.size(), Filesz: uint64(len(s.data)), Align: 1,
		}
		if s.module != nil {
			h.Off = fileAt[s.module] + s.offset
		} else {
			h.Off = place(s.data)
		}
		headers = append(headers, h)
	}
	notes, err := p.encodeNotes(saved)
	if err != nil {
		return err
	}
	headers[0] = elf.Prog64{Type: uint32(elf.PT_NOTE), Off: place(notes), Filesz: uint64(len(notes)), Align: 4}

	out := bufio.NewWriter(w)
	out.Write(p.encodeHeader(offset, len(headers)))
	for _, piece := range pieces {
		out.Write(piece)
	}
	out.Write(appendRecord(nil, headers))
	return out.Flush()
}

// sparseSpans returns the spans without the zeros that gcore spells out.
func (p *Process) sparseSpans() []span {
	blank := slices.Clone(p.spans)
	for i, s := range blank {
		if m := p.MappingAt(s.start); m != nil && m.Write && !m.Shared && !m.IsFile() {
			blank[i].data = nil
		}
	}
	return overlay(p.runs(), blank)
}

func appendRecord(data []byte, record any) []byte {
	data, _ = binary.Append(data, le, record) // Every record here has a fixed size.
	return data
}

func segmentFlags(m *Mapping) elf.ProgFlag {
	flags := elf.PF_R
	if m != nil && m.Write {
		flags |= elf.PF_W
	}
	if m != nil && m.Execute {
		flags |= elf.PF_X
	}
	return flags
}

// encodeHeader returns the core's first page.
func (p *Process) encodeHeader(tableAt uint64, count int) []byte {
	header := elf.Header64{
		Type: uint16(elf.ET_CORE), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
		Ehsize: fileHeaderSize, Phoff: tableAt, Phentsize: programHeaderSize, Phnum: uint16(min(count, manyHeaders)),
	}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	if p.Arch == image.ARM64 {
		header.Machine = uint16(elf.EM_AARCH64)
	}
	var overflow elf.Section64
	if count >= manyHeaders {
		header.Shoff, header.Shentsize, header.Shnum = fileHeaderSize, sectionHeaderSize, 1
		overflow.Info = uint32(count)
	}
	page := appendRecord(appendRecord(nil, header), overflow)
	return append(page, zeros[len(page):smallestPage]...)
}

func (p *Process) manifest() *manifest {
	saved := &manifest{Pause: p.Pause, Resident: p.Resident}
	for _, m := range p.Mappings {
		saved.Mappings = append(saved.Mappings, savedMapping{m, uint64(m.Start), uint64(m.End)})
	}
	for _, t := range p.Threads {
		saved.ThreadNames = append(saved.ThreadNames, t.Name)
	}
	for _, problem := range p.problems {
		saved.Problems = append(saved.Problems, problem.Error())
	}
	return saved
}

func (p *Process) encodeNotes(saved *manifest) ([]byte, error) {
	info := make([]byte, processInfoSize)
	le.PutUint32(info[processID:], uint32(p.PID))
	copy(info[processName:processCommand-1], path.Base(p.Modules[0].Path))
	copy(info[processCommand:processInfoSize-1], p.Modules[0].Path)
	data := appendNote(nil, noteProcess, info)
	for _, t := range p.Threads {
		status := make([]byte, statusRegisters)
		le.PutUint32(status[statusThreadID:], uint32(t.ID))
		const validVectors = 1 // pr_fpvalid, with its padding, ends the record.
		data = appendNote(data, noteStatus, le.AppendUint64(appendRecord(status, t.Registers), validVectors))
		if t.Vectors != nil {
			data = appendNote(data, noteVectors, t.Vectors)
		}
		if p.Arch == image.ARM64 {
			data = appendNote(data, noteARMTLS, le.AppendUint64(nil, uint64(t.ThreadPointer)))
		}
	}
	data = appendNote(data, noteAuxv, p.auxv)
	data = appendNote(data, noteFiles, encodeFiles(p.Mappings))
	text, err := json.Marshal(saved)
	return appendNote(data, noteSaved, text), err
}

// readSaved restores what Save added to a core.
func (c *core) readSaved() error {
	var saved manifest
	if err := json.Unmarshal(c.saved, &saved); err != nil {
		return fmt.Errorf("the core is damaged: its list of binaries cannot be read: %w", err)
	}
	c.Pause, c.Resident, c.Mappings = saved.Pause, saved.Resident, nil
	for _, m := range saved.Mappings {
		m.Mapping.Start, m.Mapping.End = memory.Address(m.Start), memory.Address(m.End)
		c.Mappings = append(c.Mappings, m.Mapping)
	}
	if len(saved.Modules) == 0 || len(saved.Modules) > maxModules || !inOrder(c.Mappings) {
		return errors.New("the core is damaged: its list of binaries and mappings makes no sense")
	}
	for _, m := range saved.Modules {
		img, err := image.Parse(m.Path, clip(c.data, m.Offset, m.Size), image.Options{})
		if err != nil {
			return fmt.Errorf("the core is damaged: its copy of %w", err)
		}
		c.addModule(m.Path, img, memory.Address(m.Bias))
	}
	for i := range min(len(c.Threads), len(saved.ThreadNames)) {
		c.Threads[i].Name = saved.ThreadNames[i]
	}
	for _, problem := range saved.Problems {
		c.problemf("when the core was saved, %s", problem)
	}
	return nil
}
