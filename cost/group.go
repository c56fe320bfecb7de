package cost

import "strconv"

// A Grouping says what a report's rows are.
type Grouping string

// The groupings.
const (
	ByFunction Grouping = "function"
	ByLine     Grouping = "line"
	ByType     Grouping = "type"
	ByModule   Grouping = "module"
	ByPackage  Grouping = "package" // Only Haskell's functions have one.
)

// Groupings returns them all.
func Groupings() []Grouping { return []Grouping{ByFunction, ByLine, ByType, ByModule, ByPackage} }

// group sums functions by line, type, module or package, in the order of first appearance.
func (s *survey) group(functions []*Function) (groups []*Group) {
	byName := map[string]*Group{}
	named := func(name string) *Group {
		g := byName[name]
		if g == nil {
			g = &Group{Name: name}
			g.Costs = s.zero
			byName[name], groups = g, append(groups, g)
		}
		return g
	}
	for _, f := range functions {
		if s.By != ByLine {
			named(ownerName(f, s.By)).add(&f.Tally)
			continue
		}
		for _, site := range f.Sites {
			g, kind := named(lineName(f, site.Source)), indexOf(site.Kind)
			g.Source = site.Source
			g.addSite(kind, site.LoopDepth, site.Bytes, s.wanted[kind])
		}
	}
	return groups
}

func ownerName(f *Function, by Grouping) string {
	switch {
	case by == ByPackage && f.Package != nil:
		return *f.Package
	case by == ByPackage:
		return "(no known package)"
	case by == ByType && f.Type != nil:
		return *f.Type
	case by == ByType && f.Module != nil:
		return "(no type, in " + *f.Module + ")"
	case f.Module != nil:
		return *f.Module
	case f.Package != nil:
		return "(no known module, in " + *f.Package + ")"
	case f.Unnamed:
		return "(unnamed functions)"
	}
	return "(no " + string(by) + ")"
}

func lineName(f *Function, at *Position) string {
	if at == nil {
		return "(no line) " + f.Display
	}
	return at.File + ":" + strconv.Itoa(at.Line)
}
