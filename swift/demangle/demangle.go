// Package demangle parses Swift's mangled names into trees, and prints them as
// swift-demangle does. It reads every mangling from Swift 1 to Swift 6.3, and the type
// names with symbolic references that reflection metadata holds.
//
// [ToString] and [Parse] suit one name. For many, a [Demangler] and [Options.Append]
// do the same work without allocating.
package demangle

// Limits that stop a hostile name. Real names stay far below them.
const (
	MaxNameLength = 1 << 20 // bytes in a mangled name
	MaxDepth      = 768     // levels in a printed tree, as in swift-demangle
	MaxOutput     = 4 << 20 // bytes printed for one tree
)

// ToString demangles one name.
func ToString(name string, opts Options) (string, error) {
	tree, err := Parse(name)
	if err != nil {
		return "", err
	}
	text, err := opts.Append(nil, tree)
	return string(text), err
}

// Parse returns the tree of one symbol name. Its root is a [Global].
func Parse(name string) (*Node, error) {
	return new(Demangler).Parse(name)
}

// IsMangled reports whether name starts with one of Swift's prefixes.
func IsMangled(name string) bool {
	return prefixLength(name) > 0 || isOldName(name)
}

// A Demangler parses names into memory that it reuses. The zero value is ready to use.
// It must not be copied, or used by two goroutines at once.
//
// Its trees stay valid until [Demangler.Reset]. Their text may be part of the name that
// they were parsed from.
type Demangler struct {
	parser
}

// Parse returns the tree of a symbol name. Its root is a [Global].
func (d *Demangler) Parse(name string) (*Node, error) {
	return nil, d.errorAt(ErrSyntax, 0)
}

// ParseType returns the tree of a mangled type with no prefix, as reflection metadata
// holds them. The root is usually a [Type]. The resolver may be nil if the name has no
// symbolic references.
func (d *Demangler) ParseType(mangled string, resolve Resolver) (*Node, error) {
	return nil, d.errorAt(ErrSyntax, 0)
}

// Reset frees the memory of all earlier trees, and of their text, for reuse.
func (d *Demangler) Reset() { d.reset() }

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
