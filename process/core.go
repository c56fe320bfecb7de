package process

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/mmap"
	"github.com/bonnet/bonnet/memory"
)

// CoreOptions say where the binaries of a core are now. A core that
// [Process.Save] wrote needs none.
type CoreOptions struct {
	Executable string // The program, in place of the path in the core.
	Sysroot    string // A folder that stands for the root of the paths in the core.
}

// OpenCore opens an ELF core, as the kernel, gcore, qemu-user or [Process.Save]
// writes it. It fails without the right executable. A missing library, or
// memory that was cut off, is among the Problems.
func OpenCore(path string, opts CoreOptions) (*Process, error) {
	file, err := mmap.Open(path)
	if err != nil {
		return nil, err
	}
	p := &Process{closers: []func() error{file.Close}}
	c := &core{Process: p, CoreOptions: opts, path: path, data: file.Data}
	if err := memory.Guard(c.read); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), p.Close())
	}
	return p, nil
}

// A core is a Process that is being read from a file.
type core struct {
	*Process
	CoreOptions
	path string
	data []byte

	files []Mapping // From NT_FILE.
	saved []byte    // The note that Save adds.
	lost  []span    // Memory that lay past the end of the file.
}

const remedyCut = "copy it again, or make a new one with `ulimit -c unlimited` and room on the disk"

func (c *core) read() error {
	if err := c.readHeader(); err != nil {
		return err
	}
	headers := programHeaders(c.data)
	var size uint64
	for _, h := range headers {
		size = max(size, h.Off+h.Filesz)
	}
	if err := c.readNotes(headers); err != nil {
		return err
	}
	cut := size > uint64(len(c.data))
	switch {
	case len(c.Threads) == 0 && (cut || len(headers) == 0):
		return fmt.Errorf("the core is cut short at %d bytes, and its list of threads and files is lost; %s", len(c.data), remedyCut)
	case len(c.Threads) == 0:
		return errors.New("the core lists no thread; only cores of Linux processes can be read")
	case cut:
		c.problemf("the core is cut short, with %d of its %d bytes, so objects are missing; %s", len(c.data), size, remedyCut)
	}
	if err := c.readSegments(headers); err != nil {
		return err
	}
	if !cut && !slices.ContainsFunc(c.Threads, c.hasStack) {
		return errors.New("the core holds no stack or heap, as coredump_filter left out private memory; " +
			"run `echo 0x33 > /proc/PID/coredump_filter` and make a new one")
	}
	if err := c.findModules(); err != nil {
		if cut {
			return errors.Join(c.problems[0], err)
		}
		return err
	}
	// What was cut off must read as missing, and not as zeros or as the file.
	backing := slices.DeleteFunc(c.backing(), func(s span) bool {
		i := firstAfter(c.lost, s.start)
		return i < len(c.lost) && c.lost[i].start < s.end
	})
	p, dumped := c.Process, c.spans
	p.spans = overlay(dumped, backing)
	p.runs = sync.OnceValue(func() []span {
		if c.saved != nil {
			return p.writable(dumped)
		}
		return withoutZeros(p.writable(dumped))
	})
	return nil
}

func (c *core) hasStack(t Thread) bool {
	_, err := c.View(t.SP)
	return err == nil
}

// What cores are commonly compressed with.
const (
	magicZstd = "\x28\xb5\x2f\xfd"
	magicGzip = "\x1f\x8b"
	magicLZ4  = "\x04\x22\x4d\x18"
)

func (c *core) readHeader() error {
	begins := func(magic string) bool { return bytes.HasPrefix(c.data, []byte(magic)) }
	header, whole := decode[elf.Header64](c.data)
	switch {
	case begins(magicZstd), begins(magicGzip), begins(magicLZ4):
		return errors.New("it is compressed; unpack it first, or get it with `coredumpctl dump -o FILE`")
	case !begins(elf.ELFMAG):
		return errors.New("it is not the ELF core of a Linux process; make one with `bonnet heap save` or gcore")
	case !whole:
		return fmt.Errorf("the core is cut short within its header; %s", remedyCut)
	case elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64:
		return errNot64Bit
	case elf.Type(header.Type) != elf.ET_CORE:
		return errors.New("it is a program or library, not a core; run it and give its process id with -p, or give a core of it")
	}
	var err error
	c.Arch, err = archOf(header)
	return err
}

var errNot64Bit = errors.New("it is a 32-bit program, and only 64-bit x86-64 and arm64 programs can be read")

func archOf(header elf.Header64) (image.Arch, error) {
	switch machine := elf.Machine(header.Machine); machine {
	case elf.EM_X86_64:
		return image.AMD64, nil
	case elf.EM_AARCH64:
		return image.ARM64, nil
	default:
		return "", fmt.Errorf("it is for %s, and only x86-64 and arm64 can be read", strings.TrimPrefix(machine.String(), "EM_"))
	}
}

func (c *core) readNotes(headers []elf.Prog64) error {
	budget := len(c.data)
	for _, h := range headers {
		if elf.ProgType(h.Type) != elf.PT_NOTE {
			continue
		}
		data := clip(c.data, h.Off, h.Filesz)
		if budget -= len(data); budget < 0 {
			return errors.New("the core is damaged: its notes overlap")
		}
		for kind, note := range notes(data) {
			c.readNote(kind, note)
		}
	}
	return nil
}

func (c *core) readNote(kind noteKind, note []byte) {
	// A thread's other notes follow its status.
	thread := &Thread{}
	if len(c.Threads) > 0 {
		thread = &c.Threads[len(c.Threads)-1]
	}
	switch {
	case kind == noteStatus && len(note) > statusRegisters:
		t := Thread{ID: int(le.Uint32(note[statusThreadID:]))}
		if t.setRegisters(c.Arch, note[statusRegisters:]) {
			c.Threads = append(c.Threads, t)
		}
	case kind == noteVectors:
		thread.Vectors = note
	case kind == noteARMTLS && len(note) >= memory.WordSize:
		thread.ThreadPointer = memory.Address(le.Uint64(note))
	case kind == noteProcess && len(note) >= processInfoSize:
		c.PID = int(le.Uint32(note[processID:]))
	case kind == noteAuxv:
		c.auxv = note
	case kind == noteFiles:
		c.files = parseFiles(note)
	case kind == noteSaved:
		c.saved = note
	}
}

// readSegments makes the spans that the core holds, and the mappings.
func (c *core) readSegments(headers []elf.Prog64) error {
	slices.SortStableFunc(headers, func(a, b elf.Prog64) int { return cmp.Compare(a.Vaddr, b.Vaddr) })
	var total uint64
	for _, h := range headers {
		if elf.ProgType(h.Type) != elf.PT_LOAD || h.Memsz == 0 {
			continue
		}
		flags, start := elf.ProgFlag(h.Flags), memory.Address(h.Vaddr)
		c.Mappings = append(c.Mappings, Mapping{
			Start: start, End: start + memory.Address(h.Memsz),
			Read: flags&elf.PF_R != 0, Write: flags&elf.PF_W != 0, Execute: flags&elf.PF_X != 0,
		})
		size := min(h.Filesz, h.Memsz)
		data := clip(c.data, h.Off, size)
		end := start + memory.Address(len(data))
		if len(data) > 0 {
			c.spans = append(c.spans, span{start: start, end: end, data: data})
		}
		if uint64(len(data)) < size {
			c.lost = append(c.lost, span{start: end, end: start + memory.Address(size)})
		}
		if flags&elf.PF_W != 0 {
			total += uint64(len(data))
		}
	}
	if !inOrder(c.Mappings) || total > uint64(len(c.data)) {
		return errors.New("the core is damaged: its segments overlap")
	}
	c.nameMappings(c.files)
	return nil
}

// nameMappings gives the mappings their files, and adds the mappings of files
// that have no segment, as gcore leaves those out.
func (c *core) nameMappings(files []Mapping) {
	var absent []Mapping
	for _, file := range files {
		if m := c.MappingAt(file.Start); m != nil {
			m.Path, m.Offset = file.Path, file.Offset-uint64(file.Start-m.Start)
		} else {
			absent = append(absent, file)
		}
	}
	all := slices.Concat(absent, c.Mappings)
	slices.SortFunc(all, func(a, b Mapping) int { return cmp.Compare(a.Start, b.Start) })
	if inOrder(all) {
		c.Mappings = all
	} else {
		c.problemf("the core is damaged: its list of files overlaps its segments")
	}
}

// inOrder reports whether mappings ascend, with none empty and no overlap.
func inOrder(mappings []Mapping) bool {
	var end memory.Address
	for _, m := range mappings {
		if m.Start < end || m.End <= m.Start {
			return false
		}
		end = m.End
	}
	return true
}
