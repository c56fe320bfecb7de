package dump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/metadata"
)

// An Excerpt is what a program declares of one name.
type Excerpt struct {
	File  string `json:"file"`
	Arch  string `json:"arch"`
	Entry *Entry `json:"entry"` // nil if nothing has the name

	// LayoutName asks package layouts for the same type. It is "" if the file has no record of that.
	LayoutName string `json:"layout_name,omitempty"`

	// Lines are its source. Whatever prints the declarations below adds them, with
	// [Excerpt.AddLine].
	Lines []Line `json:"lines"`

	Swift   []*Declaration     `json:"-"`
	ObjC    []*ObjCDeclaration `json:"-"`
	Haskell *HaskellModule     `json:"-"`

	Conformers []string `json:"conformers"` // of a protocol

	// The superclass and the direct subclasses that Objective-C's runtime records.
	Superclass string   `json:"superclass,omitempty"`
	Subclasses []string `json:"subclasses"`

	// The instance of a class that is written in Objective-C.
	InstanceSize uint32  `json:"instance_size,omitempty"`
	Ivars        []*Ivar `json:"ivars,omitempty"`

	Notes    []string `json:"notes"`
	Problems []string `json:"problems"`

	index    *Index
	mentions map[string]string // the link of each type in Haskell, by its unqualified name
	open     []opening         // the declarations around the last line, the outermost first
}

// IsEmpty reports whether the program neither declares the name nor derives a type from it.
func (e *Excerpt) IsEmpty() bool { return e.Entry == nil && len(e.Conformers)+len(e.Subclasses) == 0 }

// Excerpt returns the declaration of a name that [Index.List] gives, or of a Haskell
// type, with its extensions and categories.
func (x *Index) Excerpt(name string) *Excerpt {
	r := x.report
	out := &Excerpt{
		File: r.File, Arch: r.Arch, Entry: x.byName[name], index: x,
		Lines: []Line{}, Conformers: []string{}, Subclasses: []string{}, Notes: r.Notes, Problems: r.Problems,
	}
	foreign := strings.TrimPrefix(name, metadata.ForeignModule+".")
	if e := out.Entry; e != nil {
		out.LayoutName, out.Swift, out.ObjC, out.Haskell = e.layoutName, e.swift, e.objc, e.haskell
		if e.layoutName == "" {
			const note = "Only symbols name this. The file has no record of it, so its fields and its layout are unknown."
			out.Notes = append(slices.Clip(r.Notes), note)
		}
		if len(e.swift) > 0 {
			name = e.swift[0].Name
		}
	}
	if out.Haskell != nil {
		out.findMentions()
	}
	for _, c := range r.Conformances {
		if c.Protocol == name {
			out.Conformers = append(out.Conformers, c.Type)
		}
	}
	out.addObjCRelatives(name, foreign)
	slices.Sort(out.Conformers)
	out.Conformers = slices.Compact(out.Conformers)
	return out
}

func (e *Excerpt) addObjCRelatives(inSwift, inObjC string) {
	r := e.index.report
	for _, p := range r.ObjCProtocols {
		if p.SwiftName != nil && *p.SwiftName == inSwift {
			inObjC = p.Name
		}
	}
	for _, d := range slices.Concat(r.ObjCClasses, r.ObjCCategories) {
		name := cmp.Or(d.Class, d.Name)
		if d.SwiftName != nil {
			name = *d.SwiftName
		}
		if slices.Contains(d.Protocols, inObjC) {
			e.Conformers = append(e.Conformers, name)
		}
		if d.Superclass != "" && d.Superclass == inObjC {
			e.Subclasses = append(e.Subclasses, name)
		}
		if d.Kind == Class && slices.Contains(e.ObjC, d) {
			e.InstanceSize, e.Ivars = d.InstanceSize, d.Ivars
			e.Superclass = cmp.Or(e.index.links[d.Superclass], d.Superclass)
		}
	}
}
