package live

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// asInSource returns a captured type with its functions as source spells them. A capture descriptor has them lowered,
// as in "@escaping @callee_guaranteed (@unowned Swift.Int) -> (@out ())".
func asInSource(t *demangle.Node) *demangle.Node { return metadata.Rewrite(t, raised) }

// raised undoes the lowering of a plain function type, and returns any other node as it is.
func raised(n *demangle.Node) *demangle.Node {
	if n.Kind != demangle.ImplFunctionType {
		return n
	}
	function, params, results := node(demangle.FunctionType), node(demangle.Tuple), node(demangle.Tuple)
	var isAsync, throws bool
	for _, part := range n.Children {
		switch t := part.Find(demangle.Type); {
		case part.Kind == demangle.ImplParameter && t != nil:
			if part.Child(0).Text == "@inout" {
				t = node(demangle.InOut, metadata.Unwrap(t))
			}
			params.Children = append(params.Children, element("", t))
		case part.Kind == demangle.ImplResult && t != nil:
			results.Children = append(results.Children, element("", t))
		case part.Kind == demangle.ImplErrorResult:
			throws = true
		case part.Kind == demangle.ImplFunctionAttribute:
			isAsync = isAsync || part.Text == "@async"
		case part.Kind == demangle.ImplEscaping, part.Kind == demangle.ImplErasedIsolation, part.Kind == demangle.ImplConvention:
		default:
			return n
		}
	}
	if throws {
		function.Children = append(function.Children, node(demangle.ThrowsAnnotation))
	}
	if isAsync {
		function.Children = append(function.Children, node(demangle.AsyncAnnotation))
	}
	if len(results.Children) == 1 {
		results = results.Child(0).Child(0)
	}
	function.Children = append(function.Children,
		node(demangle.ArgumentTuple, typeNode(params)), node(demangle.ReturnType, typeNode(results)))
	return function
}
