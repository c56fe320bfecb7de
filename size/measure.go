package size

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// Measure divides the file that holds p among the owners of its bytes. For an object
// of a static archive, that is the object alone.
func Measure(p *program.Program, opts Options) (*Report, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	t := newTally(opts)
	if err := t.addProgram(p); err != nil {
		return nil, err
	}
	t.problems = p.Problems()
	return t.report(p.Image.Path, coverOf(p))
}

// coverOf says what the total of p's file is the size of.
func coverOf(p *program.Program) string {
	switch {
	case p.Member != nil && p.Member.Object != "":
		return "one object of the archive"
	case len(p.Image.Slices) > 1:
		return "every slice, and the " + p.Image.Slice + " one is divided up"
	}
	return WholeFile
}

// A region is a part of an image, with the bytes that have yet to be given an owner.
type region struct {
	image.Section
	place
	left Bytes
}

// take removes up to the given bytes from those that are left, and returns them.
func (r *region) take(file, memory uint64) Bytes {
	b := Bytes{File: min(file, r.left.File), Memory: min(memory, r.left.Memory)}
	r.left.File -= b.File
	r.left.Memory -= b.Memory
	return b
}

func (t *tally) addProgram(p *program.Program) error {
	return divide(p, t.Options, &t.adviser.savings, t.add)
}

// A counter is told of bytes that lie at a place. The label is nil if nothing is known of them.
type counter func(at *place, l *label, b Bytes)

// divide tells count of each of p's bytes once, with a label that says what opts ask for.
func divide(p *program.Program, opts Options, saved *savings, count counter) error {
	var regions []*region
	var pieces []piece
	err := parallel.Together(
		func() (err error) { pieces, err = findPieces(p, opts); return err },
		func() error {
			regions = regionsOf(p)
			if opts.Advice {
				saved.findDuplicates(p.Image, regions)
			}
			return nil
		})
	if err != nil {
		return err
	}
	return memory.Guard(func() error {
		count.addPieces(regions, pieces)
		needed := count.addSymbolTables(p.Image, regions, pieces)
		saved.findStrippable(p.Image, regions, needed)
		saved.findBitcode(p.Image)
		for _, r := range regions {
			count(&r.place, nil, r.left)
		}
		return nil
	})
}

// regionsOf divides p's file, and the memory that its segments ask for, into regions.
func regionsOf(p *program.Program) (regions []*region) {
	img, name := p.Image, filepath.Base(p.Image.Path)
	if p.Member != nil {
		name = cmp.Or(p.Member.Name(), name)
	}
	var segments []*image.Segment
	var unused uint64 // Of the segments' memory.
	for _, s := range img.Segments {
		if (s.Readable || s.Executable) && img.Kind != image.DebugFile {
			segments, unused = append(segments, s), unused+s.Size
		}
	}
	slices.SortStableFunc(segments, func(a, b *image.Segment) int { return cmp.Compare(a.Offset, b.Offset) })
	add := func(part image.Section, inMemory uint64) {
		r := &region{Section: part, left: Bytes{File: part.FileSize, Memory: inMemory}}
		section := cmp.Or(part.Name, "unnamed section")
		if part.Segment != "" {
			section = part.Segment + "," + section
		}
		r.place = place{image: name, section: section, own: "[" + section + "]", kind: kindOfPart(&part), code: part.Code}
		if part.Size == 0 { // It is no section.
			r.section = r.own
		}
		regions, unused = append(regions, r), unused-min(inMemory, unused)
	}
	for _, part := range img.Parts() {
		switch {
		case img.Kind == image.DebugFile:
			add(part, 0)
		case part.Loaded:
			add(part, part.Size)
		default:
			add(part, mapped(segments, part))
		}
	}
	for _, part := range img.FatParts() {
		add(part, 0)
	}
	add(image.Section{Name: image.PartPadding}, unused)
	return regions
}

// mapped returns how much of a header or table the segment at its start brings into memory.
func mapped(segments []*image.Segment, part image.Section) uint64 {
	after := sort.Search(len(segments), func(i int) bool { return segments[i].Offset > part.Offset })
	if after == 0 {
		return 0
	}
	s := segments[after-1]
	return min(part.FileSize, s.FileSize-min(part.Offset-s.Offset, s.FileSize))
}

// addPieces gives the bytes of loaded sections to the pieces that cover them.
func (count counter) addPieces(regions []*region, pieces []piece) {
	loaded := slices.DeleteFunc(slices.Clone(regions), func(r *region) bool { return !r.Loaded })
	slices.SortStableFunc(loaded, func(a, b *region) int { return cmp.Compare(a.Address, b.Address) })
	for _, r := range loaded {
		end, fileEnd := r.Address+memory.Address(r.Size), r.Address+memory.Address(r.FileSize)
		for ; len(pieces) > 0 && pieces[0].start < end; pieces = pieces[1:] {
			p := pieces[0]
			if from, to := max(p.start, r.Address), min(p.end, end); from < to {
				count(&r.place, p.label, r.take(uint64(min(to, fileEnd)-min(from, fileEnd)), uint64(to-from)))
			}
			if p.end > end {
				break // The rest of it is in the next section.
			}
		}
	}
}

// symbolBytes is what one owner has of a symbol table.
type symbolBytes struct{ entries, names Bytes }

// addSymbolTables gives each symbol's entry and name to the owner of what it names.
// It returns the bytes of those that stripping must keep.
func (count counter) addSymbolTables(img *image.Image, regions []*region, pieces []piece) (needed uint64) {
	at := func(offset uint64) *region {
		for _, r := range regions {
			if r.Offset == offset && r.FileSize > 0 && r.kind == KindSymbols {
				return r
			}
		}
		return &region{}
	}
	for _, table := range img.SymbolTables() {
		entries, names := at(table.Offset), at(table.NamesOffset)
		sums := map[*claim.Owner]*symbolBytes{}
		for entry := range table.Entries {
			if entry.Needed && !entries.Loaded {
				needed += entry.Size + entry.NameSize
			}
			if entry.Address == 0 {
				continue
			}
			if p, ok := pieceAt(pieces, entry.Address); ok {
				sum := sums[p.owner]
				if sum == nil {
					sum = new(symbolBytes)
					sums[p.owner] = sum
				}
				sum.entries.add(entries.take(entry.Size, entry.Size))
				sum.names.add(names.take(entry.NameSize, entry.NameSize))
			}
		}
		for owner, sum := range sums {
			l := &label{owner: owner}
			count(&entries.place, l, sum.entries)
			count(&names.place, l, sum.names)
		}
	}
	return needed
}
