package stg

import (
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// leastStretch is how many bytes of code are worth a goroutine.
const leastStretch = 1 << 20

// A survey is one pass over the code.
type survey struct {
	*Code
	stretches []*stretch // In order.
}

type reference struct{ from, to memory.Address }

// A mark is an aligned block, where a procedure may start. It runs on to the next mark.
type mark struct {
	Procedure
	starts bool
}

// A stretch is the part of a gap that one goroutine reads. Each but the first starts at what
// looks like an info table, and counts only if an earlier one arrives at that same table.
// So what is found does not depend on how the gap is cut.
type stretch struct {
	marks  []mark
	jumps  []reference // To places that may be marks.
	builds []reference // Of addresses that come earlier, as that of a local closure does.

	first reader   // It has read the stretch's first instruction.
	next  *stretch // The one that it arrived at, or nil if it ran to the gap's end.
}

// read adds the stretches of a gap, and drops its marks if there is no info table among them.
func (s *survey) read(gap image.Function, workers int) error {
	stretches := cut(s.image, gap, workers)
	if len(stretches) == 0 {
		return nil
	}
	var readers errgroup.Group
	for i := 1; i < len(stretches); i++ {
		readers.Go(func() error { return stretches[i].read(s.image, stretches[i+1:]) })
	}
	if err := errors.Join(stretches[0].read(s.image, stretches[1:]), readers.Wait()); err != nil {
		return err
	}
	head := stretches[0]
	head.marks[0].starts = true
	if head.next == nil && !slices.ContainsFunc(head.marks, func(m mark) bool { return m.Type.Valid() }) {
		head.marks = nil
	}
	for part := head; part != nil; part = part.next {
		s.stretches = append(s.stretches, part)
	}
	return nil
}

// marks yields all the marks, in order.
func (s *survey) marks(yield func(*mark) bool) {
	for _, part := range s.stretches {
		for i := range part.marks {
			if !yield(&part.marks[i]) {
				return
			}
		}
	}
}

// cut returns up to count stretches of a gap, in order, and at least one if it holds code.
func cut(img *image.Image, gap image.Function, count int) []*stretch {
	r := newReader(img, gap)
	if r.ended = true; !r.next() {
		return nil
	}
	stretches := []*stretch{{first: r}}
	for i := 1; i < count; i++ {
		r.at = max(r.at, len(r.text)/count*i)
		for r.ended = true; r.next(); {
			if r.table.Type.Valid() {
				stretches = append(stretches, &stretch{first: r})
				break
			}
		}
	}
	return stretches
}

// read goes on until it arrives at one of the later stretches.
func (s *stretch) read(img *image.Image, later []*stretch) error {
	return memory.Guard(func() error {
		for r, more := s.first, true; more; more = r.next() {
			in := &r.in
			if len(s.marks) == 0 || r.opens && in.Address%memory.WordSize == 0 {
				for ; len(later) > 0 && later[0].first.in.Address <= in.Address; later = later[1:] {
					if later[0].first.table == r.table {
						s.next = later[0]
						return nil
					}
				}
				s.addMark(img, &r)
			}
			last := &s.marks[len(s.marks)-1]
			last.Size = uint64(in.Next() - last.Address)
			if in.Op == code.Jump && in.IsDirect() && in.Target%memory.WordSize == 0 {
				s.jumps = append(s.jumps, reference{in.Address, in.Target})
			} else if to := Operand(in); to != 0 && r.start <= to && to < last.Address {
				s.builds = append(s.builds, reference{in.Address, to})
			}
		}
		return nil
	})
}

func (s *stretch) addMark(img *image.Image, r *reader) {
	kind := r.table.Type
	s.marks = append(s.marks, mark{Procedure{Function: image.Function{Address: r.in.Address}, Type: kind}, kind.Valid() && !kind.IsFrame()})
	if kind.IsFunction() {
		if f, err := r.table.Function(img); err == nil && f.SlowEntry != 0 {
			s.jumps = append(s.jumps, reference{r.in.Address, f.SlowEntry})
		}
	}
}
