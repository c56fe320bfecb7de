package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size"
)

// A Bundle is an app, a framework, a folder or a zip file, with the way to open its images.
type Bundle struct {
	*container.Container
	Open size.Opener
}

// Bundles compares each binary of one bundle with its namesake in the other, and judges
// them together. The size is that of all their files, unpacked.
func Bundles(before, after Bundle, opts Options) (*Report, error) {
	c := bundlePair{
		older: before, newer: after, search: opts.Search,
		report: newReport(before.Path, after.Path), unseen: map[Aspect]string{},
		bytes: Count{Name: totalSize, Unit: InBytes}, score: Count{Name: totalScore},
	}
	var failures []error
	pairs := 0
	matchBinaries(before.Binaries, after.Binaries, func(was, is *container.Binary) {
		pairs++
		if err := c.addBinaries(was, is); err != nil {
			failures = append(failures, err)
		}
	})
	if len(failures) == pairs {
		return nil, failures[0]
	}
	if err := c.addResources(); err != nil {
		failures = append(failures, err)
	}
	r := c.report
	for _, failure := range slices.Concat(before.Problems, after.Problems, failures) {
		r.Problems = append(r.Problems, failure.Error())
		for _, aspect := range aspects() {
			c.unseen[aspect] = "part of a bundle cannot be read"
		}
	}
	if r.Totals = []Count{c.bytes}; c.isScored {
		r.Totals = append(r.Totals, c.score)
	}
	if c.bytes.Growth() != 0 && slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Aspect == Size }) {
		whole := sizeChange(fileLevel, "all the files", c.bytes.Old, c.bytes.New)
		whole.weight = math.MaxInt64 // It comes before its images.
		r.Changes = append(r.Changes, whole)
	}
	r.finish(opts, c.unseen)
	return r, nil
}

// matchBinaries goes by file name, as the folders above may carry a version. Of several
// with one name, it pairs those whose paths end most alike.
func matchBinaries(older, newer []*container.Binary, visit func(older, newer *container.Binary)) {
	if len(older) == 1 && len(newer) == 1 {
		visit(older[0], newer[0])
		return
	}
	byName := matcher[container.Binary]{
		key:     func(b *container.Binary) string { return path.Base(nameOf(b)) },
		content: nameOf,
		likeness: func(a, b *container.Binary) (shared int) {
			x, y := nameOf(a), nameOf(b)
			for shared < min(len(x), len(y)) && x[len(x)-1-shared] == y[len(y)-1-shared] {
				shared++
			}
			return shared
		},
	}
	byName.match(older, newer, visit)
}

func nameOf(b *container.Binary) string { return cmp.Or(b.Name, b.Entry.Name()) }

// shortName returns a binary's file name, or its path if another has the same.
func (in Bundle) shortName(b *container.Binary) string {
	name := path.Base(nameOf(b))
	if slices.ContainsFunc(in.Binaries, func(other *container.Binary) bool { return other != b && path.Base(other.Name) == name }) {
		return b.Name
	}
	return name
}

// A bundlePair gathers the changes to the binaries of two bundles.
type bundlePair struct {
	older, newer Bundle
	search       program.Search

	report       *Report
	unseen       map[Aspect]string
	bytes, score Count
	isScored     bool // The costs of some pair of binaries could be read.
}

// An openBinary is the zero value where a bundle lacks the binary.
type openBinary struct {
	programs []*program.Program
	size     int64
}

func (o *openBinary) open(in Bundle, b *container.Binary) error {
	if b == nil {
		return nil
	}
	bytes, err := b.Entry.Size()
	if err != nil {
		return err
	}
	o.size = int64(bytes)
	for _, m := range in.Members(b) {
		p, err := in.Open(m)
		if err != nil {
			return err
		}
		o.programs = append(o.programs, p)
	}
	return nil
}

func (o *openBinary) close() {
	for _, p := range o.programs {
		_ = p.Close() // It was only read.
	}
}

func (o *openBinary) is(kinds ...image.Kind) bool {
	return len(o.programs) > 0 && slices.Contains(kinds, o.programs[0].Image.Kind)
}

// addBinaries is given nil for a binary that came or went. It holds only these two open.
func (c *bundlePair) addBinaries(was, is *container.Binary) (err error) {
	var older, newer openBinary
	defer older.close()
	defer newer.close()
	err = errors.Join(older.open(c.older, was), newer.open(c.newer, is))
	name, resized := nameOf(cmp.Or(is, was)), true
	switch {
	case err != nil, was == nil, older.is(image.DebugFile), newer.is(image.DebugFile):
	case is != nil:
		resized, err = c.addContents(c.newer.shortName(is), older.programs, newer.programs)
	case !older.is(image.Executable):
		c.report.Changes = append(c.report.Changes, Change{
			Aspect: ABI, Kind: "image_removed", Subject: name, Text: "is no longer there",
			Regression: true, Breaks: true, weight: math.MaxInt64,
		})
	}
	c.bytes.Old, c.bytes.New = c.bytes.Old+older.size, c.bytes.New+newer.size
	if (resized || err != nil) && older.size != newer.size {
		change := sizeChange(fileLevel, name, older.size, newer.size)
		change.Kind = strings.Replace(change.Kind, "file", "image", 1)
		c.report.Changes = append(c.report.Changes, change)
	}
	return err
}

// addContents reports whether the binary changed in size, other than through the paths in it.
func (c *bundlePair) addContents(name string, before, after []*program.Program) (resized bool, err error) {
	r, unseen, err := compareArchives(before, after, c.search)
	if err != nil {
		return false, err
	}
	for _, change := range r.Changes {
		if change.Aspect == Size && change.level == fileLevel {
			resized = true
			continue
		}
		change.Image = name
		c.report.Changes = append(c.report.Changes, change)
	}
	for _, note := range r.Notes {
		c.report.note(fmt.Sprintf("in %s, %s", name, note))
	}
	c.report.Problems = append(c.report.Problems, r.Problems...)
	maps.Copy(c.unseen, unseen)
	score := r.total(totalScore)
	c.isScored = c.isScored || score.Name != ""
	c.score.Old, c.score.New = c.score.Old+score.Old, c.score.New+score.New
	return resized, nil
}

func (c *bundlePair) addResources() error {
	_, was, oldErr := c.older.Resources()
	_, is, newErr := c.newer.Resources()
	c.bytes.Old, c.bytes.New = c.bytes.Old+int64(was), c.bytes.New+int64(is)
	if was != is {
		c.report.Changes = append(c.report.Changes, sizeChange(otherLevel, "[resources]", int64(was), int64(is)))
	}
	return errors.Join(oldErr, newErr)
}
