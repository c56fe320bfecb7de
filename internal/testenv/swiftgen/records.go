package swiftgen

import (
	"fmt"
	"slices"
	"strings"
)

// A field is a stored property, named by its position.
type field struct {
	modifier string // "weak " and the like
	*Type
}

func (g *generator) fields(least, most int) []field {
	var fields []field
	for _, t := range g.several(least, most) {
		if g.oneIn(7) {
			fields = append(fields, g.weakField())
		} else {
			fields = append(fields, field{Type: t})
		}
	}
	return fields
}

func (g *generator) weakField() field {
	referent := oneOf(g, referents(g.target))
	name, v := referent.Name, referent.Values[0]
	modifier := oneOf(g, []string{"weak ", "weak ", "unowned ", "unowned(unsafe) "})
	if modifier == "unowned(unsafe) " {
		v.References = 0
	}
	if modifier != "weak " && !g.oneIn(3) {
		return field{modifier, leaf(name, v)}
	}
	v.IsShared = v.IsShared && modifier != "weak " // that points at the side table
	return field{modifier, leaf(name+"?", v, address("nil", v.References))}
}

func declareFields(fields []field, first int) string {
	var text strings.Builder
	for i, f := range fields {
		fmt.Fprintf(&text, "%svar f%d: %s; ", f.modifier, first+i, f.Name)
	}
	return text.String()
}

// compound returns a type whose values are constructor(f0: …, f1: …), or with no
// constructor a tuple.
func (g *generator) compound(name, constructor string, fields []field) *Type {
	t := &Type{Name: name, weight: 1}
	for _, f := range fields {
		t.weight += f.weight
	}
	for range 2 {
		v := &Value{IsConstant: true}
		var arguments []string
		for i, f := range fields {
			part, label := oneOf(g, f.Values), ""
			if constructor != "" {
				label = fmt.Sprintf("f%d: ", i)
			}
			arguments = append(arguments, label+part.Source)
			v.Parts = append(v.Parts, part)
			v.References += part.References
			v.IsConstant = v.IsConstant && part.IsConstant
		}
		v.Source = constructor + "(" + strings.Join(arguments, ", ") + ")"
		if len(t.Values) == 0 || v.Source != t.Values[0].Source {
			t.Values = append(t.Values, v)
		}
	}
	return t
}

func (g *generator) tuple(elements []*Type) *Type {
	var names []string
	var fields []field
	for _, t := range elements {
		names, fields = append(names, t.Name), append(fields, field{Type: t})
	}
	return g.compound("("+strings.Join(names, ", ")+")", "", fields)
}

func (g *generator) plainStruct() *Type {
	name, fields := g.name("S"), g.fields(1, 4)
	if g.oneIn(12) {
		g.app.WriteString("@_alignment(16) ")
		fields = []field{{Type: oneOf(g, g.leaves[:4])}, {Type: oneOf(g, g.leaves[:smallLeaves])}}
	}
	fmt.Fprintf(&g.app, "struct %s { %s}\n", name, declareFields(fields, 0))
	return g.compound(name, name, fields)
}

// A class is one that can be inherited from.
type class struct {
	name   string
	fields []field // inherited ones too
}

func (g *generator) class() *Type {
	if g.oneIn(6) {
		name := g.name("A")
		return g.declareClass("actor "+name, name, class{}, g.fields(0, 3), nil)
	}
	var parent class
	if len(g.classes) > 0 && !g.oneIn(3) {
		parent = oneOf(g, g.classes)
	} else if g.target.MachO() && g.oneIn(2) {
		parent.name = "View"
	}
	name, own := g.name("C"), g.fields(0, 3)
	head := "class " + name
	var declared []field
	if g.oneIn(3) {
		argument, s := g.part(), g.shape(1)
		at := g.between(0, len(own))
		declared = slices.Insert(slices.Clone(own), at, field{Type: s([]*Type{parameter("T")})})
		own = slices.Insert(own, at, field{Type: s([]*Type{argument})})
		head, name = head+"<T>", name+"<"+argument.Name+">"
	}
	t := g.declareClass(head, name, parent, own, declared)
	if all := slices.Concat(parent.fields, own); len(all) < 8 {
		g.classes = append(g.classes, class{name, all})
	}
	return t
}

// declareClass takes a class's own fields, and for a generic one the same as declared.
func (g *generator) declareClass(head, name string, parent class, own, declared []field) *Type {
	if declared == nil {
		declared = own
	}
	var parameters, inherited []string
	var body strings.Builder
	for i, f := range slices.Concat(parent.fields, declared) {
		escaping := ""
		if f.isFunction {
			escaping = "@escaping "
		}
		parameters = append(parameters, fmt.Sprintf("f%d: %s%s", i, escaping, f.Name))
		if i < len(parent.fields) {
			inherited = append(inherited, fmt.Sprintf("f%d: f%[1]d", i))
		} else {
			fmt.Fprintf(&body, "self.f%d = f%[1]d; ", i)
		}
	}
	initializer := fmt.Sprintf("init(%s) { %s", strings.Join(parameters, ", "), &body)
	if parent.name != "" {
		head += ": " + parent.name
		initializer += "super.init(" + strings.Join(inherited, ", ") + ") "
	}
	if initializer += "} "; parent.name != "" && len(own) == 0 {
		initializer = "" // it inherits one
	}
	fmt.Fprintf(&g.app, "%s { %s%s}\n", head, declareFields(declared, len(parent.fields)), initializer)

	t := g.compound(name, name, slices.Concat(parent.fields, own))
	t.IsClass = true
	for _, v := range t.Values {
		v.IsIndirect, v.IsConstant, v.References = true, false, 1
	}
	return t
}

func (g *generator) noncopyableType() *Type {
	name, parts := g.name("N"), g.several(1, 3)
	if len(g.noncopyable) > 0 && g.oneIn(4) {
		parts = append(parts, oneOf(g, g.noncopyable))
	}
	var fields []field
	var cases []enumCase
	for _, part := range parts {
		fields, cases = append(fields, field{Type: part}), append(cases, enumCase{payload: part})
	}
	var t *Type
	if g.oneIn(3) {
		cases = append(cases, enumCase{})
		fmt.Fprintf(&g.app, "enum %s: ~Copyable { %s}\n", name, declareCases(cases))
		t = g.enum(name, cases)
	} else {
		fmt.Fprintf(&g.app, "struct %s: ~Copyable { %s%s}\n", name, declareFields(fields, 0), oneOf(g, []string{"", "deinit {} "}))
		t = g.compound(name, name, fields)
	}
	t.IsNoncopyable, t.HoldsNoncopyable = true, parts[len(parts)-1].IsNoncopyable
	return t
}

// resilientType declares a type in a library built with library evolution. Only
// a running program knows its layout, so the Mach-O targets get none.
func (g *generator) resilientType() *Type {
	if g.target.MachO() {
		return g.plainStruct()
	}
	name, a, b := g.name("R"), oneOf(g, g.leaves[:4]), oneOf(g, g.leaves[:4])
	if g.oneIn(3) {
		g.library.WriteString("@frozen ")
	}
	if g.oneIn(2) {
		cases := slices.Concat([]enumCase{{payload: a}, {payload: b}}[:g.between(0, 2)], make([]enumCase, 2))
		fmt.Fprintf(&g.library, "public enum %s { %s}\n", name, declareCases(cases))
		return g.enum(name, cases)
	}
	const initializer = "public init(f0: %[2]s, f1: %[3]s) { self.f0 = f0; self.f1 = f1 }"
	fmt.Fprintf(&g.library, "public struct %s { var f0: %s; var f1: %s; "+initializer+" }\n", name, a.Name, b.Name)
	return g.compound(name, name, []field{{Type: a}, {Type: b}})
}
