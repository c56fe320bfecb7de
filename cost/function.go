package cost

import (
	"path"
	"slices"
	"strings"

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
	blind     bool
}

func newSurvey(p *program.Program, opts Options) (_ *survey, err error) {
	s := &survey{Options: opts, program: p}
	for i, kind := range kinds {
		s.wanted[i] = len(opts.Kinds) == 0 || slices.Contains(opts.Kinds, kind.Name)
	}
	if s.table, err = p.Table(); err != nil {
		return nil, err
	}
	if s.functions, err = p.Image.Functions(); err != nil {
		return nil, err
	}
	if s.finder, err = sites.NewFinder(p); err != nil {
		return nil, err
	}
	s.blind = s.finder.Blind() != ""
	return s, nil
}

// measure returns the costs of fn, or nil if it is left out.
func (s *survey) measure(n *namer, fn image.Function) *Function {
	f := s.identify(n, fn)
	if f == nil || s.finder.IsHelper(fn) {
		return nil
	}
	f.Costs.blind = s.blind
	keepSites := s.Sites || s.By == ByLine
	for _, site := range s.finder.Sites(fn) {
		if s.Loops && site.LoopDepth == 0 {
			continue
		}
		kind := indexOf(site.Kind)
		f.addSite(kind, site.LoopDepth, s.wanted[kind])
		if keepSites && (s.wanted[kind] || s.By == ByLine) {
			f.Sites = append(f.Sites, Site{
				Address: site.Address, Kind: site.Kind, Text: site.Text, Type: known(site.Type), Member: known(site.Member),
				What: site.What, Bytes: site.Bytes, LoopDepth: site.LoopDepth, Via: site.Via, Source: s.position(site.Address),
			})
		}
	}
	if len(f.Sites) > 0 {
		f.Source = s.position(fn.Address)
	}
	return f
}

// A namer is one goroutine's memory for demangling.
type namer struct {
	program.Speller
	text []byte
}

// identify names fn by the first of its symbols that passes the filters. It returns
// nil if none does.
func (s *survey) identify(n *namer, fn image.Function) *Function {
	symbols := s.table.StartingAt(fn.Address)
	if len(symbols) == 0 {
		display := "unnamed function at " + fn.Address.String()
		if !s.program.IsUserCode("", nil) || !s.allows("", display, "") {
			return nil
		}
		return &Function{Display: display, Unnamed: true, Address: fn.Address, Size: fn.Size}
	}
	var f *Function
	var aliases []string
	for _, symbol := range symbols {
		text, tree := n.Append(n.text[:0], symbol)
		n.text = text
		if !s.program.IsUserCode(symbol.Name, tree) {
			continue
		}
		owner := names.OwnerOf(tree)
		if owner.Module == "" {
			owner.Module = s.program.SourceModule
		}
		if f != nil || !s.allows(symbol.Name, memory.String(text), owner.Module) {
			if len(symbols) > 1 {
				aliases = append(aliases, string(text))
			}
			continue
		}
		f = &Function{
			Display: string(text), Name: known(symbol.Name), Address: fn.Address, Size: fn.Size,
			Module: known(strings.Clone(owner.Module)),
		}
		if owner.Type != nil {
			f.Type = known(owner.Type.String())
		} else if tree == nil {
			f.Type = known(objcClass(f.Display))
		}
	}
	if f != nil {
		f.Aliases = aliases
	}
	return f
}

func (s *survey) allows(name, display, module string) bool {
	return (len(s.Modules) == 0 || slices.Contains(s.Modules, module)) &&
		(s.Pattern == nil || s.Pattern.MatchString(display) || name != "" && s.Pattern.MatchString(name))
}

// objcClass returns the class in a name such as "-[Cart(Extras) total]", or "".
func objcClass(name string) string {
	if !strings.HasPrefix(name, "-[") && !strings.HasPrefix(name, "+[") {
		return ""
	}
	return name[2:max(strings.IndexAny(name, "( "), 2)]
}

// position returns the innermost line at addr that someone could edit. Code that was
// inlined from a library's interface, or that the compiler made up, goes to its caller.
func (s *survey) position(addr memory.Address) *Position {
	for _, frame := range s.program.Source().Frames(addr) {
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
	return &text
}
