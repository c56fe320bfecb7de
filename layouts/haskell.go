package layouts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A Closure is what only the layout of a Haskell constructor has.
type Closure struct {
	Package     string         `json:"package"` // the unit id
	DataType    *string        `json:"data_type"`
	Tag         uint32         `json:"tag"`
	ClosureType string         `json:"closure_type"` // such as CONSTR_1_0
	Info        memory.Address `json:"info"`

	// FieldTypes are those of the source, before unpacking. It is nil if they are unknown.
	FieldTypes []string `json:"field_types"`
}

func describeHaskell(p *program.Program, opts Options) *Report {
	r := newReport(p.Image)
	all := p.Haskell().Declarations()
	for _, name := range opts.Types {
		found, err := constructorsCalled(name, all)
		if err != nil {
			r.Unresolved = append(r.Unresolved, err)
		}
		for _, d := range found {
			r.Layouts = append(r.Layouts, closureLayout(d, opts.Brief))
		}
	}
	if len(opts.Types) == 0 {
		r.rankConstructors(all, opts)
	}
	if len(all) == 0 {
		r.Notes = append(r.Notes, p.Haskell().WhyNoConstructors())
	} else if r.Summary != nil && r.Summary.Types == 0 {
		r.Notes = append(r.Notes, "No such module has constructors in the file.")
	}
	r.Problems = p.Problems()
	return r
}

func (r *Report) rankConstructors(all []*ghc.Declaration, opts Options) {
	// Every program has the tuples of up to 64 fields, which would fill the table.
	hideTuples := opts.Brief && len(opts.Modules) == 0
	for _, d := range all {
		chosen := len(opts.Modules) == 0 || slices.Contains(opts.Modules, d.Module)
		if chosen && !(hideTuples && isTuple(d)) {
			r.Layouts = append(r.Layouts, closureLayout(d, opts.Brief))
		}
	}
	r.rank(opts.Order, opts.Limit)
	if hideTuples && len(r.Layouts) > 0 {
		r.Notes = append(r.Notes, "Tuples are left out; --json has them, unless it is --brief.")
	}
}

func isTuple(d *ghc.Declaration) bool {
	return strings.HasPrefix(d.Name.Name, "(") || strings.HasPrefix(d.Name.Name, "CTuple") && d.Package == "ghc-prim"
}

// constructorsCalled returns the constructor with a name, or else all those of the type
// with it. The name may have a module before it, and "unit:" before that.
func constructorsCalled(name string, all []*ghc.Declaration) ([]*ghc.Declaration, *NameError) {
	for _, own := range []func(*ghc.Declaration) string{
		func(d *ghc.Declaration) string { return d.Name.Name },
		func(d *ghc.Declaration) string { return d.Type },
	} {
		var found []*ghc.Declaration
		var candidates []string
		for _, d := range all {
			short := own(d)
			full := d.Package + ":" + d.Module + "." + short
			if short != "" && (name == short || name == ghc.Prefix(short) || name == full || name == full[len(d.Package)+1:]) {
				found, candidates = append(found, d), append(candidates, full)
			}
		}
		if candidates = slices.Compact(candidates); len(candidates) > 1 {
			return nil, &NameError{Name: name, Ambiguous: true, Candidates: candidates}
		} else if found != nil {
			return found, nil
		}
	}
	known := make([]declared, len(all))
	for i, d := range all {
		known[i].path = d.String()
	}
	return nil, &NameError{Name: name, Candidates: resembling(name, known)}
}

func closureLayout(d *ghc.Declaration, brief bool) *Layout {
	const word = uint64(memory.WordSize)
	pointers := int(d.Table.Pointers())
	l := &Layout{
		Type: d.String(), Name: d.String(), Declaration: d.Package + ":" + d.String(), Kind: "constructor",
		Size: new(d.Size()), Stride: new(d.Size()), Alignment: new(word), References: &pointers,
		Fields: []*Field{}, WitnessTables: []*WitnessTable{},
		Closure: &Closure{Package: d.Package, Tag: d.Table.Tag(), ClosureType: d.Table.Type.String(), Info: d.Table.Info},
	}
	if d.Type != "" {
		l.DataType = new(d.Module + "." + d.Type)
	}
	unboxed, isKnown := d.Unboxed()
	// Sub-word fields share words, so how much of those is padding is not recorded.
	l.Padding = known(word*uint64(d.Table.NonPointers()), isKnown && unboxed == 0)
	if brief {
		return l
	}
	if d.Result != nil {
		l.FieldTypes = []string{}
	}
	for _, field := range d.Fields {
		l.FieldTypes = append(l.FieldTypes, field.String())
	}
	add := func(name, kind string) *Field {
		f := &Field{Name: name, Type: kind, Source: kind, Offset: new(word * uint64(len(l.Fields))), Size: new(word)}
		l.Fields = append(l.Fields, f)
		return f
	}
	add("header", "info pointer")
	for i := range pointers {
		add(fmt.Sprint("pointer ", i), "boxed")
	}
	for i := range unboxed {
		add(fmt.Sprint("word ", i), "unboxed")
	}
	if !isKnown {
		add("word 0", "unboxed").Unknown = "or padding, if the constructor has no fields"
	}
	return l
}
