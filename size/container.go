package size

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/program"
)

// An Opener opens one image of a container, as [program.OpenMember] does.
type Opener func(*container.Member) (*program.Program, error)

// MeasureContainer makes one report of every image of a bundle, folder, zip file or
// static archive, with a row for the files that are not code. Sizes are unpacked ones.
func MeasureContainer(c *container.Container, open Opener, opts Options) (*Report, error) {
	if c.Binaries[0].Name == "" {
		return MeasureArchive(c.All(), open, opts)
	}
	if err := opts.Check(); err != nil {
		return nil, err
	}
	t := newTally(opts)
	for _, problem := range c.Problems {
		t.problems = append(t.problems, problem.Error())
	}
	var failures []error
	for _, b := range c.Binaries {
		if err := t.addBinary(c.Members(b), open); err != nil {
			failures, t.problems = append(failures, err), append(t.problems, err.Error())
		}
	}
	if len(failures) == len(c.Binaries) {
		return nil, failures[0]
	}
	files, size, err := c.Resources()
	if err != nil {
		t.problems = append(t.problems, err.Error())
	}
	t.add(elsewhere("", "resources", KindResources), nil, Bytes{File: size})
	return t.report(c.Path, fmt.Sprintf("all its files, unpacked: %d with code and %d without", len(c.Binaries), files))
}

// MeasureArchive makes one report of the file that holds the members, which is
// usually a static archive.
func MeasureArchive(members []*container.Member, open Opener, opts Options) (*Report, error) {
	if len(members) == 0 {
		return nil, errors.New("there is no image to measure")
	}
	if err := opts.Check(); err != nil {
		return nil, err
	}
	t := newTally(opts)
	if err := t.addBinary(members, open); err != nil {
		return nil, err
	}
	return t.report(members[0].Binary.Entry.Path(), WholeFile)
}

// addBinary counts all the bytes of the members' file, and fails if none can be read.
func (t *tally) addBinary(members []*container.Member, open Opener) error {
	binary, before := members[0].Binary, t.seen
	size, err := binary.Entry.Size()
	if err != nil {
		return err
	}
	var failures []error
	for _, m := range members {
		if err := t.addMember(m, open); err != nil {
			failures = append(failures, err)
		}
	}
	rest := Bytes{File: size - min(t.seen-before, size)}
	if len(failures) == len(members) {
		t.add(elsewhere(cmp.Or(binary.Name, binary.Entry.Name()), "unreadable", KindOther), nil, rest)
		return failures[0]
	}
	for _, failure := range failures {
		t.problems = append(t.problems, failure.Error())
	}
	t.add(elsewhere("", "rest of the archive", KindOther), nil, rest)
	return nil
}

func (t *tally) addMember(m *container.Member, open Opener) error {
	p, err := open(m)
	if err != nil {
		return err
	}
	defer p.Close()
	if err := t.addProgram(p); err != nil {
		return fmt.Errorf("%s: %w", m.Path(), err)
	}
	for _, problem := range p.Problems() {
		t.problems = append(t.problems, m.Path()+": "+problem)
	}
	return nil
}
