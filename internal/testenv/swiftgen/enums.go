package swiftgen

import (
	"fmt"
	"strings"
)

// An enumCase is named by its position.
type enumCase struct {
	payload    *Type
	isIndirect bool
}

func declareCases(cases []enumCase) string {
	var text strings.Builder
	for i, c := range cases {
		if c.isIndirect {
			text.WriteString("indirect ")
		}
		if fmt.Fprintf(&text, "case c%d", i); c.payload != nil {
			fmt.Fprintf(&text, "(%s)", c.payload.Name)
		}
		text.WriteString("; ")
	}
	return text.String()
}

func (g *generator) enum(name string, cases []enumCase) *Type {
	t := &Type{Name: name, weight: 1}
	for i, c := range cases {
		t.addCase(g, fmt.Sprint("c", i), c)
	}
	return t
}

func (t *Type) addCase(g *generator, name string, c enumCase) {
	v := &Value{Source: t.Name + "." + name, Case: name, IsConstant: true}
	if t.Values = append(t.Values, v); c.payload == nil {
		return
	}
	t.weight = max(t.weight, c.payload.weight+1)
	part := oneOf(g, c.payload.Values)
	v.Source += "(" + part.Source + ")"
	v.Parts, v.References, v.IsConstant = []*Value{part}, part.References, part.IsConstant
	if c.isIndirect {
		v.IsIndirect, v.References, v.IsConstant = true, 1, false
	}
}

func (g *generator) optional(wrapped *Type) *Type {
	t := &Type{Name: "Optional<" + wrapped.Name + ">"}
	for range min(len(wrapped.Values), 2) {
		t.addCase(g, "some", enumCase{payload: wrapped})
	}
	t.addCase(g, "none", enumCase{})
	return t
}

// emptyCases returns a number of cases without a payload. The large ones are
// about where a byte, or a Bool's extra inhabitants, run out.
func (g *generator) emptyCases() int {
	if g.oneIn(25) {
		return oneOf(g, []int{125, 127, 129, 253, 254, 255, 256, 257, 300, 513})
	}
	return oneOf(g, []int{0, 0, 1, 1, 2, 3, 5})
}

func (g *generator) plainEnum() *Type {
	cases := make([]enumCase, g.emptyCases())
	isSmall := len(cases) > 100 || g.oneIn(5)
	for range oneOf(g, []int{0, 1, 1, 1, 2, 2, 2, 3, 3, 5}) {
		c := enumCase{payload: g.part(), isIndirect: g.oneIn(12)}
		if isSmall && !g.oneIn(4) {
			c.payload = oneOf(g, g.leaves[:2])
		} else if g.oneIn(5) {
			c.payload = g.tuple(g.several(2, 3))
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		cases = append(cases, enumCase{})
	}
	g.random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	name := g.name("E")
	fmt.Fprintf(&g.app, "enum %s { %s}\n", name, declareCases(cases))
	return g.enum(name, cases)
}
