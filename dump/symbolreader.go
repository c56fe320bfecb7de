package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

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
			relation, subject := classify(global)
			if s := r.sight(relation, subject, len(global.Children) == 1 && r.isOriginal(&symbols[i])); s.spelling != nil {
				s.symbol = &symbols[i]
				sightings = append(sightings, s)
			}
		}
	}
	r.sightings = sightings
	return slices.Clone(sightings)
}

// isOriginal reports whether a symbol is surely no copy of another module's. One of a module's
// several objects may have no record, and import from the others; the copies in it are weak.
func (r *symbolReader) isOriginal(s *image.Symbol) bool {
	return r.image.Kind == image.Object && !s.Weak && (s.Exported || len(r.catalog.Types) == 0)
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
				if s := r.sight(witness, member, false); s.spelling != nil {
					s.symbol = new(image.Symbol)
					sightings = append(sightings, s)
				}
			}
		}
	}
	return sightings
}

func (r *symbolReader) sight(relation relation, subject *demangle.Node, isOriginal bool) (s sighting) {
	s.relation = relation
	e := splitEntity(subject)
	if e.declared == nil || memberKind(e.declared) == "" {
		return s
	}
	context := e.declared.Child(0)
	name := metadata.ModuleOf(context)
	m := r.modules[name]
	// Inlinable functions of other modules are copied into those that call them.
	if !isOriginal && (m == nil || !m.hasRecords) && r.importedModules()[name] {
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
	if s.relation == witness && s.home == nil {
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
