package cli

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

// A finding is what a command has to say about one image.
type finding struct {
	report any                  // A pointer to a struct, for --json.
	text   func(*render.Writer) // nil if the command has put its output elsewhere.
	legend func(*render.Writer) // Follows the text, or that of the last of several images; may be nil.
	warn   func()               // Writes to standard error after the report; may be nil.
	empty  bool                 // Among several images, this one is not worth showing.
	// problems are what was damaged or missing. They are announced, and make the status statusDamaged.
	problems []string
	listed   bool // The report lists the problems in its text too, so they are only counted.
	status   exitStatus

	// summary, for an object of a static archive, is the text on the whole archive. It is written
	// once, after the last object is closed.
	summary func(*render.Writer)
}

func (f finding) outcome() exitStatus {
	if len(f.problems) > 0 {
		return statusDamaged
	}
	return f.status
}

// show writes the finding as the whole of a command's output, and returns its status.
func (f finding) show(out *output) error {
	if f.text != nil {
		err := out.report(f.report, func(w *render.Writer) {
			if f.text(w); f.legend != nil {
				f.legend(w)
			}
		})
		if err != nil {
			return err
		}
	}
	if f.listed {
		warnOfListed(len(f.problems))
	}
	f.announce()
	return f.outcome().asError()
}

func (f finding) announce() {
	if !f.listed {
		_ = warnOfDamage(f.problems) // outcome gives the status.
	}
	if f.warn != nil {
		f.warn()
	}
}

// An analysis is a command's work on one image, which may be one of several.
type analysis func(p *program.Program, several bool) (finding, error)

// reportEach runs an analysis on the images of path that the flags select, and
// writes one report. It is the body of every command that takes a FILE.
func reportEach(in *input, out *output, path string, analyse analysis) error {
	if err := out.spare(path); err != nil {
		return err
	}
	if compiler.IsSource(path) {
		return reportSource(in, out, path, analyse)
	}
	s, err := in.selectSparing(path, out)
	if err != nil {
		return err
	}
	defer s.Close()
	if s.several {
		return s.reportSeveral(out, analyse)
	}
	return s.visit(s.members[0], analyse, func(f finding) error { return f.show(out) })
}

// visit shows a member's finding while its program is open.
func (s *selection) visit(m *container.Member, analyse analysis, show func(finding) error) error {
	p, err := s.open(m)
	if err != nil {
		return err
	}
	defer p.Close()
	f, err := analyse(p, s.several)
	if err != nil {
		return err
	}
	return show(f)
}

func (s *selection) reportSeveral(out *output, analyse analysis) error {
	var status exitStatus
	err := out.write(func(w io.Writer) (err error) {
		combined := render.NewCombined(w, out.json)
		if status, err = s.visitAll(combined, analyse); err != nil {
			return err
		}
		return combined.Finish()
	})
	return cmp.Or(err, status.asError())
}

// visitAll goes on past an image that cannot be read, and fails only if none can.
func (s *selection) visitAll(combined *render.Combined, analyse analysis) (exitStatus, error) {
	var failures []error
	if s.in.all {
		failures = s.Problems
	}
	statuses, read, shown, listed := map[exitStatus]int{}, 0, 0, 0
	var summary, legend func(*render.Writer)
	for i, m := range s.members {
		err := s.visit(m, analyse, func(f finding) error {
			read++
			statuses[f.outcome()]++
			if f.empty && f.outcome() != statusDamaged {
				return combined.Add(m.Path(), f.report, nil)
			}
			shown++
			summary, legend = f.summary, f.legend
			if f.listed {
				listed += len(f.problems)
			}
			f.problems = slices.Clone(f.problems)
			for i, problem := range f.problems {
				f.problems[i] = m.Path() + ": " + problem
			}
			f.announce()
			return combined.Add(m.Path(), f.report, f.text)
		})
		if err != nil {
			failures = append(failures, err)
		}
		if i+1 == len(s.members) || s.members[i+1].Binary != m.Binary {
			combined.AddText(strings.TrimSuffix(m.Path(), "("+m.Object+")"), summary)
			summary = nil
		}
	}
	if read == 0 {
		const enough = 5
		return 0, errors.Join(failures[:min(len(failures), enough)]...)
	}
	warnOfListed(listed)
	if legend != nil {
		combined.AddLegend(legend)
	}
	for _, failure := range failures {
		warn("incomplete: skipped %v", failure)
		combined.AddProblem(plainWords(failure))
	}
	if shown == 0 {
		warn("found nothing in %s", render.Count(read, "image", "images"))
	}
	switch {
	case len(failures) > 0 || statuses[statusDamaged] > 0:
		return statusDamaged, nil
	case statuses[statusNegative] == read:
		return statusNegative, nil
	}
	return 0, nil
}
