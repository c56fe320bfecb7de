package lookup

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Name matches the symbols that go by name, which is a mangled name, a whole
// demangled one, or a qualified one without its signature, such as App.greet or
// App.Config.shared. A qualified name fits each overload, with its accessors,
// thunks and descriptors; that of a type fits its metadata and descriptors. A Haskell
// name, such as GHC.Base.++, fits its code, its closure and its worker.
func Name(name string) Matcher {
	m := &nameMatcher{name: name, bare: strings.TrimPrefix(name, "_")}
	// A recovered symbol has no mangled name to compare with.
	if tree, err := demangle.Parse(name); err == nil {
		m.demangled = tree.String()
	}
	return m
}

type nameMatcher struct {
	name      string
	bare      string // Without the underscore that nm shows in Mach-O.
	demangled string
}

func (m *nameMatcher) matches(c *candidate) bool {
	display := memory.String(c.display)
	switch {
	case display == m.name:
		return true
	case c.Recovered() && display == m.demangled:
		return true
	case !c.Recovered() && (c.Name == m.name || c.Name == m.bare):
		return true
	case c.tree == nil:
		if parsed, ok := c.Haskell(); ok {
			return c.Name == m.name || c.namesBinding(parsed, m.name)
		}
		return display != c.Name && namesForeignFunction(display, m.name)
	}
	var ok bool
	c.scratch, ok = appendSubject(c.scratch[:0], c.tree, 0)
	return ok && string(c.scratch) == m.name
}

// namesForeignFunction reports whether display is that of a C++ function called
// name, perhaps after its result type and before its template arguments.
func namesForeignFunction(display, name string) bool {
	before, after, found := strings.Cut(display, name)
	return found && (strings.HasPrefix(after, "(") || strings.HasPrefix(after, "<") && strings.Contains(after, ">(")) &&
		(before == "" || strings.HasSuffix(before, " ") && !strings.Contains(before, "(") &&
			strings.Count(before, "<") == strings.Count(before, ">"))
}

// appendSubject appends the qualified name of the declaration that a tree is
// about, and reports whether there is one.
func appendSubject(dst []byte, n *demangle.Node, depth int) ([]byte, bool) {
	if n == nil || depth > demangle.MaxDepth {
		return dst, false
	}
	inner, member := n.Child(0), ""
	switch n.Kind {
	case demangle.Module:
		return append(dst, n.Text...), true
	case demangle.Global:
		inner = mainPart(n)
	case demangle.Extension, demangle.FieldOffset, demangle.DependentGenericType:
		inner = n.Child(1)
	case demangle.ProtocolWitness:
		// It goes by the conforming type's name, not the protocol's.
		inner, member = inner.Child(0), memberName(declaration(n.Child(1)))
	case demangle.Type, demangle.Static,
		demangle.BoundGenericClass, demangle.BoundGenericEnum, demangle.BoundGenericStructure,
		demangle.DispatchThunk, demangle.CurryThunk, demangle.VTableThunk, demangle.EnumCase,
		demangle.MethodDescriptor, demangle.PropertyDescriptor,
		demangle.NominalTypeDescriptor, demangle.ProtocolDescriptor,
		demangle.TypeMetadata, demangle.FullTypeMetadata, demangle.TypeMetadataAccessFunction:
	default:
		if member = memberName(n); member == "" && roleOfKind(n.Kind) != PropertyAccessor {
			return dst, false
		}
	}
	dst, ok := appendSubject(dst, inner, depth+1)
	if member != "" {
		dst = append(append(dst, '.'), member...)
	}
	return dst, ok
}

// declaration returns the member that an accessor or a "static" is wrapped around.
func declaration(n *demangle.Node) *demangle.Node {
	for n != nil && (n.Kind == demangle.Static || roleOfKind(n.Kind) == PropertyAccessor) {
		n = n.Child(0)
	}
	return n
}

// memberName returns a declaration's own name, or "" if n is not a declaration.
func memberName(n *demangle.Node) string {
	if n == nil {
		return ""
	}
	switch n.Kind {
	case demangle.Allocator, demangle.Constructor:
		return "init"
	case demangle.Deallocator, demangle.IsolatedDeallocator, demangle.Destructor:
		return "deinit"
	case demangle.Subscript:
		return "subscript"
	case demangle.Function, demangle.Variable, demangle.Macro,
		demangle.Class, demangle.Structure, demangle.Enum, demangle.Protocol, demangle.TypeAlias:
		name := n.Child(1)
		if discriminated := name.Child(1); discriminated != nil { // It is private or local.
			name = discriminated
		}
		if name != nil {
			return name.Text
		}
	}
	return ""
}
