package info

import (
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/program"
)

// An Archive gathers the reports on the objects of one static archive. The zero value
// is empty and ready to use.
type Archive struct {
	Objects []Object

	target target // The archive itself.
}

// An Object is a member of an [Archive].
type Object struct {
	Name string
	*Report

	target target
}

// Add takes the report on p, which is an object of the archive. It keeps nothing of p.
func (a *Archive) Add(p *program.Program, r *Report) {
	m := p.Member
	a.Objects = append(a.Objects, Object{strings.Clone(m.Object), r, target{m.Container.Path, strings.Clone(m.Name())}})
	a.target = target{path: m.Container.Path}
	if len(m.Container.Binaries) > 1 {
		a.target.image = m.Binary.Name
	}
}

// Largest returns at most n objects, the largest first.
func (a *Archive) Largest(n int) []Object {
	objects := slices.SortedStableFunc(slices.Values(a.Objects), func(x, y Object) int { return y.Bytes - x.Bytes })
	return objects[:min(len(objects), n)]
}

// Sum returns one report on all the objects, of which there must be some. Its counts are sums,
// so a record that several objects hold counts for each. It has no path and no platform, as
// each object has its own.
func (a *Archive) Sum() *Report {
	first := a.Objects[0]
	sum := &Report{Format: first.Format, Kind: first.Kind, Arch: first.Arch, Architectures: first.Architectures, Stripped: true}
	modules := map[string]Module{}
	for _, o := range a.Objects {
		sum.Bytes += o.Bytes
		sum.Counts.add(o.Counts)
		sum.Stripped, sum.HasDWARF = sum.Stripped && o.Stripped, sum.HasDWARF || o.HasDWARF
		sum.Languages = append(sum.Languages, o.Languages...)
		sum.Tools = append(sum.Tools, o.Tools...)
		sum.Packages = append(sum.Packages, o.Packages...)
		for _, m := range o.Modules {
			modules[m.Name] = Module{m.Name, m.Types + modules[m.Name].Types, m.Protocols + modules[m.Name].Protocols}
		}
		for _, problem := range o.Problems {
			sum.Problems = append(sum.Problems, o.Name+": "+problem)
		}
	}
	sum.Languages = distinctLanguages(sum.Languages)
	sum.Tools = slices.Compact(slices.Sorted(slices.Values(sum.Tools)))
	sum.Packages = distinct(sum.Packages, func(p ghc.Package) string { return p.Name + " " + orEmpty(p.Version) })
	sum.Modules = slices.SortedFunc(maps.Values(modules), largerModule)
	one := a.Largest(1)[0].target.command("info", sum.archFlag(sum.Arch)...)
	sum.Next = append(sum.suggest(a.target), Suggestion{one, "one object"})
	return sum
}

func (n *Counts) add(other Counts) {
	n.Symbols += other.Symbols
	n.Exported += other.Exported
	n.Imported += other.Imported
	n.Recovered += other.Recovered
	n.Functions += other.Functions
	n.Types += other.Types
	n.Classes += other.Classes
	n.Structs += other.Structs
	n.Enums += other.Enums
	n.Protocols += other.Protocols
	n.Conformances += other.Conformances
	n.ObjCClasses += other.ObjCClasses
	n.ObjCCategories += other.ObjCCategories
	n.ObjCProtocols += other.ObjCProtocols
	n.Constructors += other.Constructors
}

// distinctLanguages keeps each version of each language once. A language is listed
// without a version only if no object has one.
func distinctLanguages(all []Language) []Language {
	versioned := map[string]bool{}
	for _, l := range all {
		versioned[l.Name] = versioned[l.Name] || l.Version != nil
	}
	all = slices.DeleteFunc(all, func(l Language) bool { return l.Version == nil && versioned[l.Name] })
	return distinct(all, func(l Language) string { return l.Name + " " + orEmpty(l.Version) })
}

// distinct sorts a list by key, and keeps the first item with each.
func distinct[T any](list []T, key func(T) string) []T {
	slices.SortStableFunc(list, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	return slices.CompactFunc(list, func(a, b T) bool { return key(a) == key(b) })
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
