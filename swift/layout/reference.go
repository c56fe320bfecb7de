package layout

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A referent is what a reference may point at.
type referent bool

const (
	native    referent = true  // an object in the heap
	anyObject referent = false // that, or one that Objective-C packs into the pointer itself
)

// alignedPointer lays out a pointer to something that is aligned as objects are.
func (e *Engine) alignedPointer(t *demangle.Node, kind Kind) *Layout {
	l := plain(t, kind, word, word)
	l.setInhabitants(e.target.pointerInhabitants(e.target.reservedLowBits))
	l.spare.mask = wordMask(e.target.SpareBits)
	return l
}

func (e *Engine) reference(t *demangle.Node, to referent) *Layout {
	l := e.alignedPointer(t, Reference)
	l.Ownership, l.IsTrivial, l.Retains = Strong, false, 1
	if to == anyObject && (e.target.ObjC || isParameter(t)) {
		l.spare.mask = nil
	}
	return l
}

func isParameter(t *demangle.Node) bool {
	return t.Kind == demangle.DependentGenericParamType || t.Kind == demangle.DependentMemberType
}

func (e *Engine) codePointer(t *demangle.Node) *Layout {
	l := plain(t, Function, word, word)
	l.setInhabitants(e.target.pointerInhabitants(0))
	return l
}

// closure lays out a function's address, then its context. The context is null
// if it captures nothing, so it has no spare patterns.
func (e *Engine) closure(t *demangle.Node) *Layout {
	context := e.reference(builtinType("NativeObject"), native)
	context.spare.mask = nil
	context.setInhabitants(inhabitants{})
	return record(t, Function, []Field{
		{Name: "function", Layout: e.codePointer(builtinType("RawPointer"))},
		{Name: "context", Layout: context},
	})
}

// storage lays out a weak or unowned property. It takes the place of the
// reference in a class, or in a class-bound existential.
func (e *Engine) storage(t *demangle.Node) *Layout {
	held := metadata.Unwrap(t.Child(0))
	isOptional := source.StdlibName(held) == "Optional" && metadata.IsBound(held)
	if isOptional {
		held = metadata.Unwrap(held.Child(1).Child(0))
	}
	strong := e.of(held)
	if held != nil && isParameter(held) { // it is class-bound, or it could not be here
		strong = e.reference(held, anyObject)
	}
	switch {
	case !strong.IsKnown():
		return unknown(t, strong.Unknown)
	case strong.Kind == Reference:
		return e.weaken(t, strong, isOptional)
	case strong.Kind != Existential || strong.Fields[0].Layout.Kind != Reference:
		return unknown(t, held.String()+" is not a class")
	}
	fields := append([]Field(nil), strong.Fields...)
	object := e.weaken(t, fields[0].Layout, isOptional)
	fields[0].Layout = object
	l := record(t, Existential, fields)
	l.setInhabitants(object.inhabitants)
	// Where the reference has few invalid values, a witness table lends its spare bits.
	if len(fields) > 1 && (t.Kind == demangle.Weak || t.Kind == demangle.Unowned && e.target.ObjC) {
		l.setInhabitants(inhabitants{count: maxInhabitants, code: flagged{}})
	}
	return l
}

func (e *Engine) weaken(t *demangle.Node, strong *Layout, isOptional bool) *Layout {
	l := strong.as(t)
	switch t.Kind {
	case demangle.Weak:
		l.Ownership, l.IsBitwiseTakable, l.addressOnly, l.spare.mask = Weak, false, true, nil
		l.setInhabitants(inhabitants{})
		return l
	case demangle.Unmanaged:
		l.Ownership, l.IsTrivial, l.Retains = Unmanaged, true, 0
	default:
		l.Ownership = Unowned
		if e.target.ObjC { // it may be one of Objective-C's weak references
			l.spare.mask = nil
			l.setInhabitants(inhabitants{count: 1, code: ascending{bytes: word}})
			if !e.isSwiftRooted(strong.Type) {
				l.IsBitwiseTakable, l.addressOnly = false, true
			}
		}
	}
	if isOptional {
		l.setInhabitants(l.inhabitants.after(1))
	}
	return l
}
