package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc"
)

// addHaskell lists each constructor, and lets its type be found too.
func (x *Index) addHaskell() {
	uses := map[string]int{}
	for _, c := range x.report.Constructors {
		uses[c.Name]++
	}
	add := func(c *Constructor, kind string, part HaskellModule) {
		full := c.Package + ":" + c.Name
		e := Entry{
			Name: c.Name, Short: strings.TrimPrefix(c.Name, c.Module+"."), Kind: kind, Module: c.Module, Language: Haskell,
			layoutName: full, haskell: &part,
		}
		if uses[c.Name] > 1 { // several packages have it
			e.Name = full
		}
		x.byName[full] = x.add(e)
	}
	for _, m := range x.report.Haskell {
		for _, t := range m.Types {
			kind := DataConstructor
			if t.Class {
				kind = Dictionary
			}
			for _, c := range t.Constructors {
				add(c, kind, HaskellModule{Package: m.Package, Name: m.Name, Types: []*DataType{t}})
			}
		}
		for _, c := range m.Untyped {
			add(c, DataConstructor, HaskellModule{Package: m.Package, Name: m.Name, Untyped: []*Constructor{c}})
		}
	}
	for _, c := range x.report.Constructors {
		if c.Type != nil && x.links[*c.Type] == "" {
			x.addDataType(*c.Type, x.byName[c.Package+":"+c.Name])
		}
	}
}

// addDataType lets a type be found by its name, or else by its first constructor's,
// since a constructor of another type may have taken that name.
func (x *Index) addDataType(name string, first *Entry) {
	x.links[name] = name
	if taken := x.byName[name]; taken == nil {
		x.byName[name] = &Entry{
			Name: name, Short: strings.TrimPrefix(name, first.Module+"."), Kind: Data, Module: first.Module, Language: Haskell,
			layoutName: name, haskell: first.haskell,
		}
	} else if !slices.Equal(taken.haskell.Types, first.haskell.Types) {
		x.links[name] = first.Name
	}
}

// findMentions notes which module's type each name stands for. Where one declaration
// uses a name for two, its link is that name alone.
func (e *Excerpt) findMentions() {
	e.mentions = map[string]string{}
	var visit func(types []*ghc.Expression)
	visit = func(types []*ghc.Expression) {
		for _, t := range types {
			link := e.index.links[t.Module+"."+t.Name]
			if earlier, seen := e.mentions[t.Name]; seen && earlier != link {
				link = t.Name
			}
			e.mentions[t.Name] = link
			visit(t.Arguments)
		}
	}
	for _, t := range e.Haskell.Types {
		for _, c := range t.Constructors {
			visit(c.Signature)
		}
	}
}
