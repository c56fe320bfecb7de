package metadata

import (
	"errors"
	"fmt"
	"strings"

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

// maxTypeName is the length of the longest mangled type that is read.
const maxTypeName = 64 << 10

// longTypeName is the length past which each use of a mangled type is paid for.
const longTypeName = 64

// typeAt returns the type whose mangled name is at addr.
func (r *Reader) typeAt(addr memory.Address) *demangle.Node {
	tree, seen := r.types[addr]
	if tree != nil {
		return tree
	}
	err := errTooDeep
	if !seen {
		r.types[addr] = nil // in progress
		tree, err = r.parseType(addr)
	}
	if err != nil {
		r.report(addr, "type name", err)
		tree = Unknown(err.Error())
	}
	r.types[addr] = tree
	return tree
}

func (r *Reader) parseType(addr memory.Address) (*demangle.Node, error) {
	name, err := r.mangledName(addr)
	if err != nil {
		return nil, err
	}
	r.ledger.noteTypeName(addr, len(name))
	if len(name) > longTypeName {
		r.lengths[addr] = len(name)
	}
	// The protocol of an associated type is named like a symbol.
	if rest, ok := strings.CutPrefix(name, "$s"); ok {
		addr, name = addr.Add(int64(len(name)-len(rest))), rest
	}
	if err := r.enter(); err != nil {
		return nil, err
	}
	defer r.leave()
	res := resolution{r: r, name: addr}
	tree, err := r.typeParser().ParseType(name, res.resolve)
	if res.err != nil {
		return nil, res.err
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", name[:min(len(name), 80)], err)
	}
	res.finish(tree)
	if tree.Kind != demangle.Type {
		tree = typeNode(tree)
	}
	return tree, nil
}

// CachedType returns the type that code asks the runtime for through the record
// at addr, or nil if no such record is there. It holds a relative pointer to a
// name, and that name's length. Before Swift 6.2 it is also the cache, and the
// length is negated.
func (r *Reader) CachedType(addr memory.Address) *demangle.Node {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cachedType(addr)
}

func (r *Reader) cachedType(addr memory.Address) *demangle.Node {
	cur := r.at(addr)
	start, length := cur.relative(), int64(int32(cur.uint32()))
	if length = max(length, -length); start == 0 || length == 0 || length > maxTypeName {
		return nil
	}
	if name, err := r.mangledName(start); err != nil || int64(len(name)) != length {
		return nil
	}
	// Other data can look like such a record, so a name that does not parse is no damage.
	if tree := r.types[start]; tree != nil {
		return tree
	}
	tree, _ := r.parseType(start)
	if tree != nil {
		r.types[start] = tree
	}
	return tree
}

// mangledName returns the name at addr. It is no C string, as the references
// in it may hold zeros.
func (r *Reader) mangledName(addr memory.Address) (string, error) {
	cur := r.at(addr)
	for cur.addr-addr <= maxTypeName {
		switch b := cur.uint8(); {
		case cur.err != nil:
			return "", cur.err
		case b == 0:
			name, err := memory.Bytes(r.mem, addr, uint64(cur.addr-addr-1))
			return memory.String(name), err
		case b <= lastRelativeRef:
			cur.skip(relativeSize)
		case b <= lastAbsoluteRef:
			cur.skip(memory.WordSize)
		}
	}
	return "", fmt.Errorf("it is longer than %d bytes", maxTypeName)
}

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
