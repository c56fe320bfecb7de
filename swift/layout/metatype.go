package layout

import (
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// thin is the Text of a metatype that takes no storage.
const thin = "thin"

// markThin marks the thin metatypes in a declared type. The compiler looks for them
// through tuples and optionals, and no further.
func (e *Engine) markThin(n *demangle.Node) *demangle.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == demangle.Metatype && hasOneValue(n):
		return &demangle.Node{Kind: n.Kind, Text: thin, Children: n.Children}
	case !isTransparent(n) || !e.descend():
		return n
	}
	result := n
	for i, child := range n.Children {
		if child = e.markThin(child); child != n.Children[i] {
			if result == n {
				result = &demangle.Node{Kind: n.Kind, Children: slices.Clone(n.Children)}
			}
			result.Children[i] = child
		}
	}
	e.depth--
	return result
}

func isTransparent(n *demangle.Node) bool {
	switch n.Kind {
	case demangle.Type, demangle.TypeList, demangle.Tuple, demangle.TupleElement:
		return true
	}
	return n.Kind == demangle.BoundGenericEnum && source.StdlibName(n) == "Optional"
}

// hasOneValue reports whether a metatype needs no storage. That goes by the type
// as it is declared: one that arrives as a generic argument is always a pointer.
func hasOneValue(metatype *demangle.Node) bool {
	switch instance := metadata.Unbound(metatype.Find(demangle.Type)); {
	case instance == nil:
		return false
	case instance.Kind == demangle.Metatype:
		return hasOneValue(instance)
	default:
		return !slices.Contains([]demangle.Kind{
			demangle.Class, demangle.DynamicSelf, demangle.DependentGenericParamType, demangle.DependentMemberType,
		}, instance.Kind)
	}
}
