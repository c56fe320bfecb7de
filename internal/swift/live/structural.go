package live

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

func node(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}

func typeNode(n *demangle.Node) *demangle.Node { return node(demangle.Type, metadata.Unwrap(n)) }

func builtin(name string) *demangle.Node {
	return typeNode(&demangle.Node{Kind: demangle.BuiltinTypeName, Text: "Builtin." + name})
}

func integer(n int64) *demangle.Node {
	if n < 0 {
		return typeNode(&demangle.Node{Kind: demangle.NegativeInteger, Index: uint64(n)})
	}
	return typeNode(&demangle.Node{Kind: demangle.Integer, Index: uint64(n)})
}

func element(label string, t *demangle.Node) *demangle.Node {
	if label == "" {
		return node(demangle.TupleElement, typeNode(t))
	}
	return node(demangle.TupleElement, &demangle.Node{Kind: demangle.TupleElementName, Text: label}, typeNode(t))
}

// structural returns the tree of a type that has no declaration, or nil.
func (d *decoder) structural(t *Type, r *record) *demangle.Node {
	const instanceOffset = 8
	switch t.Kind {
	case Opaque:
		return d.opaque(t)
	case Tuple:
		return d.tuple(t, r)
	case Function:
		return d.function(t, r)
	case Existential:
		return d.existential(t, r)
	case ExtendedExistential:
		return d.extendedExistential(t, r)
	case Metatype, ExistentialMetatype:
		switch instance := d.part(t, r.pointer(instanceOffset)); {
		case instance == nil:
		case t.Kind == Metatype:
			return node(demangle.Metatype, instance.Tree)
		default:
			return node(demangle.ExistentialMetatype, instance.Tree)
		}
	}
	return nil
}

// list returns the trees of n types whose addresses lie stride bytes apart.
func (d *decoder) list(t *Type, r *record, offset, stride int64, n uint64) (trees []*demangle.Node, ok bool) {
	for i := range int64(min(n, maxWeight)) {
		part := d.part(t, r.pointer(offset+i*stride))
		if part == nil || t.weight > maxWeight {
			return nil, false
		}
		trees = append(trees, part.Tree)
	}
	return trees, true
}

// opaque names one of the runtime's builtin types, by its symbol if it has one.
func (d *decoder) opaque(t *Type) *demangle.Node {
	if d.ModuleAt(t.Metadata) == nil {
		return nil
	}
	name, _ := d.SymbolAt(t.Metadata)
	if _, name, ok := strings.Cut(name, "Builtin."); ok {
		return builtin(name)
	}
	return metadata.Unknown("it is a builtin type whose symbol is stripped")
}

// pack reads a pack that the runtime has interned. Its address is tagged, and its
// length comes before it.
func (d *decoder) pack(t *Type, tagged memory.Address) *demangle.Node {
	r := d.record(tagged &^ 1)
	members, ok := d.list(t, &r, 0, word, r.uint64(-word))
	if !ok || r.err != nil {
		return nil
	}
	return typeNode(node(demangle.Pack, members...))
}

// tuple reads a TargetTupleTypeMetadata. Each label ends with a space.
func (d *decoder) tuple(t *Type, r *record) *demangle.Node {
	const countOffset, labelsOffset, elementsOffset, elementSize = 8, 16, 24, 16
	types, ok := d.list(t, r, elementsOffset, elementSize, r.uint64(countOffset))
	if !ok {
		return nil
	}
	var labels, label string
	if addr := r.pointer(labelsOffset); addr != 0 {
		labels, _ = memory.CString(d.Memory, addr) // without them it is still a tuple
	}
	tuple := node(demangle.Tuple)
	for _, tree := range types {
		label, labels, _ = strings.Cut(labels, " ")
		tuple.Children = append(tuple.Children, element(strings.Clone(label), tree))
	}
	return tuple
}

// TargetFunctionTypeFlags and ParameterFlags.
const (
	functionCountMask       = 0xffff
	functionConventionShift = 16
	functionThrows          = 1 << 24
	functionHasParamFlags   = 1 << 25
	functionIsAsync         = 1 << 29
	functionIsSendable      = 1 << 30

	paramOwnershipMask = 0x7f
)

var (
	conventions = [...]demangle.Kind{demangle.FunctionType, demangle.ObjCBlock, demangle.ThinFunctionType, demangle.CFunctionPointer}
	ownerships  = [...]demangle.Kind{1: demangle.InOut, 2: demangle.Shared, 3: demangle.Owned}
)

// function reads a TargetFunctionTypeMetadata.
func (d *decoder) function(t *Type, r *record) *demangle.Node {
	const flagsOffset, resultOffset = 8, 16 // the parameters follow the result
	flags := r.uint64(flagsOffset)
	count, convention := flags&functionCountMask, uint8(flags>>functionConventionShift)
	types, ok := d.list(t, r, resultOffset, word, 1+count)
	if !ok || int(convention) >= len(conventions) {
		return nil
	}
	params := node(demangle.Tuple)
	for i, tree := range types[1:] {
		if flags&functionHasParamFlags != 0 {
			ownership := r.uint32(resultOffset+int64(len(types)*word+4*i)) & paramOwnershipMask
			if 0 < ownership && int(ownership) < len(ownerships) {
				tree = node(ownerships[ownership], metadata.Unwrap(tree))
			}
		}
		params.Children = append(params.Children, element("", tree))
	}
	function := node(conventions[convention])
	annotate := func(flag uint64, kind demangle.Kind) {
		if flags&flag != 0 {
			function.Children = append(function.Children, node(kind))
		}
	}
	annotate(functionThrows, demangle.ThrowsAnnotation)
	annotate(functionIsSendable, demangle.ConcurrentFunctionType)
	annotate(functionIsAsync, demangle.AsyncAnnotation)
	function.Children = append(function.Children, node(demangle.ArgumentTuple, typeNode(params)), node(demangle.ReturnType, types[0]))
	return function
}

// existential reads a TargetExistentialTypeMetadata.
func (d *decoder) existential(t *Type, r *record) *demangle.Node {
	const (
		flagsOffset, countOffset, trailingOffset = 8, 12, 16
		hasSuperclass, isNotClassBound           = 1 << 30, 1 << 31
	)
	flags, offset := r.uint32(flagsOffset), int64(trailingOffset)
	var superclass *Type
	if flags&hasSuperclass != 0 {
		if superclass = d.part(t, r.pointer(offset)); superclass == nil {
			return nil
		}
		offset += word
	}
	protocols, saysAnyObject := node(demangle.TypeList), flags&isNotClassBound == 0
	for i := range int64(min(r.uint32(countOffset), maxWeight)) {
		c := d.declarationAt(r.pointer(offset + i*word))
		if c == nil || c.Protocol == nil {
			return nil
		}
		saysAnyObject = saysAnyObject && !c.Protocol.IsClassBound
		protocols.Children = append(protocols.Children, typeNode(c.Tree))
		t.weight++
	}
	list := node(demangle.ProtocolList, protocols)
	switch {
	case superclass != nil:
		return node(demangle.ProtocolListWithClass, list, superclass.Tree)
	case saysAnyObject:
		return node(demangle.ProtocolListWithAnyObject, list)
	}
	return list
}

// extendedExistential reads the metadata of a type such as "any Collection<Int>":
// a TargetExtendedExistentialTypeShape, and the arguments that fill it in.
func (d *decoder) extendedExistential(t *Type, r *record) *demangle.Node {
	const (
		shapeOffset, argumentsOffset = 8, 16
		typeOffset, paramCountOffset = 4, 16 // in the shape
		hasArguments                 = 0x100
	)
	shape := d.record(r.pointer(shapeOffset))
	m, count := d.ModuleAt(shape.addr), uint16(0)
	if shape.uint32(0)&hasArguments != 0 {
		count = shape.uint16(paramCountOffset)
	}
	args, ok := d.list(t, r, argumentsOffset, word, uint64(count))
	if !ok || m == nil || !m.HasSwift || shape.err != nil {
		return nil
	}
	params := make([]metadata.Param, len(args))
	for i := range params {
		params[i].Index = uint64(i)
	}
	return metadata.Substitute(m.Swift().Type(shape.relative(typeOffset)-m.Bias), params, args)
}
