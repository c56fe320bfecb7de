// Package info sums up a binary: what it is, what it was written in and built
// with, what it holds and what it loads.
package info

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Report describes one image. A nil field is one that the file does not record.
type Report struct {
	Path          string       `json:"path"`
	Format        image.Format `json:"format"`
	Kind          image.Kind   `json:"kind"`
	Arch          string       `json:"arch"`          // The one that is described.
	Architectures []string     `json:"architectures"` // All that the file holds.
	Bytes         int          `json:"bytes"`         // Of this architecture alone.

	Platform    *string         `json:"platform"`
	MinOS       *string         `json:"min_os"`
	SDK         *string         `json:"sdk"`
	BuildID     *string         `json:"build_id"` // A UUID in Mach-O.
	InstallName *string         `json:"install_name"`
	Entry       *memory.Address `json:"entry"`
	Stripped    bool            `json:"stripped"`
	HasDWARF    bool            `json:"has_dwarf"`
	DebugFile   *string         `json:"debug_file"` // The one in use, which counts in the two above.

	Languages []Language    `json:"languages"`
	Tools     []string      `json:"tools"` // The compilers and linkers that signed an ELF file.
	Counts    Counts        `json:"counts"`
	Modules   []Module      `json:"modules"` // The largest first.
	Runtime   *ghc.Runtime  `json:"haskell_runtime"`
	Packages  []ghc.Package `json:"packages"` // Haskell's, by name.
	Libraries []Library     `json:"libraries"`
	RunPaths  []string      `json:"run_paths"`

	// HaskellModules are those with constructors in the image, by name.
	HaskellModules []HaskellModule `json:"haskell_modules,omitempty"`

	// OtherImages are the binaries beside this one in its bundle or zip file. It
	// is empty until [Report.ListOtherImages] is called.
	OtherImages []string `json:"other_images"`

	Next     []Suggestion `json:"next"`
	Problems []string     `json:"problems"`
}

// Counts are the numbers of an image's records.
type Counts struct {
	Symbols   int `json:"symbols"`
	Exported  int `json:"exported"`
	Imported  int `json:"imported"`
	Recovered int `json:"recovered"` // Names that the metadata gives back.
	Functions int `json:"functions"` // Those whose bounds are recorded, named or not.

	Types        int `json:"types"`
	Classes      int `json:"classes"` // Actors too.
	Structs      int `json:"structs"`
	Enums        int `json:"enums"`
	Protocols    int `json:"protocols"`
	Conformances int `json:"conformances"`
	ObjCClasses  int `json:"objc_classes"` // Swift classes that its runtime knows too.

	ObjCCategories int `json:"objc_categories"`
	ObjCProtocols  int `json:"objc_protocols"`

	Constructors int `json:"constructors"` // Haskell's constructor tables.
}

// A Module is a Swift module that has declarations in the image.
type Module struct {
	Name      string `json:"name"`
	Types     int    `json:"types"`
	Protocols int    `json:"protocols"`
}

// A HaskellModule is a module of one of a report's Packages.
type HaskellModule struct {
	Name         string `json:"name"`
	Unit         string `json:"unit"`
	Constructors int    `json:"constructors"`
}

// A Library is one that the image itself asks for.
type Library struct {
	Name string `json:"name"`
	Weak bool   `json:"weak"`
}

// Describe returns the report on p, which borrows nothing from it.
func Describe(p *program.Program) (*Report, error) {
	img := p.Image
	symbols, symbolsErr := img.Symbols()
	imports, importsErr := img.Imports()
	functions, functionsErr := img.Functions()
	recovered, recoveredErr := p.Recovered()
	if err := cmp.Or(symbolsErr, importsErr, functionsErr, recoveredErr); err != nil {
		return nil, fmt.Errorf("%s: %w", img.Path, err)
	}
	r := describeHeaders(img)
	if p.Member != nil && p.Member.Slices != nil {
		r.Architectures = p.Member.Slices
	}
	r.Counts = Counts{Symbols: len(symbols), Imported: len(imports), Recovered: len(recovered), Functions: len(functions)}
	for _, s := range symbols {
		if s.Exported {
			r.Counts.Exported++
		}
	}
	objc := p.ObjC()
	r.Counts.ObjCClasses, r.Counts.ObjCCategories = len(objc.Classes), len(objc.Categories)
	r.Counts.ObjCProtocols = len(objc.Protocols)
	r.countSwift(p.Swift())
	e := gather(img, symbols, imports)
	e.objc, e.haskell = objc, p.Haskell()
	if e.haskell != nil {
		r.Runtime, r.Packages = e.haskell.Runtime, e.haskell.Packages(symbols)
		r.Counts.Constructors, r.HaskellModules = len(e.haskell.Constructors()), haskellModules(e.haskell)
	}
	r.Tools, r.Languages = e.comments, e.languages()
	r.Next = r.suggest(targetOf(p))
	r.Problems = p.Problems()
	return r, nil
}

// ListOtherImages fills in OtherImages for the program that r describes.
func (r *Report) ListOtherImages(p *program.Program) {
	if p.Member == nil {
		return
	}
	for _, binary := range p.Member.Container.Binaries {
		if binary != p.Member.Binary {
			r.OtherImages = append(r.OtherImages, binary.Name)
		}
	}
}

func describeHeaders(img *image.Image) *Report {
	r := &Report{
		Path: img.Path, Format: img.Format, Kind: img.Kind, Arch: img.Slice, Architectures: img.Slices, Bytes: len(img.Data),
		Platform: optional.Of(img.Platform), MinOS: optional.Of(img.MinOS), SDK: optional.Of(img.SDK),
		BuildID: optional.Of(img.ID()), InstallName: optional.Of(img.InstallName), Entry: optional.Of(img.Entry),
		Stripped: img.Stripped(), HasDWARF: img.HasDWARF(),
		Packages: []ghc.Package{}, Libraries: []Library{}, OtherImages: []string{}, RunPaths: append([]string{}, img.RunPaths...),
	}
	if debug := img.DebugFile(); debug != nil {
		r.DebugFile = &debug.Path
	}
	if r.Architectures == nil {
		r.Architectures = []string{img.Slice}
	}
	for _, dependency := range img.Dependencies {
		r.Libraries = append(r.Libraries, Library(dependency))
	}
	return r
}

func haskellModules(catalog *ghc.Catalog) (modules []HaskellModule) {
	counts := make(map[HaskellModule]int)
	for _, c := range catalog.Constructors() {
		counts[HaskellModule{Name: c.Module, Unit: c.Package}]++
	}
	for m, count := range counts {
		modules = append(modules, HaskellModule{strings.Clone(m.Name), strings.Clone(m.Unit), count})
	}
	slices.SortFunc(modules, func(a, b HaskellModule) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Unit, b.Unit))
	})
	return modules
}

func (r *Report) countSwift(catalog *metadata.Catalog) {
	r.Counts.Types, r.Counts.Protocols, r.Counts.Conformances = len(catalog.Types), len(catalog.Protocols), len(catalog.Conformances)
	r.Modules = []Module{}
	indexes := make(map[string]int)
	module := func(c *metadata.Context) *Module {
		name := c.Module()
		if _, ok := indexes[name]; !ok {
			indexes[name] = len(r.Modules)
			r.Modules = append(r.Modules, Module{Name: strings.Clone(name)})
		}
		return &r.Modules[indexes[name]]
	}
	for _, t := range catalog.Types {
		module(t).Types++
		switch t.Kind {
		case metadata.KindClass:
			r.Counts.Classes++
		case metadata.KindStruct:
			r.Counts.Structs++
		default:
			r.Counts.Enums++
		}
	}
	for _, protocol := range catalog.Protocols {
		module(protocol).Protocols++
	}
	slices.SortFunc(r.Modules, largerModule)
}

func largerModule(a, b Module) int {
	return cmp.Or(b.Types+b.Protocols-a.Types-a.Protocols, strings.Compare(a.Name, b.Name))
}
