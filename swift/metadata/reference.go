package metadata

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// ForeignModule is the module of everything imported from C and Objective-C.
const ForeignModule = "__C"

// A Reference names a type or a protocol, in this image or in another.
type Reference struct {
	Type    *demangle.Node // without generic arguments
	Context *Context       // nil if the descriptor is in another image
}

// TypeReferenceKind.
const (
	directDescriptor = iota
	indirectDescriptor
	objcClassName
	indirectObjCClass
)

// reference names the descriptor that p points at. Its context is only named,
// so whoever hands the reference out must make it whole.
func (r *Reader) reference(cur *cursor, p memory.Pointer) Reference {
	var err error
	switch {
	case p.IsNil(): // a weak import that the loader did not find
		return Reference{Type: Unknown("its library is missing")}
	case p.IsImport():
		var tree *demangle.Node
		if tree, err = r.importedDeclaration(p.Symbol); err == nil {
			return Reference{Type: typeNode(tree)}
		}
	default:
		var c *Context
		if c, err = r.namedContext(p.Address); err == nil {
			return Reference{Type: typeNode(c.Tree), Context: c}
		}
	}
	cur.fail(err)
	return Reference{Type: Unknown(err.Error())}
}

func (r *Reader) makeWhole(ref Reference) {
	if ref.Context != nil && r.enter() == nil {
		_, _ = r.wholeContext(ref.Context.Address) // it has a name, so this cannot fail
		r.leave()
	}
}

// typeReference reads a relative pointer of the given TypeReferenceKind.
func (r *Reader) typeReference(cur *cursor, kind uint32) Reference {
	target := cur.relative()
	switch kind {
	case directDescriptor, indirectDescriptor:
		return r.reference(cur, cur.follow(target, kind == indirectDescriptor))
	case objcClassName:
		return Reference{Type: r.objcType(demangle.Class, cur.textAt(target))}
	case indirectObjCClass:
		return Reference{Type: r.objcClass(cur, cur.follow(target, true))}
	}
	cur.fail(fmt.Errorf("unknown kind of type reference %d", kind))
	return Reference{}
}

// imported returns what the symbol of an imported descriptor is the descriptor of.
func (r *Reader) imported(symbol string) (*demangle.Node, error) {
	if tree := r.imports[symbol]; tree != nil {
		return tree, nil
	}
	global, err := r.symbolParser.Parse(symbol)
	if err != nil {
		return nil, fmt.Errorf("the imported symbol %s: %w", symbol, err)
	}
	r.imports[symbol] = global.Child(0)
	return global.Child(0), nil
}

// importedDeclaration is imported for a type, a protocol or an opaque type.
func (r *Reader) importedDeclaration(symbol string) (*demangle.Node, error) {
	descriptor, err := r.imported(symbol)
	if err != nil {
		return nil, err
	}
	switch descriptor.Kind {
	case demangle.NominalTypeDescriptor, demangle.ProtocolDescriptor, demangle.OpaqueTypeDescriptor:
		return Unwrap(descriptor.Child(0)), nil
	}
	return nil, fmt.Errorf("the imported symbol %s is not a descriptor", symbol)
}
