package layout

import (
	"encoding/binary"
	"fmt"
	"iter"
	"sync"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// Limits that stop hostile metadata. A type past one has an unknown layout.
const (
	MaxDepth = 256      // values inside values
	MaxSize  = 1 << 40  // bytes in one value
	maxTypes = 1 << 20  // that one Engine lays out
	maxKey   = 32 << 10 // bytes that spell one type
	maxSteps = 1 << 17  // of descent, for one answer
)

// A Library is somewhere that declarations can be found. A [metadata.Catalog] is one.
type Library interface {
	// Declaration returns the type or protocol that name names, or nil.
	Declaration(name *demangle.Node) *metadata.Context

	// AssociatedType returns what the conformances of a type give to an associated
	// type, in terms of that type's generic parameters, or nil.
	AssociatedType(conformer *demangle.Node, name string) *demangle.Node

	// StoredLayout returns what the compiler recorded of a type's layout, or nil.
	StoredLayout(name *demangle.Node) *metadata.StoredLayout
}

// An Engine lays out the types of one program, each of them once. It is safe
// for concurrent use.
type Engine struct {
	target    Target
	libraries iter.Seq[Library]

	mu      sync.Mutex
	byNode  map[*demangle.Node]*Layout
	byKey   map[string]*Layout
	objects map[*Layout]*Layout // by the layout of a reference to them
	key     []byte
	depth   int
	steps   int
}

// NewEngine returns an Engine that looks for declarations in libraries, in order,
// going no further than it must.
func NewEngine(target Target, libraries iter.Seq[Library]) *Engine {
	return &Engine{
		target: target, libraries: libraries,
		byNode: map[*demangle.Node]*Layout{}, byKey: map[string]*Layout{}, objects: map[*Layout]*Layout{},
	}
}

// Target returns the platform that e lays types out for.
func (e *Engine) Target() Target { return e.target }

// Of returns the layout of a value of type t. For a class that is a reference;
// [Engine.Instance] gives what it refers to.
func (e *Engine) Of(t *demangle.Node) *Layout {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.of(e.simplify(t))
}

// Declaration returns the type or protocol that name names, in the program or in
// a library that it loads, or nil.
func (e *Engine) Declaration(name *demangle.Node) *metadata.Context {
	for library := range e.libraries {
		if c := library.Declaration(name); c != nil {
			return c
		}
	}
	return nil
}

func (e *Engine) of(t *demangle.Node) *Layout {
	if t = metadata.Unwrap(t); t == nil {
		return unknown(metadata.Unknown("malformed"), "its name is malformed")
	}
	if l := e.byNode[t]; l != nil {
		return l
	}
	e.key = appendKey(e.key[:0], t)
	l, seen := e.byKey[string(e.key)]
	switch {
	case l != nil:
	case seen:
		return unknown(t, "it contains itself")
	case len(e.key) > maxKey || len(e.byKey) == maxTypes || !e.descend():
		e.steps = maxSteps
		return unknown(t, "it is past the limits on nesting and size")
	default:
		key := string(e.key)
		e.byKey[key] = nil // in progress
		if l = e.compute(t); l.Size > MaxSize {
			l = unknown(t, fmt.Sprintf("it is larger than %d bytes", uint64(MaxSize)))
		}
		e.depth--
		e.byKey[key] = l
	}
	e.byNode[t] = l
	return l
}

// descend goes one level down, unless a limit is passed. After that it refuses
// until the answer is given, since a type that grows as it branches would reach
// the limit again on each of countless paths. The caller lowers e.depth after it.
func (e *Engine) descend() bool {
	switch e.depth {
	case 0:
		e.steps = 0
	case MaxDepth:
		e.steps = maxSteps
	}
	if e.steps == maxSteps {
		return false
	}
	e.steps++
	e.depth++
	return true
}

// appendKey spells a tree so that equal trees have equal keys. It stops soon
// after maxKey bytes.
func appendKey(key []byte, n *demangle.Node) []byte {
	if n = metadata.Unwrap(n); n == nil {
		return append(key, 0)
	}
	key = binary.AppendUvarint(key, uint64(n.Kind))
	key = binary.AppendUvarint(key, n.Index)
	key = append(append(key, n.Text...), 0)
	for _, child := range n.Children {
		if len(key) > maxKey {
			break
		}
		key = appendKey(key, child)
	}
	return append(key, 0)
}

func (e *Engine) compute(t *demangle.Node) *Layout {
	if metadata.IsBound(t) || metadata.IsDeclaration(t) {
		return e.nominal(t)
	}
	switch t.Kind {
	case demangle.Tuple:
		return e.tuple(t)
	case demangle.BuiltinTypeName:
		return e.builtin(t)
	case demangle.BuiltinFixedArray:
		return e.fixedArray(t)
	case demangle.FunctionType, demangle.NoEscapeFunctionType, demangle.AutoClosureType,
		demangle.EscapingAutoClosureType, demangle.ImplFunctionType:
		return e.closure(t)
	case demangle.CFunctionPointer, demangle.ThinFunctionType:
		return e.codePointer(t)
	case demangle.ObjCBlock, demangle.EscapingObjCBlock, demangle.SILBoxType, demangle.SILBoxTypeWithLayout:
		return e.reference(t, native)
	case demangle.ProtocolList, demangle.ProtocolListWithAnyObject, demangle.ProtocolListWithClass,
		demangle.ConstrainedExistential:
		return e.existential(t)
	case demangle.ExistentialMetatype:
		return e.existentialMetatype(t)
	case demangle.Metatype:
		if t.Text == thin {
			return plain(t, Metatype, 0, 1)
		}
		return e.alignedPointer(t, Metatype)
	case demangle.Weak, demangle.Unowned, demangle.Unmanaged:
		return e.storage(t)
	case demangle.DependentGenericParamType, demangle.DependentMemberType:
		return e.parameter(t)
	case demangle.PackExpansion:
		return unknown(t, "it depends on the generic arguments of "+t.String())
	case demangle.DynamicSelf:
		return e.of(t.Child(0))
	case demangle.OpaqueType:
		return unknown(t, "an opaque type of another image can be any type")
	}
	if reason := source.Unknown(t); reason != "" {
		return unknown(t, reason)
	}
	return unknown(t, "no rule lays out "+t.String())
}
