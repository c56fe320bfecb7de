package code

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Functions returns all the functions of an image in order, without the linker's
// stubs. The known ones are given in order; one of size 0 is a start whose end is
// not known. The code that they leave uncovered goes through [Sweep].
func Functions(img *image.Image, known []image.Function) []image.Function {
	functions := make([]image.Function, 0, len(known))
	for _, section := range Sections(img) {
		end := section.Address.Add(int64(len(img.Contents(section))))
		covered := section.Address
		if n := len(functions); n > 0 { // Only in a damaged file do sections overlap.
			covered = max(covered, functions[n-1].End())
		}
		first, _ := slices.BinarySearchFunc(known, covered, func(f image.Function, addr memory.Address) int {
			return cmp.Compare(f.Address, addr)
		})
		for _, f := range known[first:] {
			if f.Address >= end {
				break
			} else if f.Address < covered {
				continue
			}
			functions = Sweep(functions, img, covered, f.Address)
			f.Size = min(f.Size, uint64(end-f.Address))
			if covered = f.End(); f.Size > 0 {
				functions = append(functions, f)
			}
		}
		functions = Sweep(functions, img, covered, end)
	}
	return functions
}

// Sections returns the sections that hold functions, in order.
func Sections(img *image.Image) (sections []*image.Section) {
	for _, s := range img.Sections {
		if s.Code && s.Loaded && s.FileSize > 0 && !holdsStubs(s.Name) {
			sections = append(sections, s)
		}
	}
	slices.SortFunc(sections, func(a, b *image.Section) int { return cmp.Compare(a.Address, b.Address) })
	return sections
}

// Sweep appends to dst the functions that seem to lie from start up to end. One
// starts after an instruction that does not go on, where something calls it, or
// where it is aligned and no branch or jump table leads past.
func Sweep(dst []image.Function, img *image.Image, start, end memory.Address) []image.Function {
	if start >= end {
		return dst
	}
	s := sweep{image: img, text: Bytes(img, image.Function{Address: start, Size: uint64(end - start)}), start: start, end: end}
	if !s.hasCode() {
		return dst
	}
	s.survey()
	return s.split(dst)
}

// A sweep is one stretch of code in which no function's bounds are recorded.
type sweep struct {
	image      *image.Image
	text       []byte
	start, end memory.Address
	marks      []mark // For each byte of text.
}

type mark uint8

const (
	markInstruction mark = 1 << iota
	markEntry            // It is called, or its address is taken.
	markCase             // A jump table leads to it.
)

func (s *sweep) isPadding(in *Instruction) bool {
	const int3, arm64Nop = 0xcc, "\x1f\x20\x03\xd5"
	b := s.text[in.Address-s.start:][:in.Len]
	if s.image.Arch == image.AMD64 {
		return in.Op == Nop && b[0] != 0xf3 || b[0] == int3 || slices.Max(b) == 0 // endbr64 starts with f3.
	}
	if string(b) != arm64Nop { // Hints other than nop start functions.
		return slices.Max(b) == 0
	}
	// A linker leaves a nop in place of an adrp that it has made needless.
	for next := range All(image.ARM64, s.text[in.Next()-s.start:], in.Next()) {
		_, absolute := next.Absolute()
		return !absolute || next.Shift != 0
	}
	return true
}

func (s *sweep) hasCode() bool {
	for in := range All(s.image.Arch, s.text, s.start) {
		if !s.isPadding(in) {
			return true
		}
	}
	return false
}

func (s *sweep) has(addr memory.Address, m mark) bool {
	return uint64(addr-s.start) < uint64(len(s.marks)) && s.marks[addr-s.start]&m != 0
}

func (s *sweep) survey() {
	s.marks = make([]mark, len(s.text))
	for in := range All(s.image.Arch, s.text, s.start) {
		s.marks[in.Address-s.start] |= markInstruction
		target := in.Target
		if in.Op == Address && s.image.Arch == image.AMD64 { // On arm64 it may be a jump table's base.
			target, _ = in.Absolute()
		} else if in.Op != Call {
			continue
		}
		if uint64(target-s.start) < uint64(len(s.marks)) {
			s.marks[target-s.start] |= markEntry
		}
	}
}

func (s *sweep) split(dst []image.Function) []image.Function {
	first := len(dst)
	var reach, table memory.Address // The last place that the function branches to, and its last jump table.
	var last Instruction
	var padded, trapped bool
	for in := range All(s.image.Arch, s.text, s.start) {
		if s.isPadding(in) && !s.has(in.Address, markEntry) {
			padded, trapped = true, trapped || in.Op == Trap
			continue
		}
		// A function may end in a call that does not return, or in nothing at all.
		opensFrame := in.Op == Store && in.Src == RBP && in.Mem.Base == RSP && s.image.Arch == image.AMD64
		unreached := last.Ends() || padded && (last.Op == Call || opensFrame)
		if len(dst) == first || s.has(in.Address, markEntry) || trapped && s.aligned(in.Address) ||
			unreached && reach < in.Address && s.aligned(in.Address) && !s.has(in.Address, markCase) {
			dst, reach, table = append(dst, image.Function{Address: in.Address}), 0, 0
		}
		switch operand, absolute := in.Absolute(); {
		case in.Op == Address && absolute:
			table = operand
		case in.Op == Load && in.Signed && in.Mem.Scale == jumpTableEntry && s.image.Arch == image.AMD64:
			s.markCases(table, dst[len(dst)-1].Address)
		case in.Op == Branch && in.Target < s.end,
			in.Op == Jump && s.has(in.Target, markInstruction) && (!s.aligned(in.Target) || last.Op == Call):
			// A tail call never follows a call at once: the frame has to go first.
			if !s.has(in.Target, markEntry) {
				reach = max(reach, in.Target)
			}
		}
		f := &dst[len(dst)-1]
		f.Size = uint64(in.Next() - f.Address)
		last, padded, trapped = *in, false, false
	}
	return dst
}

func (s *sweep) aligned(addr memory.Address) bool {
	const amd64Alignment = 16
	return s.image.Arch == image.ARM64 || addr%amd64Alignment == 0
}

// An entry of an x86-64 jump table is an offset from the table, of this size.
const jumpTableEntry = 4

// markCases reads a jump table. Its length is not recorded, so it ends at the first
// entry that does not lead to an instruction of the sweep.
func (s *sweep) markCases(table, function memory.Address) {
	const mostCases = 256
	for i := range int64(mostCases) {
		entry, err := memory.Uint32(s.image, table.Add(i*jumpTableEntry))
		target := table.Add(int64(int32(entry)))
		if err != nil || target < function || !s.has(target, markInstruction) || s.has(target, markEntry) {
			return
		}
		s.marks[target-s.start] |= markCase
	}
}
