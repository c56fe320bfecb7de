package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A sighting is what one symbol says of one member.
type sighting struct {
	*spelling
	symbol   *image.Symbol
	home     *declaration // nil for a global, or a member of an extension
	role     role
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

// A role is how a symbol relates to the member that it names.
type role uint8

const (
	unrelated  role = iota
	definition      // its code or its storage
	entry           // what a vtable may point at in place of that code
	witness         // a conformance's function for it, a requirement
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
	case 'f':
		return last == 'C' || last == 'c' || last == 'D' || last == 'F'
	case 'T':
		return strings.IndexByte("qjouV", last) >= 0
	case 'M':
		return last == 'V' || last == 'Z'
	case '_': // a specialised signature
		return strings.IndexByte("ngxdF", last) >= 0
	}
	return last == 'F' || last == 'Z' || last == '5' || before == 'a' && last == 'u'
}

// classify returns the entity that a symbol's tree is about, and its role.
func classify(global *demangle.Node) (role, *demangle.Node) {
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

// A symbolReader turns symbols into sightings. It only reads its builder, so
// several run at once.
type symbolReader struct {
	*builder
	parser    demangle.Demangler
	sightings []sighting
	path      []byte
}

func (r *symbolReader) read(symbols []image.Symbol) []sighting {
	sightings := r.sightings[:0]
	for i := range symbols {
		if !mayNameMember(symbols[i].Name) || r.exhausted() {
			continue
		}
		r.parser.Reset()
		if global, err := r.parser.Parse(symbols[i].Name); err == nil {
			if s := r.sight(classify(global)); s.spelling != nil {
				s.symbol = &symbols[i]
				sightings = append(sightings, s)
			}
		}
	}
	r.sightings = sightings
	return slices.Clone(sightings)
}

// readRequirements sights what protocols require. Only a resilient protocol's
// requirements have symbols of their own; the catalog names others by their witnesses.
func (r *symbolReader) readRequirements() (sightings []sighting) {
	for _, c := range r.catalog.Protocols {
		for slot, method := range c.Methods() {
			if !method.Kind.IsFunction() || r.exhausted() {
				continue
			}
			if member, named := r.catalog.Member(c, slot); named {
				if s := r.sight(witness, member); s.spelling != nil {
					s.symbol = new(image.Symbol)
					sightings = append(sightings, s)
				}
			}
		}
	}
	return sightings
}

func (r *symbolReader) sight(role role, subject *demangle.Node) (s sighting) {
	s.role = role
	e := splitEntity(subject)
	if e.declared == nil || memberKind(e.declared) == "" {
		return s
	}
	context := e.declared.Child(0)
	name := metadata.ModuleOf(context)
	m := r.modules[name]
	// Inlinable functions of other modules are copied into those that call them.
	if (m == nil || !m.hasRecords) && r.importedModules()[name] {
		return s
	}
	if m == nil {
		m = &module{scope: source.Scope{Module: name}}
	}
	scope := m.scope
	if context.Kind != demangle.Module {
		inExtension := context.Kind == demangle.Extension
		if inExtension {
			context = context.Child(1)
		}
		if !metadata.IsDeclaration(context) {
			return s // local to a function
		}
		r.path = metadata.AppendPath(r.path[:0], context)
		owner := r.byPath[string(r.path)]
		if owner == nil {
			scope = m.scopeIn(context, nil)
		} else if scope = m.scopeIn(context, owner.context); !inExtension {
			s.home = owner
		}
	}
	if s.role == witness && s.home == nil {
		return s
	}
	s.accessor, s.spelling = e.accessor, r.spell(&scope, e)
	return s
}

func memberKind(declared *demangle.Node) string {
	switch declared.Kind {
	case demangle.Function:
		return Function
	case demangle.Variable:
		return Property
	case demangle.Subscript:
		return Subscript
	case demangle.Allocator, demangle.Constructor:
		return Initializer
	case demangle.Deallocator:
		if declared.Child(0).Kind != demangle.Class { // every class has one, written or not
			return Deinitializer
		}
	}
	return ""
}

// spell returns a member's declaration. Nothing in it borrows from the tree.
func (r *symbolReader) spell(scope *source.Scope, e entity) *spelling {
	s := &spelling{kind: memberKind(e.declared), private: e.declared.Find(demangle.PrivateDeclName) != nil}
	s.static = e.static
	s.name, s.text = declareMember(scope, s.kind, e.declared)
	if strings.Contains(s.text, "some _") {
		if opaque := r.opaque[e.declared.String()]; opaque != nil {
			scope.Opaque = opaqueConstraints(scope, opaque)
			s.name, s.text = declareMember(scope, s.kind, e.declared)
		}
	}
	r.spend(s.text)
	return s
}

func declareMember(scope *source.Scope, kind string, declared *demangle.Node) (name, text string) {
	switch kind {
	case Deinitializer:
		return "deinit", "deinit {}"
	case Property:
		name, _ = source.Name(declared.Child(1))
		ownership, typ := source.Ownership(declared.Find(demangle.Type))
		text = "var " + source.Identifier(name) + ": " + scope.Type(typ)
		if ownership != "" {
			text = ownership + " " + text
		}
		return strings.Clone(name), text
	}
	signature := scope.Signature(declared)
	switch kind {
	case Subscript:
		return "subscript" + signature.Labels, "subscript" + signature.Text
	case Initializer:
		if signature.IsFailable {
			return "init" + signature.Labels, "init?" + signature.Text
		}
		return "init" + signature.Labels, "init" + signature.Text
	}
	name, _ = source.Name(declared.Child(1))
	return name + signature.Labels, source.FunctionHead(declared.Child(1)) + signature.Text
}
