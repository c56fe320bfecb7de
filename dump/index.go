package dump

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// The kinds of [Entry] that no [Declaration] or [ObjCDeclaration] has.
const (
	Data            = "data" // a Haskell type, which is listed only by its constructors
	DataConstructor = "constructor"
	Dictionary      = "dictionary" // the constructor of a Haskell class's dictionaries
)

// Haskell is the language of a constructor's [Entry]. It is not a view.
const Haskell Language = "haskell"

// An Entry is a type, a protocol or a Haskell constructor. A type of another
// library has one if the program extends it.
type Entry struct {
	Name     string   `json:"name"`       // as [Index.Excerpt] takes it; no two are the same
	Short    string   `json:"short_name"` // without its module
	Kind     string   `json:"kind"`
	Module   string   `json:"module"`
	Language Language `json:"language"`

	layoutName string
	swift      []*Declaration // its own first, then its extensions
	objc       []*ObjCDeclaration
	haskell    *HaskellModule // with its type alone
}

// A Listing names a program's declarations.
type Listing struct {
	File    string   `json:"file"`
	Arch    string   `json:"arch"`
	Modules []string `json:"modules"` // all, whatever was chosen
	Entries []*Entry `json:"entries"`

	Notes    []string `json:"notes"`
	Problems []string `json:"problems"`
}

// An Index finds a program's declarations by name. It borrows from the program,
// and is safe for concurrent use.
type Index struct {
	report  *Report
	entries []*Entry
	byName  map[string]*Entry // by other spellings too
	entryOf map[*Declaration]*Entry

	// links gives the name to look up for a type's name in source. That may fit several.
	links map[string]string
}

// NewIndex reads all of p's declarations.
func NewIndex(p *program.Program) (*Index, error) {
	r, err := Declarations(p, Options{})
	if err != nil {
		return nil, err
	}
	x := &Index{report: r, byName: map[string]*Entry{}, entryOf: map[*Declaration]*Entry{}, links: map[string]string{}}
	err = memory.Guard(func() error {
		if r.Haskell != nil {
			x.addHaskell()
			return nil
		}
		x.addSwift(p.Swift())
		x.addObjC()
		slices.SortStableFunc(x.entries, func(a, b *Entry) int {
			return cmp.Or(
				compareBools(a.Kind == Extension, b.Kind == Extension), compareModules(a.Module, b.Module), cmp.Compare(a.Name, b.Name),
			)
		})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return x, nil
}

// add returns the entry that has e's name, which is e if there was none.
func (x *Index) add(e Entry) *Entry {
	if x.byName[e.Name] == nil {
		e.Short, e.layoutName = cmp.Or(e.Short, strings.TrimPrefix(e.Name, e.Module+".")), cmp.Or(e.layoutName, e.Name)
		x.byName[e.Name], x.entries = &e, append(x.entries, &e)
	}
	return x.byName[e.Name]
}

// addSwift lists each type and protocol, and gathers its extensions under it.
func (x *Index) addSwift(catalog *metadata.Catalog) {
	names := map[memory.Address]string{}
	for _, named := range source.Names(catalog) {
		names[named.Context.Address] = named.String()
	}
	r := x.report
	for _, d := range slices.Concat(r.Types, r.Protocols, r.Unrecorded, r.Extensions) {
		name := d.Name
		if d.Address != nil {
			name = cmp.Or(names[*d.Address], name)
		}
		e := x.entryOf[d.Extended]
		if e == nil {
			e = x.add(Entry{Name: name, Kind: d.Kind, Module: d.Module, Language: Swift})
		}
		if len(e.swift) == 0 || d.Kind == Extension { // a C type may be recorded many times
			e.swift = append(e.swift, d)
		}
		plain, _, _ := strings.Cut(e.Name, "#")
		x.entryOf[d], x.links[plain] = e, plain
	}
	for _, d := range r.Unrecorded {
		// Layouts has no such type, and could only take it for a namesake.
		e, plain := x.entryOf[d], source.WithoutDiscriminators(d.Name)
		if e.swift[0] == d {
			e.layoutName, e.Short = "", strings.TrimPrefix(plain, e.Module+".")
			x.links[plain] = cmp.Or(x.links[plain], e.Name)
		}
	}
}

// addObjC files each header under the entry that Swift has for its class, or else under a new one.
func (x *Index) addObjC() {
	if x.report.Headers == nil {
		return
	}
	for _, d := range x.report.Headers.Declarations {
		name, kind := cmp.Or(d.Class, d.Name), d.Kind
		inSwift := metadata.ForeignModule + "." + name
		if d.SwiftName != nil && x.byName[*d.SwiftName] != nil {
			inSwift = *d.SwiftName
		}
		if kind == Category {
			kind = Extension
		}
		e := x.byName[inSwift]
		if e == nil {
			e = x.add(Entry{Name: name, Kind: kind, Module: d.Module, Language: ObjectiveC, layoutName: inSwift})
		}
		// Swift knew it only by an extension, or by a protocol of the same name.
		if e.Kind == Extension && kind != Extension || e.Kind == Protocol && kind == Class {
			e.Kind, e.Module, e.Language = kind, d.Module, ObjectiveC
		}
		e.objc = append(e.objc, d)
		x.byName[name], x.byName[inSwift], x.links[name] = e, e, e.Name
	}
	for _, class := range x.report.ObjCClasses {
		if class.SwiftName != nil && x.links[class.Name] == "" {
			x.links[class.Name] = x.links[*class.SwiftName]
		}
	}
}

// List names the declarations of some modules, or of all, whose names hold filter in any case.
func (x *Index) List(modules []string, filter string) *Listing {
	r := x.report
	l := &Listing{File: r.File, Arch: r.Arch, Entries: []*Entry{}, Notes: r.Notes, Problems: r.Problems}
	all, filter := map[string]bool{}, strings.ToLower(filter)
	for _, e := range x.entries {
		all[e.Module] = true
		inModules := len(modules) == 0 || slices.Contains(modules, e.Module)
		if inModules && (filter == "" || strings.Contains(strings.ToLower(e.Name), filter)) {
			l.Entries = append(l.Entries, e)
		}
	}
	l.Modules = slices.AppendSeq([]string{}, maps.Keys(all))
	slices.SortFunc(l.Modules, compareModules)
	return l
}
