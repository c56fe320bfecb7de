package demangle

func (p *printer) boundGeneric(n *Node) {
	arguments := p.need(n, 1)
	if len(n.Children) == 2 && (p.Simplified || !p.NoSugar) && p.sugar(n, arguments) {
		return
	}
	p.print(n.Child(0))
	p.writeByte('<')
	p.join(arguments.Children, ", ")
	p.writeByte('>')
}

// sugar prints the short form of a bound type, and reports whether it has one.
func (p *printer) sugar(n, arguments *Node) bool {
	if n.Kind == BoundGenericProtocol {
		p.phrase("%1 as %0", n)
		return true
	}
	nominal := n.Child(0).Child(0)
	module, name := nominal.Child(0), nominal.Child(1)
	if !module.is(Module) || module.Text != stdlibName || !name.is(Identifier) {
		return false
	}
	switch count := len(arguments.Children); {
	case n.Kind == BoundGenericEnum && count == 1 && name.Text == "Optional":
		p.postfixed(arguments.Children[0], "?")
	case n.Kind == BoundGenericEnum && count == 1 && name.Text == "ImplicitlyUnwrappedOptional":
		p.postfixed(arguments.Children[0], "!")
	case n.Kind == BoundGenericStructure && count == 1 && name.Text == "Array":
		p.phrase(phrases[SugaredArray], arguments)
	case n.Kind == BoundGenericStructure && count == 2 && name.Text == "Dictionary":
		p.phrase(phrases[SugaredDictionary], arguments)
	default:
		return false
	}
	return true
}

// postfixed prints a type and a suffix that applies to the whole of it.
func (p *printer) postfixed(t *Node, suffix string) {
	if isSimpleType(unwrap(t)) {
		p.print(t)
	} else {
		p.writeByte('(')
		p.print(t)
		p.writeByte(')')
	}
	p.write(suffix)
}

// isSimpleType reports whether t can take a suffix without parentheses.
func isSimpleType(t *Node) bool {
	switch t.kind() {
	case Class, Enum, Structure, Protocol, TypeAlias, OtherNominalType, Module,
		BoundGenericClass, BoundGenericEnum, BoundGenericStructure, BoundGenericProtocol,
		BoundGenericTypeAlias, BoundGenericOtherNominalType, BoundGenericFunction,
		BuiltinTypeName, BuiltinTupleType, BuiltinFixedArray, BuiltinBorrow,
		AssociatedType, AssociatedTypeRef, DependentGenericType, DependentMemberType, DependentGenericParamType,
		DynamicSelf, ConstrainedExistentialSelf, ErrorType, Metatype, ExistentialMetatype,
		Tuple, Pack, SILPackDirect, SILPackIndirect, SILBoxType, SILBoxTypeWithLayout,
		SugaredOptional, SugaredArray, SugaredInlineArray, SugaredDictionary, SugaredParen,
		Integer, NegativeInteger, TypeSymbolicReference, ProtocolSymbolicReference:
		return true
	case ProtocolList:
		return t.Child(0).Child(1) == nil
	case ProtocolListWithAnyObject:
		return t.Child(0).Child(0).Child(0) == nil
	}
	return false
}

func (p *printer) metatype(n *Node) {
	instance := n.Child(0)
	if len(n.Children) == 2 {
		p.phrase("%0 ", n) // the representation
		instance = n.Child(1)
	}
	if n.Kind == ExistentialMetatype {
		p.print(instance)
		p.write(".Type")
		return
	}
	switch unwrap(instance).kind() {
	case ExistentialMetatype, ProtocolList, ProtocolListWithClass, ProtocolListWithAnyObject:
		p.postfixed(instance, ".Protocol")
	default:
		p.postfixed(instance, ".Type")
	}
}

func (p *printer) existential(n *Node) {
	list := n
	if n.Kind != ProtocolList {
		list = n.Child(0)
	}
	protocols := p.need(list, 0).Children
	if n.Kind == ProtocolListWithClass {
		p.phrase("%1 & ", n)
	}
	p.join(protocols, " & ")
	switch {
	case n.Kind == ProtocolList && len(protocols) == 0:
		p.write("Any")
	case n.Kind == ProtocolListWithAnyObject:
		if len(protocols) > 0 {
			p.write(" & ")
		}
		if !p.HideStdlibModule {
			p.write(stdlibName + ".")
		}
		p.write("AnyObject")
	}
}

func (p *printer) tupleElement(n *Node) {
	var t *Node
	isVariadic := false
	p.steps -= len(n.Children)
	for _, child := range n.Children {
		switch child.kind() {
		case TupleElementName:
			p.write(child.Text)
			p.write(": ")
		case VariadicMarker:
			isVariadic = true
		case Type:
			t = child
		}
	}
	p.print(t)
	if isVariadic {
		p.write("...")
	}
}

func (p *printer) typeMangling(n *Node) {
	if labels := n.Child(0); labels.is(LabelList) {
		p.functionType(p.need(n.Child(1), 0), labels)
	} else {
		p.print(n.Child(0))
	}
}

// functionType prints the function type f, with a declaration's labels if it has any.
func (p *printer) functionType(f, labels *Node) {
	count := len(f.Children)
	if count < 2 {
		p.fail(ErrMalformed)
		return
	}
	annotations := &Node{Children: f.Children[:count-2]}
	p.convention(f)
	if count > 2 {
		p.printFound(annotations, IsolatedAnyFunctionType, GlobalActorFunctionType,
			DifferentiableFunctionType, NonIsolatedCallerFunctionType, ConcurrentFunctionType)
	}
	p.parameters(f.Children[count-2], labels)
	if p.Simplified {
		return
	}
	if count > 2 {
		p.printFound(annotations, AsyncAnnotation, ThrowsAnnotation, TypedThrowsAnnotation)
	}
	p.write(" -> ")
	if count > 2 {
		p.printFound(annotations, SendingResultFunctionType)
	}
	result := f.Children[count-1]
	if result.is(ReturnType) {
		result = result.Child(0)
	}
	p.print(result)
}

// printFound prints those children of n that have the given kinds, in that order.
func (p *printer) printFound(n *Node, kinds ...Kind) {
	for _, kind := range kinds {
		if child := n.Find(kind); child != nil {
			p.print(child)
		}
	}
}

// convention prints the attribute that the kind of a function type implies.
func (p *printer) convention(f *Node) {
	switch f.Kind {
	case AutoClosureType, EscapingAutoClosureType:
		p.write("@autoclosure ")
		return
	case ThinFunctionType:
		p.write("@convention(thin")
	case CFunctionPointer:
		p.write("@convention(c")
	case ObjCBlock:
		p.write("@convention(block")
	case EscapingObjCBlock:
		p.write("@escaping @convention(block")
	default:
		return
	}
	if f.Child(0).is(ClangType) {
		p.phrase(`, mangledCType: "%0"`, f)
	}
	p.write(") ")
}

// parameters prints an ArgumentTuple. The simplified form has labels alone, as in (_:by:).
func (p *printer) parameters(n, labels *Node) {
	if !n.is(ArgumentTuple) {
		p.fail(ErrMalformed)
		return
	}
	t := p.need(n.Child(0), 0)
	p.writeByte('(')
	switch {
	case t.Kind == Tuple:
		p.parameterTuple(t, labels)
	case p.Simplified:
		p.write("_:")
	default:
		p.print(t)
	}
	p.writeByte(')')
}

func (p *printer) parameterTuple(tuple, labels *Node) {
	hasLabels := labels.Child(0) != nil
	for i, element := range tuple.Children {
		if !p.spend(1) {
			return
		}
		if i > 0 && !p.Simplified {
			p.write(", ")
		}
		if hasLabels {
			p.label(p.need(labels, i))
		} else if p.Simplified {
			p.label(element.Find(TupleElementName))
		}
		if !p.Simplified {
			p.print(element)
		}
	}
}

func (p *printer) label(n *Node) {
	if n == nil || n.Kind == FirstElementMarker {
		p.writeByte('_')
	} else {
		p.write(n.Text)
	}
	p.writeByte(':')
	if !p.Simplified {
		p.writeByte(' ')
	}
}
