package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A build is one side of a comparison, and what has been read of it.
type build struct {
	path        string
	programs    []*program.Program // One, or the objects of an archive.
	archiveSize int64              // 0 if it is no archive.

	shape *shape
	costs *costs
	sizes *sizes
}

// Builds compares the declarations, layouts, hidden costs and sizes of two builds
// of a program.
func Builds(before, after *program.Program, opts Options) (*Report, error) {
	r, unseen, err := compareBuilds(buildOf(before), buildOf(after), opts.Search)
	if err == nil {
		r.finish(opts, unseen)
	}
	return r, err
}

// Archives is [Builds] for two static archives, each given as all its objects. It does
// not matter which object holds what. Either side may be one linked image instead.
func Archives(before, after []*program.Program, opts Options) (*Report, error) {
	r, unseen, err := compareArchives(before, after, opts.Search)
	if err == nil {
		r.finish(opts, unseen)
	}
	return r, err
}

func compareArchives(before, after []*program.Program, search program.Search) (*Report, map[Aspect]string, error) {
	older, oldErr := archiveOf(before)
	newer, newErr := archiveOf(after)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, nil, err
	}
	return compareBuilds(older, newer, search)
}

func buildOf(p *program.Program) *build {
	return &build{path: p.Image.Path, programs: []*program.Program{p}}
}

func archiveOf(objects []*program.Program) (*build, error) {
	if len(objects) == 0 {
		return nil, errors.New("there is no image to compare")
	}
	first := objects[0].Member
	for _, p := range objects {
		switch {
		case first != nil && p.Member != nil && p.Member.Object != "" && p.Member.Binary == first.Binary:
		case len(objects) == 1:
			return buildOf(p), nil
		default:
			return nil, fmt.Errorf("%s: the images to compare are not the objects of one archive", p.Image.Path)
		}
	}
	size, err := first.Binary.Entry.Size()
	return &build{path: first.Binary.Entry.Path(), programs: objects, archiveSize: int64(size)}, err
}

// compareBuilds returns a report that has yet to be finished, and why each gate may miss something.
func compareBuilds(older, newer *build, search program.Search) (r *Report, unseen map[Aspect]string, err error) {
	if err := readBuilds(older, newer, search); err != nil {
		return nil, nil, err
	}
	r = newReport(older.path, newer.path)
	r.Totals = []Count{{Name: totalSize, Unit: InBytes, Old: older.sizes.total, New: newer.sizes.total}}
	if older.costs.blind == "" && newer.costs.blind == "" {
		r.Totals = append(r.Totals, Count{Name: totalScore, Old: older.costs.score, New: newer.costs.score})
	}
	if renamed := findRenaming(older.sizes, newer.sizes); renamed != (renaming{}) {
		renamed.applyTo(older)
		r.Notes = append(r.Notes, fmt.Sprintf("the module %s is taken to be %s under another name", renamed.to, renamed.from))
	}
	var ofShapes, ofCosts, ofSizes []Change
	var workers errgroup.Group
	newer.start(&workers, func() error { ofShapes = compareShapes(older.shape, newer.shape); return nil })
	newer.start(&workers, func() error { ofCosts = compareCosts(older.costs, newer.costs); return nil })
	newer.start(&workers, func() error { ofSizes = compareSizes(older.sizes, newer.sizes); return nil })
	if err := workers.Wait(); err != nil {
		return nil, nil, err
	}
	r.Changes = append(r.Changes, slices.Concat(ofShapes, ofCosts, ofSizes)...)
	for i := range r.Changes { // A symbol's name lies in the mapped file, which the report outlives.
		r.Changes[i].Subject = strings.Clone(r.Changes[i].Subject)
	}
	return r, r.addCaveats(older, newer), nil
}

// readBuilds runs the analyses of both builds side by side.
func readBuilds(older, newer *build, search program.Search) error {
	for _, b := range []*build{older, newer} {
		if b.programs[0].Image.Kind == image.DebugFile {
			return fmt.Errorf("%s: a debug file holds no code; give the program", b.path)
		}
	}
	// Names that only one build has kept would make all its functions look new.
	inSum := isStripped(older.programs) != isStripped(newer.programs)
	var readers errgroup.Group
	for _, b := range []*build{older, newer} {
		b.start(&readers, func() (err error) { b.costs, err = readCosts(b.programs, inSum); return err })
		b.start(&readers, func() (err error) { b.shape, err = readShape(b.programs, search); return err })
		b.start(&readers, func() (err error) { b.sizes, err = readSizes(b.programs, b.archiveSize); return err })
	}
	return readers.Wait()
}

// start starts some work on the build's bytes.
func (b *build) start(workers *errgroup.Group, work func() error) {
	workers.Go(func() error {
		if err := memory.Guard(work); err != nil {
			return fmt.Errorf("%s: %w", b.path, err)
		}
		return nil
	})
}

// isStripped goes by most of the bytes, as a small object that had no local symbol to lose looks stripped.
func isStripped(programs []*program.Program) bool {
	balance := 0
	for _, p := range programs {
		if p.Image.Stripped() {
			balance += len(p.Image.Data)
		} else {
			balance -= len(p.Image.Data)
		}
	}
	return balance > 0
}
