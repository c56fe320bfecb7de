// Package swiftgen makes up Swift types at random, with values of each, so that
// tests can hold bonnet's answers against the real compiler's. The same options
// always give the same program.
package swiftgen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/bonnet/bonnet/internal/testenv"
)

// Options say what to generate.
type Options struct {
	Seed   uint64
	Types  int // how many, all different
	Target testenv.Target
}

// A Program is a set of types and the declarations that they need.
type Program struct {
	Types []*Type

	target       testenv.Target
	app, library strings.Builder
}

// A Type is a Swift type that takes no more arguments.
type Type struct {
	Name   string   // as source code spells it
	Values []*Value // one or more; of an enum, at least one for each case

	IsClass       bool
	IsNoncopyable bool

	// HoldsNoncopyable says that a field or a payload is noncopyable. A stripped
	// file does not name the type of such a one.
	HoldsNoncopyable bool

	isFunction bool
	weight     int // about how many leaves a value has
}

// A Value is an expression, and what it is known to hold.
type Value struct {
	Source string

	Case  string   // of an enum
	Parts []*Value // the fields in order, or the payload of a case
	Bytes []byte   // of a number or a Bool

	// IsIndirect says that the Parts are in the heap, behind one reference.
	IsIndirect bool

	// IsShared marks a reference to the global "shared", an instance of class Leaf.
	IsShared bool

	// References counts the counted references and opaque existentials in its own
	// bytes, null ones too.
	References int

	// IsConstant says that its bytes hold no address.
	IsConstant bool
}

// Generate returns a program of random types. Later ones are made of earlier ones.
func Generate(o Options) *Program {
	g := &generator{
		Program: &Program{target: o.Target},
		random:  rand.New(rand.NewPCG(o.Seed, 0)),
		leaves:  leaves(o.Target),
	}
	if g.app.WriteString(prelude); o.Target.MachO() {
		g.app.WriteString(objcPrelude)
	}
	for seen := map[string]bool{}; len(g.Types) < o.Types; {
		if t := g.next(); !seen[t.Name] {
			seen[t.Name] = true
			g.add(t)
		}
	}
	return g.Program
}

// Fixture returns a stripped executable of the declarations, with main as its main.swift.
func (p *Program) Fixture(main string) testenv.Fixture {
	f := testenv.Fixture{
		Target: p.target, Strip: true,
		Text:  map[string]string{"Bridging.h": header, "main.swift": main, "types.swift": p.app.String()},
		Flags: []string{"-suppress-warnings", "-Xfrontend", "-disable-availability-checking"},
	}
	if p.target.MachO() {
		f.Text["main.swift"] = "import ObjectiveC\n" + main
	}
	if p.library.Len() > 0 {
		f.Flags = append(f.Flags, "-Xfrontend", "-import-module", "-Xfrontend", "Evolving")
		f.Libraries = []testenv.Fixture{{
			Module: "Evolving", Strip: true,
			Text:  map[string]string{"library.swift": p.library.String()},
			Flags: []string{"-enable-library-evolution"},
		}}
	}
	return f
}

type generator struct {
	*Program
	random *rand.Rand
	names  int

	leaves, parts, enums, noncopyable []*Type
	templates                         []template
	classes                           []class
}

// maxWeight keeps values, and so the compiler's time, small.
const maxWeight = 10

func (g *generator) add(t *Type) {
	g.Types = append(g.Types, t)
	switch {
	case t.weight > maxWeight:
	case t.IsNoncopyable:
		g.noncopyable = append(g.noncopyable, t)
	case t.Values[0].Case != "":
		g.enums = append(g.enums, t)
	default:
		g.parts = append(g.parts, t)
	}
}

// next makes one more type.
func (g *generator) next() *Type {
	recipes := []struct {
		share int
		make  func() *Type
	}{
		{5, func() *Type { return oneOf(g, g.leaves) }},
		{12, func() *Type { return g.optional(g.part()) }},
		{6, func() *Type { return g.tuple(g.several(2, 4)) }},
		{13, g.plainStruct},
		{28, g.plainEnum},
		{18, g.instantiation},
		{7, g.class},
		{3, g.noncopyableType},
		{3, g.resilientType},
	}
	for {
		if r := oneOf(g, recipes); g.random.IntN(30) < r.share {
			return r.make()
		}
	}
}

// part returns a copyable type to build with.
func (g *generator) part() *Type {
	switch n := g.random.IntN(10); {
	case n < 3 && len(g.enums) > 0:
		return oneOf(g, g.enums)
	case n < 5 && len(g.parts) > 0:
		return oneOf(g, g.parts)
	case n < 7:
		return oneOf(g, g.leaves[:smallLeaves])
	}
	return oneOf(g, g.leaves)
}

func (g *generator) several(least, most int) []*Type {
	types := make([]*Type, g.between(least, most))
	for i := range types {
		types[i] = g.part()
	}
	return types
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) between(least, most int) int { return least + g.random.IntN(most-least+1) }

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

func oneOf[T any](g *generator, choices []T) T { return choices[g.random.IntN(len(choices))] }
