package names

import "github.com/bonnet/bonnet/swift/demangle"

// An Owner is where a Swift symbol was declared.
type Owner struct {
	Module string         // An extension's own, and a conformance's; "" if there is none.
	Type   *demangle.Node // The innermost type around it; nil if there is none.
}

// OwnerOf returns the owner of the symbol whose name has the given tree. A closure
// has that of its function, and a specialisation that of the generic original.
func OwnerOf(tree *demangle.Node) (o Owner) {
	n := tree
	for depth := 0; n != nil && depth < demangle.MaxDepth; depth++ {
		next, module := n.Child(0), ""
		switch n.Kind {
		case demangle.Module:
			module = n.Text
		case demangle.Global, demangle.PartialApplyForwarder, demangle.PartialApplyObjCForwarder:
			// Attributes come first, and only a suffix follows the subject.
			for _, child := range n.Children {
				if child.Kind != demangle.Suffix {
					next = child
				}
			}
		case demangle.Extension:
			module, next = moduleName(n.Child(0)), n.Child(1)
		case demangle.ProtocolConformance:
			module = moduleName(n.Child(2))
		case demangle.ValueWitness, demangle.DependentGenericType, demangle.FieldOffset, demangle.DependentAssociatedTypeRef:
			next = n.Child(1)
		case demangle.Class, demangle.Structure, demangle.Enum, demangle.Protocol:
			if o.Type == nil {
				o.Type = n
			}
		case demangle.ReabstractionThunk, demangle.ReabstractionThunkHelper, demangle.ReabstractionThunkHelperWithSelf,
			demangle.ReabstractionThunkHelperWithGlobalActor, demangle.Tuple, demangle.FunctionType, demangle.ImplFunctionType:
			return o // The types in a signature own nothing.
		}
		if o.Module == "" {
			o.Module = module
		}
		n = next
	}
	return o
}

func moduleName(n *demangle.Node) string {
	if n == nil || n.Kind != demangle.Module {
		return ""
	}
	return n.Text
}
