package unwind

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Mark gives a range of an image's code three bits, which a stub gets with each
// frame, as rule_mark, and may read as it likes. Other code has 0.
type Mark struct {
	image.Function
	Bits uint8
}

// A row is struct walk_row of walk.h.
type row struct {
	offset uint32
	rule   rule
}

// A rule is an [image.Frame] and a mark, packed as walk.h describes.
type rule uint32

const (
	markShift, savedShift, sizeShift = 2, 5, 13

	lostFP  = 255
	maxSize = 1<<19 - 1
)

func pack(f image.Frame) rule {
	const word = memory.WordSize
	if f.Base == image.UnknownBase || f.Size < 0 || f.Size%word != 0 || f.Size/word > maxSize {
		return 0
	}
	saved := f.SavedFP / word
	if f.SavedFP < 0 || f.SavedFP%word != 0 || saved > lostFP {
		saved = lostFP
	}
	return rule(f.Base) | rule(saved)<<savedShift | rule(f.Size/word)<<sizeShift
}

// A span gives bits of a rule to a range of offsets in an image.
type span struct {
	start, end uint32
	rule       rule
}

type spans struct {
	base memory.Address
	list []span
}

func (s *spans) add(f image.Function, r rule) {
	if start := uint64(f.Address - s.base); start < math.MaxUint32 && f.Size < math.MaxUint32-start {
		s.list = append(s.list, span{uint32(start), uint32(start + f.Size), r})
	}
}

func (s *spans) addFrame(f image.Function, frame image.Frame) { s.add(f, pack(frame)) }

func (s *spans) sort() {
	slices.SortFunc(s.list, func(a, b span) int { return cmp.Compare(a.start, b.start) })
}

// at returns the bits at an offset, and where they may next change. Offsets must
// be asked for in order, as it drops the spans that have been passed.
func (s *spans) at(offset uint32) (_ rule, until uint32) {
	for len(s.list) > 0 && s.list[0].end <= offset {
		s.list = s.list[1:]
	}
	switch {
	case len(s.list) == 0:
		return 0, math.MaxUint32
	case offset < s.list[0].start:
		return 0, s.list[0].start
	}
	return s.list[0].rule, s.list[0].end
}

// boil returns the rows of an image, of which the first is at offset 0.
func boil(img *image.Image, marks []Mark) (rows []row, damage error) {
	described, inferred, marked := spans{base: img.Base}, spans{base: img.Base}, spans{base: img.Base}
	var reading errgroup.Group // A thread of the target may be waiting.
	reading.Go(func() error {
		defer described.sort()
		if records := img.Section(".eh_frame"); records != nil {
			const bytesPerFrame = 6 // Fewer than is usual, so that the list seldom grows.
			described.list = make([]span, 0, len(img.Contents(records))/bytesPerFrame)
		}
		return img.Frames(described.addFrame)
	})
	damage = cmp.Or(memory.Guard(func() error {
		for _, f := range undescribed(img) {
			infer(code.Bytes(img, f), f.Address, inferred.addFrame)
		}
		return nil
	}), reading.Wait())
	inferred.sort()
	for _, m := range marks {
		marked.add(m.Function, rule(m.Bits&7)<<markShift)
	}
	rows = make([]row, 0, len(described.list)+2*len(inferred.list))
	for offset := uint32(0); offset < math.MaxUint32; {
		next, r := uint32(math.MaxUint32), rule(0)
		for _, layer := range [...]*spans{&described, &inferred, &marked} {
			bits, until := layer.at(offset)
			next, r = min(next, until), r|bits
		}
		if len(rows) == 0 || rows[len(rows)-1].rule != r {
			rows = append(rows, row{offset, r})
		}
		offset = next
	}
	return rows, damage
}

// undescribed returns the functions that have no entry in .eh_frame, as Swift
// leaves those that cannot throw an exception.
func undescribed(img *image.Image) []image.Function {
	described, _ := img.Functions() // A fault is met again, and reported, by the caller.
	return slices.DeleteFunc(code.Functions(img, described), func(f image.Function) bool {
		for len(described) > 0 && described[0].End() <= f.Address {
			described = described[1:]
		}
		return len(described) > 0 && described[0].Address < f.End()
	})
}
