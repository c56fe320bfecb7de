package demangle

// SymbolicReference is a pointer inside a mangled type: a control byte, then a 32-bit
// offset from the offset's own address.
type SymbolicReference struct {
	Kind     byte  // the control byte, 0x01 to 0x17
	Position int   // where the four bytes of the offset start in the name
	Offset   int32 // their value
}

// A Resolver returns the tree that a symbolic reference stands for: a [Type] around a
// nominal type or protocol, a context such as a [Module] or an [Extension], an
// [OpaqueTypeDescriptorSymbolicReference], an [AccessorFunctionReference] and so on.
//
// The parser never changes that tree, so it may be cached and shared. A resolver that
// parses names itself must use another [Demangler].
type Resolver func(SymbolicReference) (*Node, error)

// Control bytes, from the "Symbolic references" part of docs/ABI/Mangling.rst.
const (
	directContextReference   = 0x01
	indirectContextReference = 0x02
	objCProtocolReference    = 0x0C
	lastRelativeReference    = 0x17
	alignmentPadding         = 0xFF
)

func (p *parser) symbolicReference(control byte) *Node {
	at := p.pos
	b := p.take(4)
	if b == "" {
		return nil
	}
	var n *Node
	if p.resolve != nil {
		offset := int32(b[0]) | int32(b[1])<<8 | int32(b[2])<<16 | int32(b[3])<<24
		n, p.resolverErr = p.resolve(SymbolicReference{Kind: control, Position: at, Offset: offset})
	}
	if n == nil || p.resolverErr != nil {
		return p.refuse(ErrUnresolved)
	}
	switch control {
	case directContextReference, indirectContextReference, objCProtocolReference:
		// An opaque type is numbered once it has its arguments, not before.
		if n.Kind != OpaqueTypeDescriptorSymbolicReference && n.Kind != OpaqueReturnTypeOf {
			p.remember(n)
		}
	}
	return n
}
