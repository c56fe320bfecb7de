package cost

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A survey is one ranking under way.
type survey struct {
	*Ranker
	Options
	wanted  [len(kinds)]bool
	helpers bool // Give helpers rows of their own.
	// namesLater says that only the rows which are kept need their names.
	namesLater bool
}

func (r *Ranker) newSurvey(opts Options) *survey {
	s := &survey{Ranker: r, Options: opts}
	filtersNames := opts.Pattern != nil || len(opts.Modules) > 0 || r.program.SourceModule != ""
	s.namesLater = opts.By == ByFunction && opts.Limit > 0 && !filtersNames
	for i, kind := range kinds {
		s.wanted[i] = len(opts.Kinds) == 0 || slices.Contains(opts.Kinds, kind.Name)
	}
	return s
}

// measure returns the costs of the function at an index, or nil if it is left out.
func (s *survey) measure(mem *scratch, index int) *Function {
	fn := s.functions[index]
	f := &Function{Address: fn.Address, Size: fn.Size}
	if !s.namesLater && !s.identify(mem, f) || !s.helpers && s.finder.IsHelper(fn) {
		return nil
	}
	f.Costs = s.zero
	keepSites := s.Sites || s.By == ByLine
	if keepSites || s.marks[index] == nil {
		s.read(mem, index)
	}
	for i, m := range s.marks[index] {
		if s.Loops && m.loopDepth == 0 {
			continue
		}
		f.addSite(int(m.kind), int(m.loopDepth), m.bytes, s.wanted[m.kind])
		if keepSites && (s.wanted[m.kind] || s.By == ByLine) {
			site := &mem.sites[i]
			f.Sites = append(f.Sites, Site{
				Address: site.Address, Kind: site.Kind, Text: site.Text, Type: optional.Of(site.Type), Member: optional.Of(site.Member),
				What: site.What, Bytes: site.Bytes, LoopDepth: site.LoopDepth, Via: site.Via,
				Source: PositionAt(s.program, site.Address),
			})
		}
	}
	if len(f.Sites) > 0 {
		f.Source = PositionAt(s.program, fn.Address)
	}
	return f
}

// A scratch is the memory that one goroutine reuses.
type scratch struct {
	program.Speller
	text  []byte
	sites []sites.Site
}

// identify names f by the first of its symbols that passes the filters, and reports
// whether one does.
func (s *survey) identify(mem *scratch, f *Function) bool {
	symbols := s.table.StartingAt(f.Address)
	origin := s.originOf(f)
	f.Package, f.Module = optional.Of(origin.unit), optional.Of(origin.module)
	if len(symbols) == 0 {
		f.Display, f.Unnamed = "unnamed function at "+f.Address.String(), true
		return s.program.IsUserCode("", nil) && s.allows("", f.Display, origin.module)
	}
	named := false
	for _, symbol := range symbols {
		text, tree := mem.Append(mem.text[:0], symbol)
		mem.text = text
		if !s.program.IsUserCode(symbol.Name, tree) {
			continue
		}
		owner := names.OwnerOf(tree)
		module := cmp.Or(owner.Module, origin.module, s.program.SourceModule)
		if named || !s.allows(symbol.Name, memory.String(text), module) {
			if len(symbols) > 1 {
				f.Aliases = append(f.Aliases, string(text))
			}
			continue
		}
		named = true
		f.Display, f.Name, f.Module = string(text), optional.Of(symbol.Name), optional.Of(strings.Clone(module))
		if tree != nil && s.By == ByFunction {
			mem.text, _ = demangle.Options{Simplified: true}.Append(mem.text[:0], tree) // Display serves if this is empty.
			f.Brief = string(mem.text)
		}
		if owner.Type != nil {
			f.Type = optional.Of(owner.Type.String())
		} else if tree == nil {
			f.Type = optional.Of(names.ObjCClass(f.Display))
		}
	}
	return named
}

func (s *survey) allows(name, display, module string) bool {
	return (len(s.Modules) == 0 || slices.Contains(s.Modules, module)) &&
		(s.Pattern == nil || s.Pattern.MatchString(display) || name != "" && s.Pattern.MatchString(name))
}

// PositionAt returns the innermost line at addr that someone could edit. Code that was
// inlined from a library's interface, or that the compiler made up, goes to its caller.
// It is nil if no line was recorded.
func PositionAt(p *program.Program, addr memory.Address) *Position {
	for _, frame := range p.Source().Frames(addr) {
		file := path.Base(frame.File)
		if frame.Line > 0 && frame.File != "" && !strings.HasPrefix(file, "<") && path.Ext(file) != ".swiftinterface" {
			return &Position{frame.File, frame.Line}
		}
	}
	return nil
}
