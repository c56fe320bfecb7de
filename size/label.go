package size

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A labeller reads names, and prints only the parts that the options ask for. It must
// not be used by two goroutines at once.
type labeller struct {
	types, functions, advice bool

	demangler demangle.Demangler
	speller   program.Speller
	text      []byte
	owners    map[claim.Owner]*claim.Owner
	texts     map[string]string

	lastHaskell      zcode.Symbol
	lastHaskellOwner *claim.Owner
}

func newLabeller(opts Options) *labeller {
	return &labeller{
		types: slices.Contains(opts.By, ByType), functions: slices.Contains(opts.By, ByFunction), advice: opts.Advice,
		owners: map[claim.Owner]*claim.Owner{}, texts: map[string]string{},
	}
}

func (lb *labeller) labelSymbol(s *symbol) {
	s.address = s.Address
	if tree := lb.parse(s.Name); tree != nil {
		lb.labelSwift(s, tree)
		if lb.functions {
			s.name = lb.functionName(tree)
		}
		return
	}
	if parsed, ok := s.Haskell(); ok {
		s.owner, s.haskell = lb.haskellOwner(parsed), true
	} else {
		s.owner, s.vague = lb.owner(lb.foreignOwner(s.Name)), true
		if strings.HasPrefix(s.Name, outlinedByLLVM) {
			s.kind = claim.Outlined
		}
	}
	if lb.functions {
		s.name = lb.spell(*s.Symbol)
	}
}

// haskellOwner decodes only where the module changes, as a module's symbols lie together.
func (lb *labeller) haskellOwner(s zcode.Symbol) *claim.Owner {
	if !s.SameModule(lb.lastHaskell) {
		lb.lastHaskell, lb.lastHaskellOwner = s, lb.owner(claim.Owner{Package: s.Package(), Module: s.Module()})
	}
	return lb.lastHaskellOwner
}

func (lb *labeller) ofClaim(c claim.Claim, table *program.Table) label {
	l := label{owner: c.Owner, kind: c.Kind, inferred: c.Inferred, address: c.Address}
	if o := c.Owner; o != nil && o.Module == "" && o.Package == "" {
		if l.owner = nil; o.Type != "" { // Only Objective-C has types outside modules.
			l.owner = lb.owner(claim.Owner{Module: moduleObjC, Type: o.Type})
		}
	}
	if lb.advice && c.Tree != nil {
		lb.advise(&l, c.Tree, names.OwnerOf(c.Tree).Type)
	}
	if lb.advice && c.Owner != nil && l.conformance.protocol == "" {
		l.conformance = conformanceOf(c.Owner.Type, c.Owner.Protocol)
	}
	if !lb.functions {
		return l
	}
	if c.Tree != nil {
		l.name = lb.functionName(c.Tree)
	} else if symbols := table.StartingAt(c.Address); len(symbols) > 0 {
		l.name = lb.spell(symbols[0])
	}
	return l
}

// parse returns the tree of a Swift name, valid until the next call, or else nil.
func (lb *labeller) parse(name string) *demangle.Node {
	if !demangle.IsMangled(name) {
		return nil
	}
	lb.demangler.Reset()
	tree, _ := lb.demangler.Parse(name) // A name that does not parse stands for itself.
	return tree
}

// print returns the text of a tree, valid until the next call.
func (lb *labeller) print(tree *demangle.Node) string {
	lb.text, _ = demangle.Options{}.Append(lb.text[:0], tree) // What does not print has no name.
	return memory.String(lb.text)
}

func (lb *labeller) spell(s program.Symbol) string {
	lb.text, _ = lb.speller.Append(lb.text[:0], s)
	return string(lb.text)
}

// keep returns a lasting copy of text, which equal texts share.
func (lb *labeller) keep(text string) string {
	kept, ok := lb.texts[text]
	if !ok {
		kept = strings.Clone(text)
		lb.texts[kept] = kept
	}
	return kept
}

// owner returns a lasting copy of o, which equal owners share.
func (lb *labeller) owner(o claim.Owner) *claim.Owner {
	kept := lb.owners[o]
	if kept == nil {
		kept = &claim.Owner{Package: lb.keep(o.Package), Module: lb.keep(o.Module), Type: strings.Clone(o.Type)}
		lb.owners[*kept] = kept
	}
	return kept
}
