package process

import (
	"bytes"
	"debug/elf"
	"iter"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// Sizes from the System V gABI.
const (
	fileHeaderSize    = 64
	programHeaderSize = 56
	sectionHeaderSize = 64
	noteHeaderSize    = 12
	manyHeaders       = 0xffff // PN_XNUM: the count is in the first section's header.
)

// A noteKind is a note's owner and type.
type noteKind struct {
	owner string
	kind  elf.NType
}

// The notes of a Linux core, from <linux/elf.h>, and the one that Save adds.
var (
	noteStatus  = noteKind{"CORE", elf.NT_PRSTATUS}
	noteVectors = noteKind{"CORE", elf.NT_FPREGSET}
	noteProcess = noteKind{"CORE", elf.NT_PRPSINFO}
	noteAuxv    = noteKind{"CORE", 6}
	noteFiles   = noteKind{"CORE", 0x46494c45}
	noteARMTLS  = noteKind{"LINUX", 0x401}
	noteSaved   = noteKind{"BONNET", 0x424e5431}
)

// Offsets in elf_prstatus and elf_prpsinfo, from <sys/procfs.h>.
const (
	statusThreadID  = 32
	statusRegisters = 112

	processID       = 24
	processName     = 40
	processCommand  = 56
	processInfoSize = 136
)

// notes yields each whole note in data.
func notes(data []byte) iter.Seq2[noteKind, []byte] {
	return func(yield func(noteKind, []byte) bool) {
		for len(data) >= noteHeaderSize {
			ownerSize, size := uint64(le.Uint32(data)), uint64(le.Uint32(data[4:]))
			start := noteHeaderSize + alignNote(ownerSize)
			body := clip(data, start, size)
			kind := noteKind{cString(clip(data, noteHeaderSize, ownerSize)), elf.NType(le.Uint32(data[8:]))}
			if uint64(len(body)) < size || !yield(kind, body) {
				return
			}
			data = clip(data, start+alignNote(size), uint64(len(data)))
		}
	}
}

func appendNote(data []byte, kind noteKind, body []byte) []byte {
	owner := []byte(kind.owner + "\x00")
	data = le.AppendUint32(data, uint32(len(owner)))
	data = le.AppendUint32(data, uint32(len(body)))
	data = le.AppendUint32(data, uint32(kind.kind))
	for _, field := range [][]byte{owner, body} {
		data = append(append(data, field...), zeros[:-len(field)&3]...)
	}
	return data
}

func alignNote(n uint64) uint64 { return (n + 3) &^ 3 }

func cString(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

// An NT_FILE note is a fileTable, its fileRanges, and then their names.
type (
	fileTable struct{ Count, PageSize uint64 }
	fileRange struct {
		Start, End memory.Address
		Page       uint64
	}
)

const (
	fileTableSize = 16
	fileRangeSize = 24
)

// deletedSuffix is what the kernel adds to the path of a file that has gone.
const deletedSuffix = " (deleted)"

// parseFiles decodes an NT_FILE note, which does not give protections.
func parseFiles(note []byte) (files []Mapping) {
	table, ok := decode[fileTable](note)
	if !ok || table.Count > uint64(len(note)-fileTableSize)/fileRangeSize {
		return nil
	}
	names := string(note[fileTableSize+table.Count*fileRangeSize:])
	for i := range table.Count {
		r, _ := decode[fileRange](note[fileTableSize+i*fileRangeSize:])
		var name string
		name, names, _ = strings.Cut(names, "\x00")
		files = append(files, Mapping{
			Start: r.Start, End: r.End, Read: true,
			Path: strings.TrimSuffix(name, deletedSuffix), Offset: r.Page * table.PageSize,
		})
	}
	return files
}

func encodeFiles(mappings []Mapping) []byte {
	var ranges, names []byte
	for _, m := range mappings {
		if m.IsFile() {
			ranges = appendRecord(ranges, fileRange{m.Start, m.End, m.Offset / smallestPage})
			names = append(append(names, m.Path...), 0)
		}
	}
	table := appendRecord(nil, fileTable{uint64(len(ranges) / fileRangeSize), smallestPage})
	return append(append(table, ranges...), names...)
}
