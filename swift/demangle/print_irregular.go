package demangle

// irregular prints the rarer kinds that no phrase can describe.
func (p *printer) irregular(n *Node) {
	switch n.Kind {
	case AnonymousContext:
		p.phrase("%1.(unknown context at %0)", n)
		if n.Child(2).Child(0) != nil {
			p.phrase("<%2>", n)
		}
	case SILBoxTypeWithLayout:
		if arguments := n.Child(2); arguments != nil {
			p.phrase("%1 %0", n)
			p.phrase(" <%,>", arguments)
		} else {
			p.print(n.Child(0))
		}
	case SymbolicExtendedExistentialType:
		p.symbolicExistential(n)
	case Directness:
		p.word(directness[:], n.Index)
	case ValueWitness:
		p.valueWitness(n)
	case GlobalVariableOnceDeclList:
		if len(n.Children) == 1 {
			p.print(n.Children[0])
		} else {
			p.phrase("(%,)", n)
		}

	case ConcreteProtocolConformance:
		p.phrase("concrete protocol conformance %0 to %1", n)
		if n.Child(2).Child(0) != nil {
			p.phrase(" with conditional requirements: %2", n)
		}
	case DependentProtocolConformanceRoot:
		p.dependentConformance(n, "root")
	case DependentProtocolConformanceInherited:
		p.dependentConformance(n, "inherited")
	case DependentProtocolConformanceAssociated:
		p.dependentConformance(n, "associated")

	case KeyPathGetterThunkHelper:
		p.keyPathThunk(n, "key path getter for %0 : ")
	case KeyPathSetterThunkHelper:
		p.keyPathThunk(n, "key path setter for %0 : ")
	case KeyPathUnappliedMethodThunkHelper:
		p.keyPathThunk(n, "key path unapplied method %0 : ")
	case KeyPathAppliedMethodThunkHelper:
		p.keyPathThunk(n, "key path applied method %0 : ")
	case KeyPathEqualsThunkHelper:
		p.keyPathIndexThunk(n, "key path index equality operator for ")
	case KeyPathHashThunkHelper:
		p.keyPathIndexThunk(n, "key path index hash operator for ")
	case ObjCAsyncCompletionHandlerImpl, PredefinedObjCAsyncCompletionHandlerImpl:
		p.completionHandler(n)

	case FunctionSignatureSpecialization:
		p.specialization(n, "function signature specialization <")
	case GenericSpecialization, GenericSpecializationInResilienceDomain:
		p.specialization(n, "generic specialization <")
	case GenericSpecializationPrespecialized:
		p.specialization(n, "generic pre-specialization <")
	case GenericSpecializationNotReAbstracted:
		p.specialization(n, "generic not re-abstracted specialization <")
	case GenericPartialSpecialization:
		p.specialization(n, "generic partial specialization <")
	case GenericPartialSpecializationNotReAbstracted:
		p.specialization(n, "generic not-reabstracted partial specialization <")
	case InlinedGenericFunction:
		p.specialization(n, "inlined generic function <")
	case GenericSpecializationParam:
		p.print(n.Child(0))
		if len(n.Children) > 1 {
			p.write(" with ")
			p.join(n.Children[1:], " and ")
		}
	case FunctionSignatureSpecializationParamKind:
		p.changeName(n.Index)
	case FunctionSignatureSpecializationParamPayload:
		p.embeddedName(n.Text)

	case DifferentiableFunctionType:
		p.word(differentiableAttributes[:], n.Index)
		p.writeByte(' ')
	case ImplDifferentiabilityKind:
		p.word(differentiableAttributes[:], n.Index)
	case AutoDiffFunctionKind:
		p.word(derivativeNames[:], n.Index)
	case AutoDiffFunction, AutoDiffDerivativeVTableThunk, AutoDiffSubsetParametersThunk:
		p.derivative(n)
	case DifferentiabilityWitness:
		p.differentiabilityWitness(n)
	case IndexSubset:
		p.indexSubset(n.Text)

	default:
		p.fail(ErrMalformed)
	}
}

func (p *printer) symbolicExistential(n *Node) {
	shape := p.need(n, 0)
	if shape.Kind == UniqueExtendedExistentialTypeShapeSymbolicReference {
		p.phrase("symbolic existential type (unique) 0x%x", shape)
	} else {
		p.phrase("symbolic existential type (non-unique) 0x%x", shape)
	}
	if len(n.Children) > 2 {
		p.phrase(" <%1, %2>", n)
	} else {
		p.phrase(" <%1>", n)
	}
}

func (p *printer) valueWitness(n *Node) {
	i := p.need(n, 0).Index
	if i >= uint64(len(valueWitnesses)) {
		p.fail(ErrMalformed)
		return
	}
	p.write(valueWitnesses[i].name)
	if !p.Simplified {
		p.write(" value witness")
	}
	p.phrase(" for %1", n)
}

func (p *printer) keyPathThunk(n *Node, opening string) {
	p.phrase(opening, n)
	for i := 1; i < len(n.Children); i++ {
		if n.Children[i].is(IsSerialized) {
			p.write(", ")
		}
		p.print(n.Children[i])
	}
}

func (p *printer) keyPathIndexThunk(n *Node, opening string) {
	p.write(opening)
	p.printFound(n, DependentGenericSignature)
	types, _ := splitAt(n.Children, func(c *Node) bool { return !c.is(Type) })
	p.writeByte('(')
	p.join(types, ", ")
	p.writeByte(')')
}

func (p *printer) completionHandler(n *Node) {
	if n.Kind == PredefinedObjCAsyncCompletionHandlerImpl {
		p.write("predefined ")
	}
	p.write("@objc completion handler block implementation for ")
	p.printFound(n, DependentGenericSignature)
	p.phrase("%0 with result type %1", n)
	switch p.need(n, 2).Index {
	case 0:
	case 1:
		p.write(" nonzero on error")
	case 2:
		p.write(" zero on error")
	default:
		p.write(" <invalid error flag>")
	}
}
