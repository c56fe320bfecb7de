package sites

import (
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A signature is the formal type of a function, a getter or a variable.
type signature struct {
	parameters []*demangle.Node
	result     *demangle.Node // nil if the entity is none of those.
	generics   *demangle.Node
	isAsync    bool
}

func signatureOf(entity *demangle.Node) (sig signature) {
	if entity != nil && entity.Kind == demangle.Static {
		entity = entity.Child(0)
	}
	if entity == nil {
		return sig
	}
	if entity.Kind == demangle.Getter && entity.Child(0) != nil && entity.Child(0).Kind == demangle.Variable {
		entity = entity.Child(0)
	}
	t := metadata.Unwrap(entity.Find(demangle.Type))
	switch entity.Kind {
	case demangle.Variable:
		return signature{result: t}
	case demangle.Function, demangle.Allocator, demangle.Constructor, demangle.ExplicitClosure:
	default:
		return sig
	}
	if t != nil && t.Kind == demangle.DependentGenericType {
		sig.generics, t = t.Child(0), metadata.Unwrap(t.Child(1))
	}
	sig.result, sig.isAsync = metadata.Unwrap(t.Find(demangle.ReturnType).Child(0)), t.Find(demangle.AsyncAnnotation) != nil
	switch list := metadata.Unwrap(t.Find(demangle.ArgumentTuple).Child(0)); {
	case list == nil:
	case list.Kind == demangle.Tuple:
		for _, element := range list.Children {
			parameter := metadata.Unwrap(element.Find(demangle.Type))
			if element.Find(demangle.VariadicMarker) != nil {
				parameter = standardType(demangle.Structure, "Array")
			}
			sig.parameters = append(sig.parameters, parameter)
		}
	default:
		sig.parameters = []*demangle.Node{list}
	}
	return sig
}

// scopeOf returns the context that directly declares a member.
func scopeOf(member *demangle.Node) *demangle.Node {
	for member != nil {
		switch member.Kind {
		case demangle.Static, demangle.Getter, demangle.Setter, demangle.ModifyAccessor, demangle.ReadAccessor,
			demangle.DidSet, demangle.WillSet:
			member = member.Child(0)
		case demangle.Function, demangle.Variable, demangle.Subscript, demangle.Allocator, demangle.Constructor,
			demangle.Deallocator, demangle.Destructor:
			return member.Child(0)
		default:
			return nil
		}
	}
	return nil
}

// declarer returns the type or protocol that a member belongs to, or nil.
func declarer(member *demangle.Node) *demangle.Node {
	scope := scopeOf(member)
	if scope != nil && scope.Kind == demangle.Extension {
		scope = scope.Child(1)
	}
	if !metadata.IsDeclaration(scope) {
		return nil
	}
	return scope
}

// argument says what the function being searched is given in a register.
func (s *search) argument(r code.Reg) fact {
	if s.passed == nil {
		s.passed = map[code.Reg]fact{}
		if !s.root.isShared {
			s.noteSelf()
			s.noteParameters()
		}
	}
	return s.passed[r]
}

func (s *search) noteSelf() {
	entity := s.root.entity()
	if g := s.root.global(); g != nil && len(g.Children) > 1 && !slices.ContainsFunc(g.Children[:len(g.Children)-1], isNotSpecialization) {
		entity = g.Child(len(g.Children) - 1) // If it still uses the register, self is there.
	}
	owner, isWitness := declarer(entity), entity.Kind == demangle.ProtocolWitness && len(entity.Children) > 1
	if isWitness {
		owner, entity = entity.Child(0).Child(0), entity.Child(1)
	}
	switch {
	case owner == nil || owner.Kind == demangle.Protocol:
	case entity.Kind == demangle.Static || entity.Kind == demangle.Allocator:
		s.passed[s.self] = factAbout(metatype, owner)
	case isWitness && isClass(owner): // Whether it takes self or its address depends on the protocol.
	case s.root.named.Tree != nil && s.roleOf(s.root) == allocator:
		s.passed[s.self] = factAbout(metatype, owner)
	case isClass(owner):
		s.passed[s.self] = factAbout(instance, owner)
	default:
		s.passed[s.self] = factAbout(storage, owner)
	}
}

func isNotSpecialization(n *demangle.Node) bool {
	return n.Kind != demangle.FunctionSignatureSpecialization && n.Kind != demangle.GenericSpecialization
}

// noteParameters lays the parameters out in registers, up to the first whose size is not plain.
func (s *search) noteParameters() {
	entity := s.root.entity()
	sig := signatureOf(entity)
	if sig.result == nil {
		return
	}
	// A result that is returned in memory may take the first registers.
	isVoid := sig.result.Kind == demangle.Tuple && len(sig.result.Children) == 0
	if words, ok := s.lower(sig.result); !isVoid && (sig.result.Kind == demangle.Tuple || sig.isAsync && (!ok || words[0].of == storage)) {
		return
	}
	var words []fact
	isWhole := true
	for _, parameter := range sig.parameters {
		lowered, ok := s.lower(parameter)
		if isWhole = ok; !ok {
			break
		}
		words = append(words, lowered...)
	}
	if isWhole {
		words = append(words, genericArguments(entity, sig)...)
	}
	for i, w := range words[:min(len(words), len(s.arguments))] {
		s.passed[s.arguments[i]] = w
	}
}

// lower returns a fact for each general register that a parameter of type t takes, of
// which there is at least one.
func (s *search) lower(t *demangle.Node) ([]fact, bool) {
	if t == nil {
		return nil, false
	}
	if found := objectFact(t); found.of != meaningless {
		return []fact{found}, true
	}
	switch t.Kind {
	case demangle.Owned, demangle.Shared:
		return s.lower(metadata.Unwrap(t.Child(0)))
	case demangle.InOut:
		return []fact{factAbout(storage, t.Child(0))}, true
	case demangle.DependentGenericParamType:
		return []fact{factAbout(storage, t)}, true
	case demangle.FunctionType, demangle.NoEscapeFunctionType, demangle.AutoClosureType, demangle.EscapingAutoClosureType:
		return make([]fact, 2), true
	}
	if protocol := s.soleProtocol(t); protocol != nil && protocol.Protocol.IsClassBound {
		return []fact{{}, factAbout(witnessTable, protocol.Tree)}, true
	} else if protocol != nil {
		return []fact{factAbout(storage, t)}, true
	}
	switch standardName(t) {
	case "Int", "UInt", "Int64", "UInt64", "Int32", "UInt32", "Int16", "UInt16", "Int8", "UInt8", "Bool", "Array", "Dictionary", "Set":
		return make([]fact, 1), true
	case "String":
		return make([]fact, 2), true
	}
	return nil, false
}

// genericArguments returns the metadata and witness tables that follow the parameters,
// for the two plain cases: a generic function at top level, and a protocol's extension.
func genericArguments(entity *demangle.Node, sig signature) (words []fact) {
	scope := scopeOf(entity)
	if owner := declarer(entity); owner != nil && owner.Kind == demangle.Protocol {
		if sig.generics == nil && len(scope.Children) == 2 && entity.Kind != demangle.Static && entity.Kind != demangle.Allocator {
			return []fact{{}, factAbout(witnessTable, owner)}
		}
		return nil
	}
	// An object of a generic class carries its own arguments.
	if scope == nil || scope.Kind != demangle.Module || sig.generics == nil ||
		slices.ContainsFunc(sig.parameters, func(t *demangle.Node) bool { return t.Kind == demangle.BoundGenericClass }) {
		return nil
	}
	for _, part := range sig.generics.Children {
		subject, bound := metadata.Unwrap(part.Child(0)), metadata.Unwrap(part.Child(1))
		switch {
		case part.Kind == demangle.DependentGenericParamCount:
			for i := range min(part.Index, maxNesting) {
				words = append(words, factAbout(metatype, metadata.Param{Index: i}.Type()))
			}
		case part.Kind != demangle.DependentGenericConformanceRequirement || subject == nil || bound == nil ||
			subject.Kind != demangle.DependentGenericParamType || bound.Kind != demangle.Protocol:
			return nil
		case !layout.IsMarker(bound) && metadata.ModuleOf(bound) != metadata.ForeignModule:
			words = append(words, factAbout(witnessTable, bound))
		}
	}
	return words
}
