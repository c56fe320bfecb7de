package layout

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// simplify replaces associated types with what they stand for, and expands packs.
func (e *Engine) simplify(t *demangle.Node) *demangle.Node {
	return metadata.Rewrite(t, func(n *demangle.Node) *demangle.Node {
		switch n.Kind {
		case demangle.DependentMemberType:
			if witness := e.associatedType(n); witness != nil {
				return metadata.Unwrap(witness)
			}
		case demangle.Tuple:
			return expandPacks(n)
		}
		return n
	})
}

func (e *Engine) associatedType(member *demangle.Node) *demangle.Node {
	conformer, name := member.Child(0), metadata.Unwrap(member.Child(1)).Child(0)
	if name == nil || !e.descend() {
		return nil
	}
	defer func() { e.depth-- }()
	// A class inherits its conformances.
	for range MaxDepth {
		if !metadata.IsDeclaration(metadata.Unbound(conformer)) {
			return nil
		}
		c := e.Declaration(conformer)
		if c == nil {
			return nil
		}
		b := bindings{c.Params, metadata.Arguments(conformer)}
		for library := range e.libraries {
			if witness := library.AssociatedType(conformer, name.Text); witness != nil {
				return e.apply(witness, b)
			}
		}
		if !isClass(c) || c.Nominal.Class.Superclass == nil {
			return nil
		}
		conformer = e.apply(c.Nominal.Class.Superclass, b)
	}
	return nil
}

// expandPacks replaces each "repeat" in a tuple, once its packs are known, with
// an element for each of their members.
func expandPacks(tuple *demangle.Node) *demangle.Node {
	var elements []*demangle.Node
	expanded := false
	for _, element := range tuple.Children {
		expansion := metadata.Unwrap(element.Find(demangle.Type))
		count := metadata.Unwrap(expansion.Child(1))
		if count == nil || expansion.Kind != demangle.PackExpansion || count.Kind != demangle.Pack {
			elements = append(elements, element)
			continue
		}
		expanded = true
		for i := range count.Children {
			member := metadata.Rewrite(expansion.Child(0), func(n *demangle.Node) *demangle.Node {
				if n.Kind == demangle.Pack && i < len(n.Children) {
					return metadata.Unwrap(n.Children[i])
				}
				return n
			})
			member = &demangle.Node{Kind: demangle.Type, Children: []*demangle.Node{metadata.Unwrap(member)}}
			elements = append(elements, &demangle.Node{Kind: demangle.TupleElement, Children: []*demangle.Node{member}})
		}
	}
	if !expanded {
		return tuple
	}
	return &demangle.Node{Kind: demangle.Tuple, Children: elements}
}
