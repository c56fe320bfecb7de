package stg

import (
	"cmp"
	"runtime"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Find divides the code of an image into procedures. It is given the functions that the
// image records, in order, and says of an address whether a symbol starts there.
// It belongs under [memory.Guard], and its error is that of its workers' guards.
func Find(img *image.Image, linkage *code.Linkage, recorded []image.Function, isNamed func(memory.Address) bool) (*Code, error) {
	s := survey{Code: &Code{image: img, linkage: linkage}}
	for _, f := range recorded {
		// With -g, GHC writes frame entries too, which start a byte early.
		if _, ok := TableAt(img, (f.Address+1)&^1); !ok {
			s.Foreign = append(s.Foreign, f)
		}
	}
	for _, gap := range s.gaps() {
		if err := s.read(gap, min(runtime.GOMAXPROCS(0), int(gap.Size/leastStretch))); err != nil {
			return nil, err
		}
	}
	s.divide(isNamed)
	s.findLocals(isNamed)
	return s.Code, nil
}

// gaps returns the code that lies between foreign functions.
func (s *survey) gaps() (gaps []image.Function) {
	var done memory.Address
	addUpTo := func(end memory.Address) {
		if done < end {
			gaps = append(gaps, image.Function{Address: done, Size: uint64(end - done)})
		}
	}
	for _, section := range code.Sections(s.image) {
		done = max(done, section.Address)
		end := section.Address.Add(int64(len(s.image.Contents(section))))
		for _, f := range s.Foreign {
			if section.Contains(f.Address) {
				addUpTo(min(f.Address, end))
				done = max(done, f.End())
			}
		}
		addUpTo(end)
		done = max(done, end)
	}
	return gaps
}

// divide makes procedures of the marks. A block without a table, or a continuation, starts
// one only if it has a name, or if code jumps to it from beyond another's start.
func (s *survey) divide(isNamed func(memory.Address) bool) {
	var starts []memory.Address
	loose := map[memory.Address]*mark{}
	for m := range s.marks {
		if m.starts {
			starts = append(starts, m.Address)
		} else if !m.Type.Valid() {
			loose[m.Address] = m
		}
	}
	for _, part := range s.stretches {
		for _, jump := range part.jumps {
			if m := loose[jump.to]; m != nil && !m.starts {
				next := sort.Search(len(starts), func(i int) bool { return starts[i] > min(jump.from, jump.to) })
				m.starts = next < len(starts) && starts[next] <= max(jump.from, jump.to)
			}
		}
	}
	s.Procedures = make([]Procedure, 0, len(starts))
	for m := range s.marks {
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
	var builds []reference
	for _, part := range s.stretches {
		builds = append(builds, part.builds...)
	}
	slices.SortFunc(builds, func(a, b reference) int { return cmp.Or(cmp.Compare(b.to, a.to), cmp.Compare(a.from, b.from)) })
	owner := len(s.Procedures) - 1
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
