package infer

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A survey holds what is known of each function of a Swift or Objective-C program.
type survey struct {
	*program.Program
	functions []image.Function
	facts     []facts // For each function.
}

type facts struct {
	module  string         // "" if it is unknown, or the function is not Swift's.
	tree    *demangle.Node // The name that the metadata gives it.
	class   string         // The class whose method list holds it.
	named   bool           // It has a symbol of its own.
	isSwift bool           // Its name says so.
	foreign bool           // Its name says otherwise.
}

// An anchor is a function whose module is known.
type anchor struct {
	function int
	module   string
}

func swiftCode(p *program.Program, table *program.Table) ([]claim.Claim, error) {
	functions, err := p.Functions()
	if err != nil {
		return nil, err
	}
	s := survey{p, functions, make([]facts, len(functions))}
	anchors := s.readSymbols(table)
	s.readMethods()
	if len(anchors) > 0 || HasSwiftMain(p.Image) {
		s.spread(withoutStrays(s.withoutImported(anchors)))
	}
	return s.claims(), nil
}

// readSymbols notes what each function's names say, and returns the anchors.
func (s *survey) readSymbols(table *program.Table) (anchors []anchor) {
	var demangler demangle.Demangler
	for i, f := range s.functions {
		symbols, facts := table.StartingAt(f.Address), &s.facts[i]
		facts.named = hasSymbol(symbols)
		module, agreed := "", true
		for _, symbol := range symbols {
			tree := symbol.Tree
			if facts.tree == nil {
				facts.tree = tree
			}
			if demangle.IsMangled(symbol.Name) {
				demangler.Reset()
				tree, _ = demangler.Parse(symbol.Name) // A name that does not parse says nothing.
			}
			if tree == nil {
				facts.foreign = facts.foreign || names.LanguageOf(symbol.Name) == names.CPlusPlus
				continue
			}
			facts.isSwift = true
			// The linker may have merged identical functions of several modules.
			if declared := names.OwnerOf(tree).Module; isReal(declared) && BindingOf(tree) != Shared {
				module, agreed = declared, agreed && (module == "" || module == declared)
			}
		}
		if module != "" && agreed {
			anchors = append(anchors, anchor{i, module})
		}
	}
	return anchors
}

// isReal reports whether a module is one that is compiled, unlike those that stand for
// imported C and for an unknown module.
func isReal(module string) bool {
	return module != "" && !strings.HasPrefix(module, "__") && !strings.HasPrefix(module, "(")
}

// withoutImported drops the anchors of modules that are in other images. They are copies,
// such as the conformances that Foundation gives to each user of a C enum.
func (s *survey) withoutImported(anchors []anchor) []anchor {
	imported := loadedModules(s.Image)
	for _, t := range s.Swift().Types {
		delete(imported, t.Module())
	}
	return slices.DeleteFunc(anchors, func(a anchor) bool { return imported[a.module] })
}

// withoutStrays drops each lone anchor between two of one other module. That is a
// function which the linker has merged with an identical one there.
func withoutStrays(anchors []anchor) (kept []anchor) {
	count := map[string]int{}
	for _, a := range anchors {
		count[a.module]++
	}
	for i, a := range anchors {
		surrounded := i > 0 && i+1 < len(anchors) && anchors[i-1].module == anchors[i+1].module
		if !surrounded || anchors[i-1].module == a.module || count[a.module] == 1 {
			kept = append(kept, a)
		}
	}
	return kept
}

func (s *survey) claims() []claim.Claim {
	claims, owners := make([]claim.Claim, 0, len(s.functions)), owners{}
	classes := s.classes()
	types := map[*demangle.Node]string{}
	for i, f := range s.facts {
		if f.named || f.isSwift && f.module == "" {
			continue
		}
		owner := claim.Owner{Module: f.module, Type: classes[i]}
		if f.tree != nil {
			declared := names.OwnerOf(f.tree)
			if _, ok := types[declared.Type]; !ok && declared.Type != nil {
				types[declared.Type] = declared.Type.String()
			}
			owner.Type = types[declared.Type]
		}
		if owner != (claim.Owner{}) {
			claims = append(claims, claim.Claim{
				Address: s.functions[i].Address, Size: s.functions[i].Size, Owner: owners.get(owner),
				Kind: claim.Code, Tree: f.tree, Inferred: f.tree == nil && f.class == "",
			})
		}
	}
	return claims
}
