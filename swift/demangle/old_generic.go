package demangle

func (o *oldParser) boundGeneric() *Node {
	if !o.descend() {
		return nil
	}
	defer o.ascend()
	o.eatString("G")
	return o.attach(o.mark("a generic type; the type and then its arguments follow"), o.bind(o.apply(oldNominals)))
}

// bind reads a list of generic arguments for each type that nominal is nested
// in, outermost first, and then its own. Any of the lists may be empty.
func (o *oldParser) bind(nominal *Node) *Node {
	parent := nominal.Child(0)
	if parent == nil || !o.descend() {
		return o.refuse(ErrSyntax)
	}
	defer o.ascend()
	if !parent.is(Module) && !parent.is(Function) && !parent.is(Extension) {
		rebuilt := o.node(nominal.Kind, o.bind(parent))
		for _, child := range nominal.Children[1:] {
			rebuilt = o.add(rebuilt, child)
		}
		nominal = rebuilt
	}
	arguments := o.genericArguments()
	if arguments != nil && len(arguments.Children) == 0 {
		return nominal
	}
	if !nominal.is(Class) && !nominal.is(Structure) && !nominal.is(Enum) {
		return o.refuse(ErrSyntax)
	}
	return o.node(boundKind(nominal.Kind), o.typ(nominal), arguments)
}

func (o *oldParser) genericArguments() *Node {
	return o.list(o.leaf(TypeList), "the end of the generic arguments", oldType)
}

// signature reads the number of generic parameters at each depth, and then the
// requirements on them.
func (o *oldParser) signature(kind Kind) *Node {
	signature := o.leaf(kind)
	for o.failure == 0 && !o.atAny("Rr") {
		var count uint64
		if !o.eatString("z") {
			count = o.number() + 1
		}
		o.add(signature, o.marked("", o.index(DependentGenericParamCount, count)))
	}
	if len(signature.Children) == 0 {
		o.add(signature, o.index(DependentGenericParamCount, 1))
	}
	if o.accept("R", "the requirements follow: each is a type, then what it must conform to or equal") {
		for signature != nil && !o.at("r") {
			signature = o.add(signature, o.requirement())
		}
	}
	if !o.eatString("r") {
		return o.refuse(ErrSyntax)
	}
	return o.marked("the end of the generic signature", signature)
}

func (o *oldParser) requirement() *Node {
	var subject *Node
	if o.atAny("wW") {
		subject = o.typ(o.memberOfParam())
	} else {
		subject = o.typ(o.genericParam())
	}
	switch {
	case o.accept("z", "must be the same type as the next"):
		return o.node(DependentGenericSameTypeRequirement, subject, o.wrappedType())
	case o.eatString("l"):
		return o.marked("", o.layoutRequirement(subject))
	case o.at("C"):
		return o.node(DependentGenericConformanceRequirement, subject, o.wrappedType())
	}
	return o.node(DependentGenericConformanceRequirement, subject, o.protocolOr(Class))
}

func (o *oldParser) layoutRequirement(subject *Node) *Node {
	const plain, sized, aligned = "URNTB", "emS", "EM"
	if !o.atAny(plain + sized + aligned) {
		return o.refuse(ErrSyntax)
	}
	hasSize, hasAlignment := !o.atAny(plain), o.atAny(aligned)
	requirement := o.node(DependentGenericLayoutRequirement, subject, o.text(Identifier, o.rest()[:1]))
	o.pos++
	if hasSize {
		requirement = o.add(requirement, o.index(Number, o.natural()))
	}
	if !hasAlignment {
		return requirement
	}
	if !o.eatString("_") {
		return o.refuse(ErrSyntax)
	}
	return o.add(requirement, o.index(Number, o.natural()))
}

// genericParam reads the depth and position of a generic parameter.
func (o *oldParser) genericParam() *Node {
	var depth, position uint64
	switch {
	case o.eatString("x"):
	case o.eatString("d"):
		depth, position = o.number()+1, o.number()
	default:
		position = o.number() + 1
	}
	if o.failure != 0 {
		return nil
	}
	return o.marked("", o.node(DependentGenericParamType, o.index(Index, depth), o.index(Index, position)))
}

// dependentType reads a generic parameter, or an associated type of any type.
func (o *oldParser) dependentType() *Node {
	if o.eatString("q") && !o.atAny("d_"+decimalDigits) {
		return o.attach(o.mark(""), o.associatedType(o.wrappedType()))
	}
	return o.genericParam()
}

// memberOfParam reads an associated type of a generic parameter: "w" and one
// name, or "W" and a path of them.
func (o *oldParser) memberOfParam() *Node {
	path := o.at("W")
	o.pos++
	mark, member := o.mark(kindWords(DependentMemberType)), o.genericParam()
	if !path {
		return o.attach(mark, o.associatedType(o.typ(member)))
	}
	for member != nil && !o.accept("_", "the end of the path of associated types") {
		member = o.associatedType(o.typ(member))
	}
	return o.attach(mark, member)
}

// associatedType reads the name of one of base's associated types.
func (o *oldParser) associatedType(base *Node) *Node {
	var name *Node
	switch {
	case o.at("S"):
		if name = o.substitution(); !name.is(DependentAssociatedTypeRef) {
			return o.refuse(ErrSyntax)
		}
	case o.accept("P", "the protocol that declares the associated type follows"):
		protocol := o.protocol()
		name = o.remember(o.node(DependentAssociatedTypeRef, o.identifier(Identifier), protocol))
	default:
		name = o.remember(o.node(DependentAssociatedTypeRef, o.identifier(Identifier)))
	}
	return o.node(DependentMemberType, base, name)
}

// archetype reads Swift 1's form of an associated type.
func (o *oldParser) archetype() *Node {
	if !o.descend() {
		return nil
	}
	defer o.ascend()
	o.eatString("Q")
	mark := o.mark("")
	var root *Node
	switch {
	case o.at("Q"):
		root = o.archetype()
	case o.atAny("Ss"):
		root = o.substitution()
	}
	return o.attach(mark, o.remember(o.node(AssociatedTypeRef, root, o.identifier(Identifier))))
}
