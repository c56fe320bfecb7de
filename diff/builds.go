package diff

import (
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A build is what has been read of one side.
type build struct {
	*program.Program
	shape *shape
	costs *costs
	sizes *sizes
}

// Builds compares the declarations, layouts, hidden costs and sizes of two builds
// of a program.
func Builds(before, after *program.Program, opts Options) (*Report, error) {
	older, newer := &build{Program: before}, &build{Program: after}
	// Names that only one build has kept would make all its functions look new.
	inSum := before.Image.Stripped() != after.Image.Stripped()
	var readers errgroup.Group
	for _, b := range []*build{older, newer} {
		if b.Image.Kind == image.DebugFile {
			return nil, fmt.Errorf("%s: a debug file holds no code; give the program", b.Image.Path)
		}
	}
	for _, b := range []*build{older, newer} {
		b.read(&readers, func() (err error) { b.costs, err = readCosts(b.Program, inSum); return err })
		b.read(&readers, func() (err error) { b.shape, err = readShape(b.Program, opts.Search); return err })
		b.read(&readers, func() (err error) { b.sizes, err = readSizes(b.Program); return err })
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}

	r := newReport(before.Image.Path, after.Image.Path)
	r.Totals = []Count{{Name: totalSize, Unit: InBytes, Old: older.sizes.total, New: newer.sizes.total}}
	if older.costs.finder.Blind() == "" && newer.costs.finder.Blind() == "" {
		r.Totals = append(r.Totals, Count{Name: totalScore, Old: older.costs.score, New: newer.costs.score})
	}
	if renamed := findRenaming(older.sizes, newer.sizes); renamed != (renaming{}) {
		renamed.applyTo(older)
		r.Notes = append(r.Notes, fmt.Sprintf("the module %s is taken to be %s under another name", renamed.to, renamed.from))
	}
	var changes [3][]Change
	newer.read(&readers, func() error { changes[0] = compareShapes(older.shape, newer.shape); return nil })
	newer.read(&readers, func() error { changes[1] = compareCosts(older.costs, newer.costs); return nil })
	newer.read(&readers, func() error { changes[2] = compareSizes(older.sizes, newer.sizes); return nil })
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	r.Changes = append(r.Changes, slices.Concat(changes[:]...)...)
	r.finish(opts, r.addCaveats(older, newer))
	return r, nil
}

// read starts some work on the build's bytes.
func (b *build) read(readers *errgroup.Group, work func() error) {
	readers.Go(func() error {
		if err := memory.Guard(work); err != nil {
			return fmt.Errorf("%s: %w", b.Image.Path, err)
		}
		return nil
	})
}

// addCaveats lists what limits the comparison, and returns why each gate may have missed something.
func (r *Report) addCaveats(older, newer *build) (unseen map[Aspect]string) {
	unseen = map[Aspect]string{}
	note := func(text string, hidden ...Aspect) {
		if !slices.Contains(r.Notes, text) {
			r.Notes = append(r.Notes, text)
		}
		for _, aspect := range hidden {
			unseen[aspect] = text
		}
	}
	if a, b := older.Image, newer.Image; a.Arch != b.Arch || a.Format != b.Format {
		note(fmt.Sprintf("the builds are for different targets: %s %s and %s %s", a.Format, a.Arch, b.Format, b.Arch))
	}
	if older.sizes.total != newer.sizes.total && older.sizes.sameContents(newer.sizes) {
		note("the files differ in size only through the paths, names and padding that building leaves in them")
	}
	switch {
	case newer.costs.inSum:
		note("only one build is stripped, so costs are compared in sum")
	case older.costs.units[unnamedUnit] != nil || newer.costs.units[unnamedUnit] != nil:
		if slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Aspect == Cost && c.Subject == unnamedFunctions }) {
			note("functions without names are compared in sum, so new code among them counts as a regression")
		}
	}
	for _, b := range []*build{older, newer} {
		for _, text := range b.shape.notes {
			if slices.Contains(older.shape.notes, text) && slices.Contains(newer.shape.notes, text) {
				note("each build " + text)
			} else {
				note(b.Image.Path + " " + text)
			}
		}
		if b.Swift().Legacy() != nil {
			unseen[Layout] = "the layouts of Swift 4 and earlier are not read"
		}
		if why := b.costs.finder.Blind(); why != "" {
			note(b.Image.Path+": only indirect calls are counted: "+why, Cost)
		}
		for _, problem := range slices.Concat(b.Problems(), b.sizes.problems) {
			r.Problems = append(r.Problems, b.Image.Path+": "+problem)
		}
	}
	slices.Sort(r.Problems)
	if r.Problems = slices.Compact(r.Problems); len(r.Problems) > 0 {
		for _, aspect := range []Aspect{ABI, Layout, Cost} {
			unseen[aspect] = "part of a build is damaged"
		}
	}
	return unseen
}
