package demangle

import (
	"slices"
	"strings"
)

// assignRoles tells the pieces that an operator took what they were for, now
// that it has built n from them.
func (s *stepper) assignRoles(n *Node, taken []pushed) {
	s.assignNameRoles(n, taken)
	if n.is(Function) || n.Find(ArgumentTuple) != nil {
		taken = s.assignSignatureRoles(taken)
	}
	empty, underscore := markerRoles(n)
	for _, operand := range taken {
		switch {
		case empty == "":
		case operand.node.is(EmptyList):
			s.pieces[operand.piece].Meaning = empty
		case operand.node.is(FirstElementMarker):
			s.pieces[operand.piece].Meaning = underscore
		}
	}
}

// assignSignatureRoles finds a function's parameters and, before them, its
// result. It returns the operands before those.
func (s *stepper) assignSignatureRoles(taken []pushed) []pushed {
	for _, role := range [...]struct{ some, none string }{
		{"the parameters", "an empty list: no parameters"},
		{"the result type", "an empty list: no result"},
	} {
		i := len(taken) - 1
		for i >= 0 && !taken[i].node.is(Type) && !taken[i].node.is(EmptyList) {
			i-- // an effect or a generic signature
		}
		if i < 0 {
			return nil
		}
		if taken[i].node.is(EmptyList) {
			s.pieces[taken[i].piece].Meaning = role.none
		} else {
			s.addRole(taken[i].piece, role.some)
		}
		taken = taken[:i]
	}
	return taken
}

// markerRoles says what "y" and "_" mean to the operator that built n, if that
// is more than usual.
func markerRoles(n *Node) (empty, underscore string) {
	switch {
	case n.is(OpaqueType) || isNominal(n.Kind) || strings.HasPrefix(n.Kind.String(), "BoundGeneric"):
		return "the start of a list of generic arguments", "the end of an outer type's generic arguments"
	case n.Find(LabelList) != nil || n.Find(Subscript).Find(LabelList) != nil || n.Find(Variable).Find(LabelList) != nil:
		return "an empty list: no parameter has a label", "a parameter with no label"
	}
	return "", ""
}

func (s *stepper) assignNameRoles(n *Node, taken []pushed) {
	if n.is(InfixOperator) || n.is(PrefixOperator) || n.is(PostfixOperator) {
		s.addRole(taken[0].piece, "an operator's symbols, spelled as letters")
		return
	}
	known := map[*Node]bool{}
	for _, operand := range taken {
		if !operand.node.is(Identifier) {
			known[operand.node], known[unwrap(operand.node)] = true, true
		}
	}
	// The operator may have copied a name into a node of another kind, so names
	// are matched by their text, in order.
	roles := map[string][]string{}
	if slices.ContainsFunc(taken, func(operand pushed) bool { return operand.node.is(Identifier) }) {
		for _, use := range nameUses(n, known) {
			roles[use.leaf.Text] = append(roles[use.leaf.Text], use.role)
		}
	}
	for _, operand := range taken {
		if waiting := roles[operand.node.Text]; operand.node.is(Identifier) && len(waiting) > 0 {
			s.addRole(operand.piece, waiting[0])
			roles[operand.node.Text] = waiting[1:]
		}
	}
}

// addRole puts role in place of "a name", or after any other meaning.
func (s *stepper) addRole(piece int, role string) {
	const here = "; here, "
	meaning := &s.pieces[piece].Meaning
	rest, isName := strings.CutPrefix(*meaning, kindWords(Identifier))
	switch {
	case isName && (rest == "" || rest[0] == ','):
		*meaning = role + rest
	case strings.Contains(*meaning, role) || role == kindWords(Identifier):
	case strings.Contains(*meaning, here): // a repeated substitution has several roles
		*meaning += " and " + role
	default:
		*meaning += here + role
	}
}

// A nameUse is a name in a tree, and what it names there.
type nameUse struct {
	leaf *Node
	role string
}

// nameUses lists the names under root in order. It passes over the nodes in
// skip, and adds those that it visits.
func nameUses(root *Node, skip map[*Node]bool) []nameUse {
	var uses []nameUse
	var visit func(n *Node, depth int)
	visit = func(n *Node, depth int) {
		if n == nil || skip[n] || depth > MaxDepth {
			return
		}
		skip[n] = true
		for i, child := range n.Children {
			switch {
			case child.is(Identifier):
				uses = append(uses, nameUse{child, identifierRole(n, i)})
			case (child.is(Module) || child.is(TupleElementName) || child.is(FunctionSignatureSpecializationParamPayload)) && !skip[child]:
				uses = append(uses, nameUse{child, kindWords(child.Kind)})
			default:
				visit(child, depth+1)
			}
		}
	}
	visit(root, 0)
	return uses
}

// identifierRole says what the i'th child of parent names.
func identifierRole(parent *Node, i int) string {
	switch parent.Kind {
	case Class, Structure, Enum, Protocol, TypeAlias, Function, Variable, Macro:
		return "the name of " + kindWords(parent.Kind)
	case LabelList:
		return "an argument label"
	case DependentAssociatedTypeRef, AssociatedTypeRef, AssociatedTypeMetadataAccessor:
		return kindWords(DependentAssociatedTypeRef)
	case GlobalVariableOnceDeclList:
		return "the name of a variable"
	case PrivateDeclName:
		if i == 0 {
			return "the tag of a source file, which is a hash of its name"
		}
		return "the name of a private declaration"
	case LocalDeclName:
		return "the name of a local declaration"
	}
	return kindWords(Identifier)
}
