package metadata

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// The control bytes of symbolic references (docs/ABI/Mangling.rst).
const (
	refContext         = 0x01
	refIndirectContext = 0x02
	refAccessor        = 0x09
	refUniqueShape     = 0x0a
	refNonUniqueShape  = 0x0b
	refObjCProtocol    = 0x0c
	lastRelativeRef    = 0x17
	lastAbsoluteRef    = 0x1f
)

// A resolution resolves the symbolic references of one name.
//
// What a reference to a generic declaration stands for depends on the arguments
// that follow it. The parser gets a placeholder for those, and finish replaces it.
type resolution struct {
	r            *Reader
	name         memory.Address
	placeholders []*demangle.Node
	err          error
}

func (res *resolution) resolve(ref demangle.SymbolicReference) (*demangle.Node, error) {
	cur := res.r.at(res.name.Add(int64(ref.Position) + int64(ref.Offset)))
	var tree *demangle.Node
	switch ref.Kind {
	case refContext, refIndirectContext:
		tree = res.context(&cur, cur.follow(cur.addr, ref.Kind == refIndirectContext))
	case refAccessor:
		if res.r.accessorType != nil {
			tree = res.r.accessorType(res.name, cur.addr)
		}
		if tree == nil {
			tree = typeNode(&demangle.Node{Kind: demangle.AccessorFunctionReference, Index: uint64(cur.addr)})
		}
	case refNonUniqueShape:
		cur.skip(relativeSize) // a cache, before the shape itself
		fallthrough
	case refUniqueShape:
		tree = res.placeholder(demangle.UniqueExtendedExistentialTypeShapeSymbolicReference, cur.addr)
	case refObjCProtocol:
		cur.skip(relativeSize) // the protocol's record, before its mangled name
		if protocol := firstOfKind(cur.requiredType(), demangle.Protocol); protocol != nil {
			tree = typeNode(protocol)
		} else {
			cur.fail(errors.New("a reference to an Objective-C protocol names none"))
		}
	default:
		cur.fail(fmt.Errorf("unknown kind of symbolic reference %#02x", ref.Kind))
	}
	res.err = cur.err
	return tree, cur.err
}

func (res *resolution) context(cur *cursor, p memory.Pointer) *demangle.Node {
	ref := res.r.reference(cur, p)
	switch c := ref.Context; {
	case c == nil && Unwrap(ref.Type).Kind == demangle.OpaqueReturnTypeOf:
		return Unwrap(ref.Type)
	case c == nil:
		return ref.Type
	case c.Kind == KindOpaqueType:
		return res.placeholder(demangle.OpaqueTypeDescriptorSymbolicReference, c.Address)
	case c.Kind.IsNominal() && len(c.Params) > 0:
		return typeNode(res.placeholder(demangle.TypeSymbolicReference, c.Address))
	case c.Kind.IsNominal() || c.Kind == KindProtocol:
		return ref.Type
	default:
		return c.Tree
	}
}

func (res *resolution) placeholder(kind demangle.Kind, addr memory.Address) *demangle.Node {
	n := &demangle.Node{Kind: kind, Index: uint64(addr)}
	res.placeholders = append(res.placeholders, n)
	return n
}

// finish replaces the placeholders in a tree that has just been parsed. It
// writes only to them and to their parents, which no other tree shares.
func (res *resolution) finish(tree *demangle.Node) {
	if len(res.placeholders) == 0 {
		return
	}
	res.apply(tree, map[*demangle.Node]bool{})
	for _, n := range res.placeholders {
		if n.Kind == demangle.TypeSymbolicReference {
			*n = *res.r.contexts[memory.Address(n.Index)].Tree
		}
	}
}

// apply gives each placeholder under n the arguments that follow it.
func (res *resolution) apply(n *demangle.Node, seen map[*demangle.Node]bool) {
	if len(n.Children) == 0 || seen[n] {
		return
	}
	seen[n] = true
	for _, child := range n.Children {
		res.apply(child, seen)
	}
	head := Unwrap(n.Child(0))
	addr := memory.Address(head.Index)
	switch {
	case n.Kind == demangle.BoundGenericOtherNominalType && head.Kind == demangle.TypeSymbolicReference:
		*n = *res.r.contexts[addr].Bind(n.Child(1).Children)
	case n.Kind == demangle.OpaqueType && head.Kind == demangle.OpaqueTypeDescriptorSymbolicReference:
		*n = *Unwrap(res.r.underlyingType(addr, n))
	case n.Kind == demangle.SymbolicExtendedExistentialType:
		*n = *Unwrap(res.r.existentialType(addr, n.Child(1).Children))
	}
}

// underlyingType returns the concrete type behind an OpaqueType node, whose
// children are the descriptor, which of its types is meant, and lists of arguments.
func (r *Reader) underlyingType(descriptor memory.Address, opaque *demangle.Node) *demangle.Node {
	c, err := r.wholeContext(descriptor)
	if err != nil || opaque.Child(1).Index >= uint64(len(c.Underlying)) {
		return Unknown("an opaque type whose descriptor cannot be read")
	}
	var args []*demangle.Node
	for _, level := range opaque.Child(2).Children {
		args = append(args, level.Children...)
	}
	return Substitute(c.Underlying[opaque.Child(1).Index], c.Params, args)
}

// existentialType returns the type of a TargetExtendedExistentialTypeShape, such
// as "any Collection<Int>". The shape has parameters in place of the arguments.
func (r *Reader) existentialType(shape memory.Address, args []*demangle.Node) *demangle.Node {
	cur := r.at(shape)
	cur.skip(4) // its flags
	existential := cur.requiredType()
	r.report(shape, "existential shape", cur.err)
	params := make([]Param, len(args))
	for i := range params {
		params[i].Index = uint64(i)
	}
	return Substitute(existential, params, args)
}
