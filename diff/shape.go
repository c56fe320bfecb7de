package diff

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/program"
)

// A shape is what one build declares, exports and lays out. It borrows from the programs.
type shape struct {
	declarations *declarations
	exports      *exports
	types        []*typeLayout
	constructors []*constructor

	isLegacy bool     // Swift 4 or earlier built it.
	notes    []string // What this build cannot tell, each as a sentence without its subject.
}

// readShape reads the shape of a program, or of the objects of one archive. It looks
// in search for the libraries that their layouts depend on.
func readShape(programs []*program.Program, search program.Search) (*shape, error) {
	s := &shape{}
	dumps := make([]*dump.Report, len(programs))
	err := parallel.Together(
		func() (err error) {
			for i, p := range programs {
				if dumps[i], err = dump.Declarations(p, dump.Options{}); err != nil {
					return err
				}
			}
			s.declarations = listDeclarations(programs, dumps)
			return nil
		},
		func() (err error) {
			if s.exports, err = readExports(programs); err != nil {
				return err
			}
			return s.readSwiftLayouts(programs, search)
		},
	)
	if err != nil {
		return nil, err
	}
	for i, p := range programs {
		s.types = append(s.types, objcLayouts(dumps[i])...)
		for _, c := range dumps[i].Constructors {
			s.constructors = append(s.constructors, &constructor{c, s.exports.at[location{p, c.Address}]})
		}
	}
	if isStripped(programs) && slices.ContainsFunc(programs, func(p *program.Program) bool { return len(p.Swift().Types) > 0 }) {
		s.note("is stripped: a Swift member whose name it has lost counts as neither added nor removed")
	}
	return s, nil
}

func (s *shape) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// compareShapes returns the changes to declarations, layouts and exports.
func compareShapes(older, newer *shape) []Change {
	return slices.Concat(
		compareExports(older.exports, newer.exports),
		compareLayouts(older.types, newer.types),
		compareConstructors(older.constructors, newer.constructors),
		compareDeclarations(older.declarations, newer.declarations),
	)
}
