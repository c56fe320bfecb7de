package dump

import (
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A sighting is what one symbol says of one member.
type sighting struct {
	*spelling
	symbol   *image.Symbol
	home     *declaration // nil for a global, or a member of an extension
	relation relation
	accessor demangle.Kind // 0 for a function, or a property's storage
}

// A spelling is a member as source declares it, without its modifiers.
type spelling struct {
	memberKey
	name    string
	kind    string
	private bool
}

// A memberKey tells the members of one declaration apart.
type memberKey struct {
	text   string
	static bool
}

// A relation is what a symbol is to the member that it names.
type relation uint8

const (
	unrelated  relation = iota
	definition          // its code or its storage
	entry               // what a vtable may point at in place of that code
	witness             // a conformance's function for it, a requirement
	objcThunk
	mention // only shows that it exists
)

// mayNameMember reports whether a symbol is worth parsing. Most are not, and the
// last operator of a name says what it is.
func mayNameMember(name string) bool {
	if len(name) < 4 || name[0] != '$' && name[0] != '_' {
		return false
	}
	if name[0] == '_' && !strings.HasPrefix(name, "_T0") {
		return name[1] == 'T' // before Swift 4, the operator came first
	}
	before, last := name[len(name)-2], name[len(name)-1]
	switch before {
	case 'v', 'i': // a variable, a subscript or an accessor
		return true
	case 'f': // an initialiser or a deinitialiser
		return last == 'C' || last == 'c' || last == 'D' || last == 'F'
	case 'T': // a method descriptor, an async pointer or a thunk
		return strings.IndexByte("qjouV", last) >= 0
	case 'M':
		return last == 'V' || last == 'Z'
	case '_': // a specialised signature
		return strings.IndexByte("ngxdF", last) >= 0
	}
	return last == 'F' || last == 'Z' || last == '5' || before == 'a' && last == 'u'
}

// classify returns the entity that a symbol's tree is about, and its relation.
func classify(global *demangle.Node) (relation, *demangle.Node) {
	parts := global.Children
	subject, found := parts[len(parts)-1], definition
	switch subject.Kind {
	case demangle.MethodDescriptor:
		subject, found = subject.Child(0), mention
	case demangle.VTableThunk:
		subject, found = subject.Child(0), entry
	case demangle.ProtocolWitness:
		subject, found = subject.Child(1), witness
	case demangle.DispatchThunk, demangle.PropertyDescriptor, demangle.FieldOffset:
		subject, found = subject.Child(len(subject.Children)-1), mention
	}
	for _, attribute := range parts[:len(parts)-1] {
		switch attribute.Kind {
		case demangle.AsyncFunctionPointer, demangle.CoroFunctionPointer:
			if found == definition {
				found = entry
			}
		case demangle.ObjCAttribute:
			found = objcThunk
		case demangle.FunctionSignatureSpecialization, demangle.GenericSpecialization,
			demangle.GenericSpecializationNotReAbstracted:
			found = mention // often all that optimisation leaves of a function
		default:
			return unrelated, nil
		}
	}
	return found, subject
}

// An entity is a member's tree, taken apart.
type entity struct {
	declared *demangle.Node // a Function, Variable, Subscript and so on
	accessor demangle.Kind
	static   bool
}

func splitEntity(n *demangle.Node) (e entity) {
	for ; n != nil; n = n.Child(0) {
		switch {
		case n.Kind == demangle.Static:
			e.static = true
		case accessorsOf(n.Kind) != 0:
			e.accessor = n.Kind
		default:
			e.declared = n
			return e
		}
	}
	return e
}

// parseEntity returns the member that a symbol, which has been sighted, names.
func parseEntity(parser *demangle.Demangler, symbol string) *demangle.Node {
	global, _ := parser.Parse(symbol) // it has parsed before
	_, subject := classify(global)
	return splitEntity(subject).declared
}
