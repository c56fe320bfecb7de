package dump

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/metadata"
)

// MaxText is the most text that a report holds. Records can share long names,
// so a small hostile file could otherwise ask for any amount.
const MaxText = 512 << 20

var errTooMuchText = fmt.Errorf("the declarations would take more than %d MiB of text", MaxText>>20)

// Options selects the declarations to report. The zero value selects all.
type Options struct {
	// Type keeps the types, protocols and extensions whose qualified name it
	// matches, with all that is nested in them.
	Type *regexp.Regexp

	// Modules keeps the declarations of the named modules.
	Modules []string

	// Language is the view.
	Language Language

	// Offsets, if set, adds the figures of each Swift type's layout. It says where
	// the libraries are that those may depend on.
	Offsets *program.Search
}

// Declarations reports what p declares. The report borrows from p.
func Declarations(p *program.Program, opts Options) (*Report, error) {
	if opts.Language == ObjectiveC {
		return objcDeclarations(p, opts)
	}
	if opts.Language == AsWritten {
		var report *Report
		err := memory.Guard(func() (err error) {
			if p.IsHaskell() {
				report, err = haskellDeclarations(p, opts)
			}
			return err
		})
		if report != nil || err != nil {
			return report, err
		}
	}
	var symbols []image.Symbol
	var loading errgroup.Group
	loading.Go(func() (err error) {
		symbols, err = p.Image.Symbols()
		return err
	})
	var b *builder
	err := memory.Guard(func() error {
		b = newBuilder(p.Image, p.Swift())
		b.addTypes()
		b.addLegacyClasses(p)
		return nil
	})
	if err := cmp.Or(loading.Wait(), err); err != nil {
		return nil, err
	}

	var report *Report
	err = memory.Guard(func() error {
		if err := b.addMembers(symbols); err != nil {
			return err
		}
		b.addConformances()
		objc := b.linkObjC(p.ObjC())
		report = b.finish(opts)
		if opts.Offsets != nil {
			if err := b.addOffsets(report, p, *opts.Offsets); err != nil {
				return err
			}
		}
		report.Problems = p.Problems()
		if b.exhausted() {
			return errTooMuchText
		}
		return objc.finish(report, opts)
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

func newReport(img *image.Image) *Report {
	return &Report{
		File: img.Path, Arch: img.Slice,
		Modules: []*Module{}, Types: []*Declaration{}, Protocols: []*Declaration{}, Extensions: []*Declaration{},
		Unrecorded: []*Declaration{}, Conformances: []*Conformance{}, Constructors: []*Constructor{},
		ObjCClasses: []*ObjCDeclaration{}, ObjCCategories: []*ObjCDeclaration{}, ObjCProtocols: []*ObjCDeclaration{},
	}
}

// finish spells out the declarations that opts selects, and puts them in order.
func (b *builder) finish(opts Options) *Report {
	r := newReport(b.image)
	for _, name := range slices.SortedFunc(maps.Keys(b.modules), compareModules) {
		if len(opts.Modules) == 0 || slices.Contains(opts.Modules, name) {
			b.finishModule(r, b.modules[name], opts.Type)
		}
	}
	r.Notes = b.notes(r, opts)
	return r
}

// compareModules puts the types imported from C after the program's own.
func compareModules(a, b string) int {
	return cmp.Or(compareBools(a == metadata.ForeignModule, b == metadata.ForeignModule), cmp.Compare(a, b))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (b *builder) finishModule(r *Report, m *module, filter *regexp.Regexp) {
	out := &Module{Name: m.scope.Module, Globals: []*Member{}}
	var visit func(list []*declaration, parent *declaration)
	visit = func(list []*declaration, parent *declaration) {
		var strays []*Declaration // selected, though what they are nested in is not
		for _, d := range sortDeclarations(list) {
			if filter != nil && !filter.MatchString(d.Name) {
				visit(d.nested, d)
			} else if b.finishDeclaration(r, d); parent == nil {
				out.Declarations = append(out.Declarations, &d.Declaration)
			} else {
				strays = append(strays, &d.Declaration)
			}
		}
		if strays != nil {
			out.Declarations = append(out.Declarations, &Declaration{
				Name: parent.Name, Kind: Extension, Module: parent.Module,
				Source: "extension " + parent.scope.Type(parent.tree), Nested: strays,
			})
		}
	}
	visit(m.declarations, nil)
	if filter == nil {
		out.Globals = b.finishMembers(&m.globals)
	}
	if len(out.Declarations)+len(out.Globals) > 0 {
		r.Modules = append(r.Modules, out)
	}
}

// sortDeclarations sorts by name, with a type's extensions after it.
func sortDeclarations(list []*declaration) []*declaration {
	slices.SortStableFunc(list, func(a, b *declaration) int {
		if order := cmp.Compare(a.sortKey, b.sortKey); order != 0 {
			return order
		}
		return cmp.Or(compareBools(a.Kind == Extension, b.Kind == Extension), slices.Compare(a.where, b.where))
	})
	return list
}

func (b *builder) finishDeclaration(r *Report, d *declaration) {
	list := &r.Types
	switch {
	case d.Kind == Extension:
		list = &r.Extensions
	case d.context == nil && len(b.byContext) > 0:
		list = &r.Unrecorded
	case d.Kind == Protocol:
		list = &r.Protocols
	}
	for range 1 + d.repeats {
		*list = append(*list, &d.Declaration)
	}
	r.Conformances = append(r.Conformances, b.finishConformances(d)...)
	b.finishFields(d)
	b.finishSlots(d)
	d.Members = b.finishMembers(d)
	d.finishObjC()
	d.Source = b.spend(d.attribute + b.header(d))
	for _, nested := range sortDeclarations(d.nested) {
		b.finishDeclaration(r, nested)
		d.Nested = append(d.Nested, &nested.Declaration)
	}
}

func (b *builder) notes(r *Report, opts Options) []string {
	switch {
	case b.image.Format == image.ELF && len(b.image.Sections) == 0:
		return []string{"The file has lost its section headers, by which Swift's records are found. " +
			"Give a copy from before they were removed: a plain strip keeps them."}
	case len(r.Modules) > 0 && b.image.Kind == image.DebugFile:
		return []string{"This is a debug file, so only its symbols are read. Give the program itself for fields, cases and conformances."}
	case len(r.Modules) > 0 && b.catalog.Legacy() != nil:
		return []string{"Built by Swift 4 or earlier, which records no where clauses, and does not tell let from var."}
	case len(r.Modules) > 0 && b.image.Stripped():
		return []string{"The file is stripped: only exported functions still have their names."}
	case len(r.Modules) > 0:
		return []string{}
	case b.image.Kind == image.DebugFile:
		return []string{"This is a debug file, which holds no metadata. Give the program itself."}
	case len(b.modules) == 0 || opts.Type == nil && len(opts.Modules) == 0:
		return []string{"The file has no Swift metadata, and no Swift symbol that declares anything."}
	case opts.Type != nil:
		return []string{fmt.Sprintf("No type, protocol or extension matches %q.", opts.Type)}
	}
	return []string{fmt.Sprintf("No such module. The file has %q.", slices.Sorted(maps.Keys(b.modules)))}
}
