package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size"
)

// sizes holds where the bytes of one build went.
type sizes struct {
	total  int64
	owners map[sizeOwner]int64

	sections  map[string]int64 // The size of each, or 0 if it holds paths.
	pathBytes int64            // Of all that holds paths.
	nameBytes int64            // How much a section may differ by, as the module has another name.
	codeBytes uint64
	symbols   int
}

// A sizeOwner is a module, a type or a function.
type sizeOwner struct {
	key  size.Key
	name string
}

// A sizeLevel is a group of changes in size. Each but the first divides up the same bytes.
type sizeLevel uint8

const (
	fileLevel sizeLevel = iota
	moduleLevel
	typeLevel
	functionLevel
	otherLevel // Tables, padding and all else that no module owns.
)

const fileGrew = "file_grew"

func (o sizeOwner) level() sizeLevel {
	switch {
	case o.key == size.ByType:
		return typeLevel
	case o.key == size.ByFunction:
		return functionLevel
	case isUnowned(o.name):
		return otherLevel
	}
	return moduleLevel
}

// isUnowned reports whether a row stands for the bytes that have no owner at its level.
func isUnowned(name string) bool { return name == "" || name[0] == '[' || namesAnAddress(name) }

// readSizes is given the size of the archive that holds the programs, or 0.
func readSizes(programs []*program.Program, archiveSize int64) (*sizes, error) {
	s := &sizes{owners: map[sizeOwner]int64{}, sections: map[string]int64{}}
	for _, p := range programs {
		if err := s.add(p); err != nil {
			return nil, err
		}
	}
	if archiveSize > s.total {
		s.owners[sizeOwner{size.ByModule, "[rest of the archive]"}], s.total = archiveSize-s.total, archiveSize
	}
	return s, nil
}

func (s *sizes) add(p *program.Program) error {
	levels := []size.Key{size.ByModule, size.ByType, size.ByFunction}
	report, err := size.Measure(p, size.Options{By: levels})
	if err != nil {
		return err
	}
	symbols, err := p.Image.Symbols()
	if err != nil {
		return err
	}
	s.total += int64(report.Total.File)
	s.symbols += len(symbols)
	s.addRows(report.Rows, levels)
	for _, section := range p.Image.Sections {
		name := section.Segment + "," + section.Name
		if holdsPaths(section) {
			s.sections[name] = 0
			s.pathBytes += int64(section.FileSize)
		} else {
			s.sections[name] += int64(section.Size)
		}
		if section.Code {
			s.codeBytes += section.Size
		}
	}
	for _, segment := range p.Image.Segments {
		if segment.Name == "__LINKEDIT" {
			s.pathBytes += int64(segment.FileSize)
		}
	}
	return nil
}

func (s *sizes) addRows(rows []*size.Row, levels []size.Key) {
	for _, row := range rows {
		// What has no owner is listed once, in place of a module.
		owned, isTop := !isUnowned(row.Name), levels[0] == size.ByModule
		if owned || isTop {
			s.owners[sizeOwner{levels[0], printedDeclaration(row.Name)}] += int64(row.File)
		}
		if len(levels) > 1 && (owned || !isTop) {
			s.addRows(row.Rows, levels[1:])
		}
	}
}

// holdsPaths reports whether a section's size depends on where, and under what name, the file was built.
func holdsPaths(s *image.Section) bool {
	return s.Segment == "__DWARF" || strings.HasPrefix(s.Name, ".debug_") ||
		slices.Contains([]string{".strtab", ".dynstr", ".swift_ast", ".gnu_debuglink"}, s.Name)
}

// sameContents reports whether two files differ in size only by the paths and names
// that building leaves in them, and by the padding that follows from that.
func (s *sizes) sameContents(newer *sizes) bool {
	const largestPage = 16 << 10
	padding := magnitude(newer.total - newer.pathBytes - (s.total - s.pathBytes))
	return s.symbols == newer.symbols && s.codeBytes == newer.codeBytes &&
		maps.EqualFunc(s.sections, newer.sections, func(a, b int64) bool { return magnitude(a-b) <= s.nameBytes }) &&
		(padding == 0 || padding <= largestPage && s.pathBytes != newer.pathBytes)
}

// compareSizes returns the change to the file, and those to its modules, types and functions.
func compareSizes(older, newer *sizes) (changes []Change) {
	if older.sameContents(newer) {
		return nil
	}
	if older.total != newer.total {
		changes = append(changes, sizeChange(fileLevel, "the file", older.total, newer.total))
	}
	for owner, is := range newer.owners {
		if was := older.owners[owner]; was != is {
			changes = append(changes, sizeChange(owner.level(), owner.name, was, is))
		}
	}
	for owner, was := range older.owners {
		if _, kept := newer.owners[owner]; !kept && was != 0 {
			changes = append(changes, sizeChange(owner.level(), owner.name, was, 0))
		}
	}
	return changes
}

func sizeChange(level sizeLevel, name string, was, is int64) Change {
	what := [...]string{"file", "module", "type", "function", "other"}[level]
	verb, text := growth(was, is)
	return Change{
		Aspect: Size, Kind: what + "_" + verb, Subject: name, Text: text,
		Old: &was, New: &is, level: level, weight: magnitude(is - was),
	}
}
