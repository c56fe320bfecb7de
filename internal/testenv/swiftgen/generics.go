package swiftgen

import "fmt"

// A shape is a type in terms of generic parameters.
type shape func(arguments []*Type) *Type

// A template is a generic struct or enum of two parameters.
type template struct {
	apply shape

	// isClassBound says that its first argument must be a class.
	isClassBound bool
}

func parameter(name string) *Type { return leaf(name, &Value{}) }

// shape returns one that uses some of the first n parameters.
func (g *generator) shape(n int) shape {
	i, j, other := g.random.IntN(n), g.random.IntN(n), g.part()
	switch g.random.IntN(8) {
	case 0, 1:
		return func(a []*Type) *Type { return g.optional(a[i]) }
	case 2:
		return func(a []*Type) *Type { return g.tuple([]*Type{a[i], other}) }
	case 3:
		if len(g.templates) > 0 {
			if inner := oneOf(g, g.templates[:min(len(g.templates), 6)]); !inner.isClassBound {
				return func(a []*Type) *Type { return inner.apply([]*Type{a[i], a[j]}) }
			}
		}
	}
	return func(a []*Type) *Type { return a[i] }
}

func (g *generator) instantiation() *Type {
	if len(g.templates) == 0 || g.oneIn(2) {
		g.templates = append(g.templates, g.template())
	}
	t, arguments := oneOf(g, g.templates[len(g.templates)*2/3:]), g.several(2, 2)
	if t.isClassBound {
		arguments[0] = leaf("Leaf", sharedAs("Leaf"))
	}
	return t.apply(arguments)
}

func (g *generator) template() (t template) {
	name, keyword := g.name("G"), oneOf(g, []string{"struct", "enum", "enum"})

	// Each format takes the keyword, the name and the members, or the name and the arguments.
	declaration, use, first := "%s %s<T, U> { %s}\n", "%s<%s, %s>", "T"
	switch g.random.IntN(7) {
	case 0:
		declaration, use = "enum %[2]s<T> { %[1]s Inner<U> { %[3]s} }\n", "%s<%s>.Inner<%s>"
	case 1:
		declaration, use, first = "%s %s<T: HasPart, U> { %s}\n", "%s<Carrier<%s>, %s>", "T.Part"
	case 2:
		declaration, t.isClassBound = "%s %s<T: AnyObject, U> { %s}\n", true
	}

	// With none in use, the layout is the same for all arguments.
	used := oneOf(g, []int{0, 1, 1, 2, 2, 2})
	shapes := make([]shape, g.between(1, 3))
	for i := range shapes {
		if used > 0 && !g.oneIn(4) {
			shapes[i] = g.shape(used)
		} else {
			fixed := g.part()
			shapes[i] = func([]*Type) *Type { return fixed }
		}
	}
	empty := min(g.emptyCases(), 5)
	members := func(arguments []*Type) (fields []field, cases []enumCase) {
		for _, s := range shapes {
			part := s(arguments)
			fields, cases = append(fields, field{Type: part}), append(cases, enumCase{payload: part})
		}
		return fields, append(cases, make([]enumCase, empty)...)
	}

	fields, cases := members([]*Type{parameter(first), parameter("U")})
	body := declareFields(fields, 0)
	if keyword == "enum" {
		body = declareCases(cases)
	}
	fmt.Fprintf(&g.app, declaration, keyword, name, body)

	t.apply = func(arguments []*Type) *Type {
		bound := fmt.Sprintf(use, name, arguments[0].Name, arguments[1].Name)
		fields, cases := members(arguments)
		if keyword == "enum" {
			return g.enum(bound, cases)
		}
		return g.compound(bound, bound, fields)
	}
	return t
}
