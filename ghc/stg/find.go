package stg

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Find divides the code of an image into procedures. It is given the functions that the
// image records, in order, and says of an address whether a symbol starts there.
func Find(img *image.Image, recorded []image.Function, isNamed func(memory.Address) bool) *Code {
	s := survey{Code: &Code{image: img, linkage: code.NewLinkage(img)}}
	for _, f := range recorded {
		// With -g, GHC writes frame entries too, which start a byte early.
		if _, ok := TableAt(img, (f.Address+1)&^1); !ok {
			s.Foreign = append(s.Foreign, f)
		}
	}
	var done memory.Address
	for _, section := range code.Sections(img) {
		done = max(done, section.Address)
		end := section.Address.Add(int64(len(img.Contents(section))))
		for _, f := range s.Foreign {
			if section.Contains(f.Address) {
				s.read(done, min(f.Address, end))
				done = max(done, f.End())
			}
		}
		s.read(done, end)
		done = max(done, end)
	}
	s.divide(isNamed)
	s.findLocals(isNamed)
	return s.Code
}

// A survey is what one pass over the code has seen.
type survey struct {
	*Code
	marks  []mark
	jumps  []reference // To places that may be marks.
	builds []reference // Of addresses that come earlier, as that of a local closure does.
}

type reference struct{ from, to memory.Address }

// A mark is an aligned block, where a procedure may start. It runs on to the next mark.
type mark struct {
	Procedure
	starts bool
}

// read adds the marks from start up to end, unless there is no info table among them.
func (s *survey) read(start, end memory.Address) {
	if start >= end {
		return
	}
	first, hasTables := len(s.marks), false
	r := newReader(s.image, image.Function{Address: start, Size: uint64(end - start)})
	for r.ended = true; r.next(); {
		in := &r.in
		if opening := len(s.marks) == first; opening || r.opens && in.Address%memory.WordSize == 0 {
			kind := r.table.Type
			hasTables = hasTables || kind.Valid()
			s.marks = append(s.marks, mark{Procedure{Function: image.Function{Address: in.Address}, Type: kind}, opening || kind.Valid() && !kind.IsFrame()})
			if kind.IsFunction() {
				if f, err := r.table.Function(s.image); err == nil && f.SlowEntry != 0 {
					s.jumps = append(s.jumps, reference{in.Address, f.SlowEntry})
				}
			}
		}
		last := &s.marks[len(s.marks)-1]
		last.Size = uint64(in.Next() - last.Address)
		if in.Op == code.Jump && in.IsDirect() && in.Target%memory.WordSize == 0 {
			s.jumps = append(s.jumps, reference{in.Address, in.Target})
		} else if to := Operand(in); to != 0 && start <= to && to < last.Address {
			s.builds = append(s.builds, reference{in.Address, to})
		}
	}
	if !hasTables {
		s.marks = s.marks[:first]
	}
}

// divide makes procedures of the marks. A block without a table, or a continuation, starts
// one only if it has a name, or if code jumps to it from beyond another's start.
func (s *survey) divide(isNamed func(memory.Address) bool) {
	var starts []memory.Address
	loose := map[memory.Address]int{}
	for i, m := range s.marks {
		if m.starts {
			starts = append(starts, m.Address)
		} else if !m.Type.Valid() {
			loose[m.Address] = i
		}
	}
	for _, jump := range s.jumps {
		if i, ok := loose[jump.to]; ok && !s.marks[i].starts {
			next := sort.Search(len(starts), func(i int) bool { return starts[i] > min(jump.from, jump.to) })
			s.marks[i].starts = next < len(starts) && starts[next] <= max(jump.from, jump.to)
		}
	}
	s.Procedures = make([]Procedure, 0, len(starts))
	for _, m := range s.marks {
		if m.starts || isNamed(m.Address) {
			s.Procedures = append(s.Procedures, m.Procedure)
		} else {
			last := &s.Procedures[len(s.Procedures)-1]
			last.Size = uint64(m.End() - last.Address)
		}
	}
}

// findLocals relies on GHC emitting the code of each local closure before that which
// builds it, and checks that the builder does lie there.
func (s *survey) findLocals(isNamed func(memory.Address) bool) {
	const maxLocals = 1 << 14 // This bounds the search for an owner.
	slices.SortFunc(s.builds, func(a, b reference) int { return cmp.Or(cmp.Compare(b.to, a.to), cmp.Compare(a.from, b.from)) })
	builds, owner := s.builds, len(s.Procedures)-1
	for i := owner - 1; i >= 0; i-- {
		p := &s.Procedures[i]
		for len(builds) > 0 && (builds[0].to > p.Address || builds[0].to == p.Address && builds[0].from < p.End()) {
			builds = builds[1:]
		}
		built := len(builds) > 0 && builds[0].to == p.Address && builds[0].from < s.Procedures[owner].End()
		isSlowEntry := !p.Type.Valid() && s.slowEntryOf(s.Procedures[i+1]) == p.Address
		p.Local = (built && isAllocated(p.Type) || isSlowEntry) && owner-i < maxLocals && !isNamed(p.Address)
		if !p.Local && !isSlowEntry {
			owner = i
		}
	}
}

func (s *survey) slowEntryOf(p Procedure) memory.Address {
	if table, ok := TableAt(s.image, p.Address); ok && table.Type.IsFunction() {
		if f, err := table.Function(s.image); err == nil {
			return f.SlowEntry
		}
	}
	return 0
}

// isAllocated reports whether t is that of a function or thunk that is built on the heap.
func isAllocated(t infotable.Type) bool {
	return t.IsFunction() && t != infotable.FunStatic || t.IsThunk() && t != infotable.ThunkStatic
}

// Operand returns the constant or the address that an instruction loads or stores, or 0.
func Operand(in *code.Instruction) memory.Address {
	switch in.Op {
	case code.Const:
		return memory.Address(in.Constant)
	case code.Store:
		if in.Src == code.NoReg {
			return memory.Address(in.Constant)
		}
	case code.Address:
		if addr, ok := in.Absolute(); ok {
			return addr
		}
	}
	return 0
}
