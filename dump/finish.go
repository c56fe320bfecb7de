package dump

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/metadata"
)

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
				continue
			}
			b.finishDeclaration(r, d)
			if parent == nil {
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

// notes says what the file's state keeps out of r, or else why r is empty.
func (b *builder) notes(r *Report, opts Options) []string {
	switch {
	case b.image.Format == image.ELF && len(b.image.Sections) == 0:
		return []string{"The file has lost its section headers, by which Swift's records are found. " +
			"Give a copy from before they were removed: a plain strip keeps them."}
	case len(r.Modules) > 0 && b.image.Kind == image.DebugFile:
		return []string{"This is a debug file, so only its symbols are read. " +
			"Give the program itself for fields, cases and conformances."}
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
