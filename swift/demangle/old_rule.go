package demangle

import "strings"

// An oldRule is one production: a code, then operands that become the children
// of a node.
type oldRule struct {
	code     string
	kind     Kind
	operands oldOperands
}

type oldOperands = []oldOperand

// An oldOperand is a part of a production. It adds any number of children to
// the production's node, unless the rule has no kind: then it is that node.
type oldOperand uint8

const (
	oldType oldOperand = iota
	oldBareType
	oldContext
	oldEntity
	oldDeclName
	oldIndex
	oldProtocol
	oldProtocolList
	oldConformance
	oldSignature
	oldOptionalSignature
	oldRemember
	oldSubstitution
	oldBoundGeneric
	oldFunctionParts
	oldImplFunctionParts
	oldTupleElements
	oldVariadicElements
	oldBoxParts
	oldRepresentation
	oldDirectness
	oldWitnessKind
	oldForwardedGlobal
	oldPass
	oldSpecializedType
	oldSpecializedTypes
	oldChangedArgument
	oldChangedArguments
	oldBoxField
	oldImplParameter
	oldImplResult
	oldBuiltin
	oldArchetype
	oldOpaqueIndex
	oldDependentType
	oldMemberOfParam
)

// matchOldRule returns the first rule whose code text starts with, or nil.
func matchOldRule(rules []oldRule, text string) *oldRule {
	if text == "" {
		return nil
	}
	for i := range rules {
		if code := rules[i].code; code[0] == text[0] && strings.HasPrefix(text, code) {
			return &rules[i]
		}
	}
	return nil
}

// apply reads whichever of the productions comes next.
func (o *oldParser) apply(rules []oldRule) *Node {
	rule := matchOldRule(rules, o.rest())
	if rule == nil {
		return o.refuse(ErrSyntax)
	}
	if !o.descend() {
		return nil
	}
	defer o.ascend()
	if rule.kind == 0 {
		return o.operand(rule.operands[0])
	}
	o.pos += len(rule.code)
	return o.fill(o.marked("", o.leaf(rule.kind)), rule.operands)
}

// fill reads operands into n.
func (o *oldParser) fill(n *Node, operands oldOperands) *Node {
	for _, operand := range operands {
		if n == nil {
			break
		}
		n = o.addOperand(n, operand)
	}
	return n
}

// list adds operands to n, up to the underscore that ends them.
func (o *oldParser) list(n *Node, endWords string, element oldOperand) *Node {
	for n != nil && !o.accept("_", endWords) {
		n = o.add(n, o.operand(element))
	}
	return n
}

// An oldSpelling is a code that stands for fixed text.
type oldSpelling struct{ code, text string }

// spelling consumes whichever of the codes comes next, and returns its text.
func (o *oldParser) spelling(table []oldSpelling) (text string, ok bool) {
	for _, s := range table {
		if o.eatString(s.code) {
			return s.text, true
		}
	}
	return "", false
}

// spelled is spelling for a code that is a whole piece and a leaf.
func (o *oldParser) spelled(kind Kind, table []oldSpelling) *Node {
	text, ok := o.spelling(table)
	if !ok {
		return o.refuse(ErrSyntax)
	}
	return o.marked("", o.text(kind, text))
}

// addOperand reads the operands that are not exactly one node.
func (o *oldParser) addOperand(n *Node, operand oldOperand) *Node {
	switch operand {
	case oldRemember:
		return o.remember(n)
	case oldOptionalSignature:
		if o.accept("G", "it is generic") {
			return o.add(n, o.signature(DependentGenericSignature))
		}
		return n
	case oldForwardedGlobal:
		if o.accept("__T", "the name of the function that it forwards to follows") {
			return o.add(n, o.global())
		}
		return n
	case oldFunctionParts:
		return o.functionParts(n)
	case oldImplFunctionParts:
		return o.implFunctionParts(n)
	case oldTupleElements, oldVariadicElements:
		return o.tupleElements(n, operand == oldVariadicElements)
	case oldBoxParts:
		return o.boxParts(n)
	case oldPass:
		return o.pass(n)
	case oldSpecializedTypes:
		return o.list(n, "the end of the types that it is specialized for", oldSpecializedType)
	case oldChangedArguments:
		return o.list(n, "the end of the arguments", oldChangedArgument)
	}
	return o.add(n, o.operand(operand))
}

func (o *oldParser) operand(operand oldOperand) *Node {
	switch operand {
	case oldType:
		return o.wrappedType()
	case oldBareType:
		return o.apply(oldTypes)
	case oldContext:
		return o.context()
	case oldEntity:
		return o.entity()
	case oldDeclName:
		return o.declName()
	case oldIndex:
		return o.ordinal(Number)
	case oldOpaqueIndex:
		return o.ordinal(OpaqueReturnTypeIndex)
	case oldProtocol:
		return o.protocol()
	case oldProtocolList:
		return o.list(o.leaf(TypeList), "the end of the protocols", oldProtocol)
	case oldConformance:
		return o.conformance()
	case oldSignature:
		return o.signature(DependentGenericSignature)
	case oldSubstitution:
		return o.substitution()
	case oldBoundGeneric:
		return o.boundGeneric()
	case oldRepresentation:
		return o.spelled(MetatypeRepresentation, oldRepresentations)
	case oldDirectness:
		return o.directness()
	case oldWitnessKind:
		return o.witnessKind()
	case oldSpecializedType:
		return o.specializedType()
	case oldChangedArgument:
		return o.changedArgument()
	case oldBoxField:
		return o.apply(oldBoxFields)
	case oldImplParameter:
		return o.implValue(ImplParameter, oldParameterConventions)
	case oldImplResult:
		return o.implResult()
	case oldBuiltin:
		return o.builtin()
	case oldArchetype:
		return o.archetype()
	case oldDependentType:
		return o.dependentType()
	case oldMemberOfParam:
		return o.memberOfParam()
	}
	return nil
}
