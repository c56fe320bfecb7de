// Package demangle parses Swift's mangled names into trees, and prints them as
// swift-demangle does. It reads every mangling from Swift 1 to Swift 6.3, and the type
// names with symbolic references that reflection metadata holds.
//
// [ToString] and [Parse] suit one name. For many, a [Demangler] and [Options.Append]
// do the same work without allocating.
package demangle

import "strings"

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

// Prefixes that change how the rest of a name is read.
const (
	swift4Prefix = "_T0"            // argument labels are part of the parameter tuple
	macroPrefix  = "@__swiftmacro_" // the file name of a macro's expansion
	asyncMain    = "async_Main"     // a whole function, to which thunk operators may be added
)

// prefixLength returns the length of the prefix that introduces a name in the current
// mangling, or 0 if there is none.
func prefixLength(name string) int {
	bare := strings.TrimPrefix(name, "_") // Mach-O adds an underscore to every symbol
	underscore := len(name) - len(bare)
	switch {
	case len(bare) >= 2 && bare[0] == '$' && (bare[1] == 's' || bare[1] == 'S' || bare[1] == 'e'):
		return underscore + 2
	case strings.HasPrefix(name, swift4Prefix):
		return len(swift4Prefix)
	case strings.HasPrefix(name, macroPrefix):
		return len(macroPrefix)
	case strings.HasPrefix(bare, asyncMain):
		return underscore + len(asyncMain)
	}
	return 0
}

// isOldName reports whether a name with no current prefix has that of Swift 1 to 3.
func isOldName(name string) bool { return strings.HasPrefix(name, "_T") }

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
	start := prefixLength(name)
	switch {
	case start == 0 && !isOldName(name):
		return nil, d.errorAt(ErrNotMangled, 0)
	case len(name) > MaxNameLength:
		return nil, d.errorAt(ErrTooLarge, MaxNameLength)
	}
	d.begin(name, start, nil)
	if start == 0 {
		return d.parseOld(name)
	}
	if strings.HasSuffix(name[:start], asyncMain) {
		d.push(d.leaf(AsyncMainEntryPoint))
	}
	if err := d.run(); err != nil {
		return nil, err
	}
	if len(d.operands()) == 0 {
		return nil, d.errorAt(ErrSyntax, start)
	}
	return d.global(), nil
}

// ParseType returns the tree of a mangled type with no prefix, as reflection metadata
// holds them. The root is usually a [Type]. The resolver may be nil if the name has no
// symbolic references.
func (d *Demangler) ParseType(mangled string, resolve Resolver) (*Node, error) {
	if len(mangled) > MaxNameLength {
		return nil, d.errorAt(ErrTooLarge, MaxNameLength)
	}
	d.begin(mangled, 0, resolve)
	if err := d.run(); err != nil {
		return nil, err
	}
	if len(d.operands()) != 1 {
		return nil, d.errorAt(ErrSyntax, d.pos)
	}
	return d.popAny(), nil
}

// Reset frees the memory of all earlier trees, and of their text, for reuse.
func (d *Demangler) Reset() { d.reset() }
