package dump

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A Constructor is a Haskell data constructor.
type Constructor struct {
	Name    string  `json:"name"`    // as Module.Name
	Package string  `json:"package"` // the unit id
	Module  string  `json:"module"`
	Type    *string `json:"type"` // as Module.Name; nil if no record gives it

	Tag      uint32 `json:"tag"` // its position in its type, from 0
	Pointers uint32 `json:"pointers"`
	// NonPointers is the table's own figure, which is 1 for a constructor without fields.
	NonPointers uint32 `json:"non_pointers"`
	// Unboxed counts the words of unboxed fields. It is nil where it could be 0 or 1.
	Unboxed *uint32 `json:"unboxed"`
	Size    uint64  `json:"size"` // of a closure

	// FieldTypes are those of the source, before unpacking. It is nil if they are unknown.
	FieldTypes []string       `json:"field_types"`
	Source     string         `json:"source"`
	Address    memory.Address `json:"address"` // the info pointer

	Signature []*ghc.Expression `json:"-"` // the types that Source was spelled from
}

// A HaskellModule holds the constructors of one module, by type.
type HaskellModule struct {
	Package, Name string
	Types         []*DataType
	Untyped       []*Constructor // those whose type is unknown
}

// A DataType is a Haskell type, or the dictionary of a class.
type DataType struct {
	Head         string // as in "Maybe a"
	Class        bool
	GADT         bool // each Source is a signature, as the constructors' results differ
	Constructors []*Constructor
}

func haskellDeclarations(p *program.Program, opts Options) (*Report, error) {
	r := newReport(p.Image)
	r.Haskell = []*HaskellModule{}
	all := p.Haskell().Declarations()
	chosen := slices.DeleteFunc(slices.Clone(all), func(d *ghc.Declaration) bool { return !opts.selects(d) })
	text := 0
	for len(chosen) > 0 {
		first, n := chosen[0], 1
		for n < len(chosen) && chosen[n].Package == first.Package && chosen[n].Module == first.Module && chosen[n].Type == first.Type {
			n++
		}
		if text += r.addDataType(chosen[:n]); text > MaxText {
			return nil, errTooMuchText
		}
		chosen = chosen[n:]
	}
	switch {
	case len(all) == 0:
		r.Notes = []string{p.Haskell().WhyNoConstructors()}
	case len(r.Constructors) == 0:
		r.Notes = []string{"No Haskell type or constructor matches."}
	default:
		r.Notes = []string{"Field names, newtypes and what the linker dropped are not in the file. " +
			"`_` is a boxed field of unknown type, and `_#` an unboxed word."}
	}
	r.Problems = p.Problems()
	return r, nil
}

// selects matches Type against a constructor's name and against its type's.
func (opts Options) selects(d *ghc.Declaration) bool {
	if len(opts.Modules) > 0 && !slices.Contains(opts.Modules, d.Module) {
		return false
	}
	return opts.Type == nil || opts.Type.MatchString(d.String()) || d.Type != "" && opts.Type.MatchString(d.Module+"."+d.Type)
}

// addDataType adds constructors that share a module and a type, and returns the size of their text.
func (r *Report) addDataType(group []*ghc.Declaration) (text int) {
	first := group[0]
	if last := len(r.Haskell) - 1; last < 0 || r.Haskell[last].Package != first.Package || r.Haskell[last].Name != first.Module {
		r.Haskell = append(r.Haskell, &HaskellModule{Package: first.Package, Name: first.Module})
	}
	module := r.Haskell[len(r.Haskell)-1]
	t := &DataType{Head: ghc.Prefix(first.Type), Class: first.IsDictionary()}
	if first.Result != nil {
		head := first.Result.String()
		t.GADT = slices.ContainsFunc(first.Result.Arguments, func(e *ghc.Expression) bool { return e.Name != "" && !e.Variable }) ||
			slices.ContainsFunc(group, func(d *ghc.Declaration) bool { return d.Result != nil && d.Result.String() != head })
		if !t.GADT {
			t.Head = head
		}
	}
	for _, d := range group {
		c := newConstructor(d, t.GADT)
		if text += len(c.Source); text > MaxText {
			break
		}
		t.Constructors = append(t.Constructors, c)
	}
	r.Constructors = append(r.Constructors, t.Constructors...)
	if first.Type == "" {
		module.Untyped = t.Constructors
	} else {
		module.Types = append(module.Types, t)
	}
	return text
}

func newConstructor(d *ghc.Declaration, asSignature bool) *Constructor {
	c := &Constructor{
		Name: d.String(), Package: d.Package, Module: d.Module, Tag: d.Table.Tag(),
		Pointers: d.Table.Pointers(), NonPointers: d.Table.NonPointers(), Size: d.Size(), Address: d.Table.Info,
	}
	if d.Type != "" {
		c.Type = new(d.Module + "." + d.Type)
	}
	unboxed, known := d.Unboxed()
	if known {
		c.Unboxed = &unboxed
	}
	c.Source = ghc.Prefix(d.Name.Name)
	if d.Result == nil {
		c.Source += strings.Repeat(" _", int(c.Pointers)) + strings.Repeat(" _#", int(unboxed))
		return c
	}
	c.Signature = append(slices.Clip(d.Fields), d.Result)
	c.FieldTypes = make([]string, len(d.Fields))
	for i, field := range d.Fields {
		c.FieldTypes[i] = field.String()
	}
	var fields strings.Builder
	if asSignature {
		for _, field := range d.Fields {
			fields.WriteString(field.Parameter() + " -> ")
		}
		c.Source += fmt.Sprintf(" :: %s%v", fields.String(), d.Result)
		return c
	}
	for _, field := range d.Fields {
		fields.WriteString(" " + field.Atom())
	}
	c.Source += fields.String()
	return c
}
