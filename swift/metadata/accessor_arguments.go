package metadata

import (
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
)

// Passing says how a metadata accessor takes the arguments of a generic type.
// They come after its first argument, which is the state that is wanted.
type Passing uint8

// The ways of passing.
const (
	InRegisters Passing = iota
	InArray             // one register points at them
	Irregularly         // some are packs or values, or are implied by others
)

// maxDirectArguments is how many generic arguments, with their witness tables,
// an accessor takes in registers.
const maxDirectArguments = 3

// AccessorArguments returns how many generic arguments the accessor of the
// declaration t takes, and how. Its context is nil if it is in another image; the
// count is then 0, unless it is one of the standard library's best known types.
func AccessorArguments(t *demangle.Node, c *Context) (int, Passing) {
	switch {
	case c == nil:
		return standardArguments(t), InRegisters
	case slices.ContainsFunc(c.Params, func(p Param) bool { return !p.IsKey || p.Kind != TypeParam }):
		return len(c.Params), Irregularly
	case max(int(c.numKeyArguments), len(c.Params)) > maxDirectArguments:
		return len(c.Params), InArray
	}
	return len(c.Params), InRegisters
}

func standardArguments(t *demangle.Node) int {
	if module := t.Child(0); IsDeclaration(t) && module.Kind == demangle.Module && module.Text == "Swift" {
		switch t.Child(1).Text {
		case "Optional", "Array", "Set", "_ContiguousArrayStorage", "_SetStorage":
			return 1
		case "Dictionary", "_DictionaryStorage", "Result", "Task":
			return 2
		}
	}
	return 0
}

// Apply gives the declaration t its arguments, each a Type node. Without its
// context, t must be a class, a struct or an enum at the top level of a module.
func Apply(t *demangle.Node, c *Context, args ...*demangle.Node) *demangle.Node {
	switch {
	case len(args) == 0:
		return t
	case c != nil:
		return c.Bind(args)
	}
	bound := demangle.BoundGenericOtherNominalType
	for _, kind := range kinds[KindClass:] {
		if kind.node == t.Kind {
			bound = kind.bound
		}
	}
	return node(bound, typeNode(t), node(demangle.TypeList, args...))
}
