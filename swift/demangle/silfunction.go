package demangle

import "slices"

// The letters of a lowered function type, which thunks and specializations mention.
var (
	calleeConventions = spelling{
		'g': "@callee_guaranteed", 't': "@convention(thin)", 'x': "@callee_owned", 'y': "@callee_unowned",
	}
	functionConventions = spelling{
		'B': "block", 'C': "c", 'K': "closure", 'M': "method", 'O': "objc_method", 'W': "witness_method",
	}
	coroutineKinds       = spelling{'A': "yield_once", 'G': "yield_many", 'I': "yield_once_2"}
	parameterConventions = spelling{
		'X': "@in_cxx", 'b': "@inout_aliasable", 'c': "@in_constant", 'e': "@deallocating",
		'g': "@guaranteed", 'i': "@in", 'l': "@inout", 'm': "@pack_inout", 'n': "@in_guaranteed",
		'p': "@pack_guaranteed", 'v': "@pack_owned", 'x': "@owned", 'y': "@unowned",
	}
	resultConventions = spelling{
		'a': "@autoreleased", 'd': "@unowned", 'g': "@guaranteed", 'k': "@pack_out",
		'l': "@guaranteed_address", 'm': "@inout", 'o': "@owned", 'r': "@out", 'u': "@unowned_inner_pointer",
	}
)

// A flag is an optional letter, and the leaf that it stands for.
type flag struct {
	letter byte
	kind   Kind
	text   string
}

var (
	calleeFlags = []flag{
		{'e', ImplEscaping, ""},
		{'A', ImplErasedIsolation, ""},
		{'N', ImplNonisolatedNonsendingIsolation, ""},
	}
	effectFlags = []flag{
		{'h', ImplFunctionAttribute, "@Sendable"},
		{'H', ImplFunctionAttribute, "@async"},
		{'T', ImplSendingResult, ""},
	}
	parameterFlags = []flag{
		{'T', ImplParameterSending, "sending"},
		{'I', ImplParameterIsolated, "isolated"},
		{'L', ImplParameterImplicitLeading, "sil_implicit_leading_param"},
	}
)

// addFlags reads any of the flags, in their order, and adds them to n.
func (p *parser) addFlags(n *Node, flags []flag) *Node {
	for _, f := range flags {
		if p.eat(f.letter) {
			n = p.add(n, p.text(f.kind, f.text))
		}
	}
	return n
}

// implFunctionType reads attributes, and then a convention for each parameter and
// result. The types of those are on the stack.
func (p *parser) implFunctionType(kind Kind) *Node {
	f := p.implAttributes(p.leaf(kind))
	if f == nil {
		return nil
	}
	attributes := len(f.Children)
	for p.addImplValue(f, ImplParameter, &parameterConventions) {
	}
	for p.addImplValue(f, ImplResult, &resultConventions) {
	}
	for p.eat('Y') {
		if !p.addImplValue(f, ImplYield, &parameterConventions) {
			return nil
		}
	}
	if p.eat('z') && !p.addImplValue(f, ImplErrorResult, &resultConventions) || !p.eat('_') {
		return nil
	}
	for _, value := range slices.Backward(f.Children[attributes:]) {
		if p.add(value, p.pop(Type)) == nil {
			return nil
		}
	}
	return f
}

func (p *parser) implAttributes(f *Node) *Node {
	if p.eat('s') {
		conformances, arguments := p.popRetroactiveConformances(), p.popArgumentList()
		pattern := p.node(ImplPatternSubstitutions, p.pop(DependentGenericSignature), arguments)
		f = p.add(f, p.addOptional(pattern, conformances))
	}
	if p.eat('I') {
		conformances := p.popRetroactiveConformances()
		f = p.add(f, p.addOptional(p.node(ImplInvocationSubstitutions, p.popArgumentList()), conformances))
	}
	signature := p.pop(DependentGenericSignature)
	if signature != nil && p.eat('P') {
		signature = p.node(DependentPseudogenericSignature, signature.Children...)
	}
	f = p.addFlags(f, calleeFlags)
	f = p.addOptional(f, p.differentiability(ImplDifferentiabilityKind))
	f = p.add(f, p.spell(ImplConvention, &calleeConventions))

	if p.eatString("zB") || p.eatString("zC") {
		name := p.text(ImplFunctionConventionName, functionConventions[p.name[p.pos-1]])
		f = p.add(f, p.node(ImplFunctionConvention, name, p.clangType()))
	} else if name := p.spell(ImplFunctionConventionName, &functionConventions); name != nil {
		f = p.add(f, p.node(ImplFunctionConvention, name))
	}
	f = p.addOptional(f, p.spell(ImplCoroutineKind, &coroutineKinds))
	return p.addOptional(p.addFlags(f, effectFlags), signature)
}

// popArgumentList reads "y" and a single list of types.
func (p *parser) popArgumentList() *Node {
	arguments := p.node(TypeList, p.popRun(Type)...)
	if p.pop(EmptyList) == nil {
		return nil
	}
	return arguments
}

// addImplValue adds a parameter or result to f, if one of the conventions comes next.
func (p *parser) addImplValue(f *Node, kind Kind, conventions *spelling) bool {
	convention := p.spell(ImplConvention, conventions)
	if convention == nil {
		return false
	}
	value := p.add(p.leaf(kind), convention)
	if kind == ImplParameter || kind == ImplResult {
		derivative := p.leaf(ImplParameterResultDifferentiability)
		if p.eat('w') {
			derivative.Text = "@noDerivative"
		}
		p.add(value, derivative)
	}
	if kind == ImplParameter {
		p.addFlags(value, parameterFlags)
	}
	p.add(f, value)
	return true
}
