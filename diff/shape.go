package diff

import (
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A shape is what one build declares, exports and lays out. It borrows from the program.
type shape struct {
	declarations *declarations
	exports      *exports
	types        []*typeLayout
	constructors []*dump.Constructor

	notes []string // What this build cannot tell, each as a sentence without its subject.
}

// readShape reads the shape of p, looking in search for the libraries that its layouts depend on.
func readShape(p *program.Program, search program.Search) (*shape, error) {
	s := &shape{}
	var report *dump.Report
	var workers errgroup.Group
	workers.Go(func() error {
		return memory.Guard(func() (err error) {
			if report, err = dump.Declarations(p, dump.Options{}); err == nil {
				s.declarations = listDeclarations(p, report)
			}
			return err
		})
	})
	workers.Go(func() error {
		return memory.Guard(func() (err error) {
			if s.exports, err = readExports(p.Image); err != nil {
				return err
			}
			return s.readSwiftLayouts(p, search)
		})
	})
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	err := memory.Guard(func() error {
		s.types = append(s.types, objcLayouts(report)...)
		s.constructors = report.Constructors
		if p.Image.Stripped() && len(p.Swift().Types) > 0 {
			s.note("is stripped: a Swift member whose name it has lost counts as neither added nor removed")
		}
		return nil
	})
	return s, err
}

func (s *shape) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// compareShapes returns the changes to declarations, layouts and exports.
func compareShapes(older, newer *shape) []Change {
	return slices.Concat(
		compareExports(older.exports, newer.exports),
		compareLayouts(older.types, newer.types),
		compareConstructors(older, newer),
		compareDeclarations(older.declarations, newer.declarations),
	)
}
