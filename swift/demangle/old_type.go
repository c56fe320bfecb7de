package demangle

import "strconv"

func (o *oldParser) wrappedType() *Node { return o.typ(o.apply(oldTypes)) }

func (o *oldParser) builtin() *Node {
	var buf [64]byte
	name := append(buf[:0], builtinPrefix...)
	if o.eatString("Bv") {
		name = append(strconv.AppendUint(append(name, "Vec"...), o.natural(), 10), 'x')
		if !o.at("Bi") && !o.at("Bf") && !o.at("Bp") {
			return o.refuse(ErrSyntax)
		}
	}
	if plain, ok := o.spelling(oldBuiltins); ok {
		return o.marked("", o.text(BuiltinTypeName, o.intern(append(name, plain...))))
	}
	sized, ok := o.spelling(oldSizedBuiltins)
	name = strconv.AppendUint(append(name, sized...), o.natural(), 10)
	if !ok || !o.eatString("_") {
		return o.refuse(ErrSyntax)
	}
	return o.marked("", o.text(BuiltinTypeName, o.intern(name)))
}

func (o *oldParser) tupleElements(tuple *Node, variadic bool) *Node {
	for tuple != nil && !o.accept("_", "the end of the tuple") {
		var label *Node
		if o.atAny(decimalDigits) {
			label = o.identifier(TupleElementName)
		}
		typ, element := o.wrappedType(), o.leaf(TupleElement)
		if variadic && o.at("_") {
			element = o.add(element, o.leaf(VariadicMarker))
		}
		if label != nil {
			element = o.add(element, label)
		}
		tuple = o.add(tuple, o.add(element, typ))
	}
	return tuple
}

// functionParts reads a function type's effects, parameters and result.
func (o *oldParser) functionParts(function *Node) *Node {
	throws := o.accept("z", kindWords(ThrowsAnnotation))
	sendable := o.accept("y", kindWords(ConcurrentFunctionType))
	async := o.accept("Z", kindWords(AsyncAnnotation))
	if throws {
		o.add(function, o.leaf(ThrowsAnnotation))
	}
	if async {
		o.add(function, o.leaf(AsyncAnnotation))
	}
	if sendable {
		o.add(function, o.leaf(ConcurrentFunctionType))
	}
	if o.eatString("D") {
		if !o.atAny(differentiabilityLetters) {
			return o.refuse(ErrSyntax)
		}
		o.add(function, o.index(DifferentiableFunctionType, uint64(o.rest()[0])))
		o.pos++
		o.mark(kindWords(DifferentiableFunctionType))
	}
	if o.accept("Y", kindWords(GlobalActorFunctionType)) {
		function = o.add(function, o.node(GlobalActorFunctionType, o.wrappedType()))
	}
	function = o.add(function, o.node(ArgumentTuple, o.wrappedType()))
	return o.add(function, o.node(ReturnType, o.wrappedType()))
}

// implFunctionParts reads a function type as the compiler lowers it, with the
// convention of each parameter and result.
func (o *oldParser) implFunctionParts(function *Node) *Node {
	function = o.add(function, o.spelled(ImplConvention, oldCalleeConventions))
	if o.at("C") {
		name := o.spelled(ImplFunctionConventionName, oldFunctionConventions)
		function = o.add(function, o.node(ImplFunctionConvention, name))
	}
	for _, attribute := range oldImplAttributes {
		if o.eatString(attribute.code) {
			function = o.add(function, o.marked("", o.text(ImplFunctionAttribute, attribute.text)))
		}
	}
	if o.accept("g", "it is generic over Objective-C classes only") {
		function = o.add(function, o.signature(DependentPseudogenericSignature))
	} else {
		function = o.addOperand(function, oldOptionalSignature)
	}
	o.expect("_", "the end of the attributes")
	function = o.list(function, "the end of the parameters", oldImplParameter)
	return o.list(function, "the end of the results", oldImplResult)
}

func (o *oldParser) implResult() *Node {
	if o.accept("z", "the error that it throws follows") {
		return o.implValue(ImplErrorResult, oldResultConventions)
	}
	return o.implValue(ImplResult, oldResultConventions)
}

func (o *oldParser) implValue(kind Kind, conventions []oldSpelling) *Node {
	return o.node(kind, o.spelled(ImplConvention, conventions), o.wrappedType())
}

func (o *oldParser) boxParts(box *Node) *Node {
	var signature *Node
	if o.accept("G", "it is generic") {
		signature = o.signature(DependentGenericSignature)
	}
	box = o.add(box, o.list(o.leaf(SILBoxLayout), "the end of the fields", oldBoxField))
	if signature == nil {
		return box
	}
	return o.add(o.add(box, signature), o.genericArguments())
}
