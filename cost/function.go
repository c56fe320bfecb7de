package cost

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

// A survey is what the measuring of all functions shares.
type survey struct {
	Options
	program   *program.Program
	table     *program.Table
	finder    *sites.Finder
	functions []image.Function
	wanted    [len(kinds)]bool
	zero      Counts // With what is true of all the program's counts.
	haskell   *stg.Code
	origins   func() []origin // By procedure.
	helpers   bool            // Give helpers rows of their own.
	// namesLater says that only the rows which are kept need their names.
	namesLater bool
}

func newSurvey(p *program.Program, opts Options) (_ *survey, err error) {
	s := &survey{Options: opts, program: p}
	s.namesLater = opts.By == ByFunction && opts.Limit > 0 && opts.Pattern == nil && len(opts.Modules) == 0 && p.SourceModule == ""
	for i, kind := range kinds {
		s.wanted[i] = len(opts.Kinds) == 0 || slices.Contains(opts.Kinds, kind.Name)
	}
	if s.table, err = p.Table(); err != nil {
		return nil, err
	}
	if s.functions, err = p.Functions(); err != nil {
		return nil, err
	}
	if s.finder, err = sites.NewFinder(p); err != nil {
		return nil, err
	}
	s.zero = Counts{blind: s.finder.Blind() != "", haskell: p.Haskell() != nil}
	s.origins = sync.OnceValue(s.findOrigins)
	s.haskell, err = p.STG()
	return s, err
}

// measure returns the costs of fn, or nil if it is left out.
func (s *survey) measure(mem *scratch, fn image.Function) *Function {
	f := &Function{Address: fn.Address, Size: fn.Size}
	if !s.namesLater && !s.identify(mem, f) || !s.helpers && s.finder.IsHelper(fn) {
		return nil
	}
	f.Costs = s.zero
	keepSites := s.Sites || s.By == ByLine
	mem.sites = s.finder.AppendSites(mem.sites[:0], fn)
	for i := range mem.sites {
		site := &mem.sites[i]
		if s.Loops && site.LoopDepth == 0 {
			continue
		}
		kind := indexOf(site.Kind)
		f.addSite(kind, site.LoopDepth, site.Bytes, s.wanted[kind])
		if keepSites && (s.wanted[kind] || s.By == ByLine) {
			f.Sites = append(f.Sites, Site{
				Address: site.Address, Kind: site.Kind, Text: site.Text, Type: known(site.Type), Member: known(site.Member),
				What: site.What, Bytes: site.Bytes, LoopDepth: site.LoopDepth, Via: site.Via, Source: PositionAt(s.program, site.Address),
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
	f.Package, f.Module = known(origin.unit), known(origin.module)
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
		f.Display, f.Name, f.Module = string(text), known(symbol.Name), known(strings.Clone(module))
		if owner.Type != nil {
			f.Type = known(owner.Type.String())
		} else if tree == nil {
			f.Type = known(names.ObjCClass(f.Display))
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

func known(text string) *string {
	if text == "" {
		return nil
	}
	return new(text)
}
