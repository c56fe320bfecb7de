package demangle

// entity reads a declaration: a nominal type, or a member of a context.
func (o *oldParser) entity() *Node {
	if !o.descend() {
		return nil
	}
	defer o.ascend()
	if o.accept("Z", "static: what follows belongs to the type, not to an instance") {
		return o.node(Static, o.member())
	}
	if matchOldRule(oldEntityClasses, o.rest()) != nil {
		return o.member()
	}
	return o.apply(oldNominals)
}

func (o *oldParser) member() *Node {
	class := matchOldRule(oldEntityClasses, o.rest())
	if class == nil {
		return o.refuse(ErrSyntax)
	}
	o.pos += len(class.code)
	return o.attach(o.mark(oldEntityWords(class.kind)), o.memberOf(class.kind, o.context()))
}

func oldEntityWords(class Kind) string {
	switch class {
	case Function:
		return "a function, accessor or closure; its context, name and type follow"
	case Initializer:
		return "code that computes an initial value; what it belongs to follows"
	case Subscript:
		return "a subscript; its context, name and type follow"
	}
	return "a variable or property; its context, name and type follow"
}

// memberOf reads what follows an entity's context.
func (o *oldParser) memberOf(class Kind, context *Node) *Node {
	if rule := matchOldRule(oldAccessors, o.rest()); rule != nil {
		o.pos += len(rule.code)
		return o.attach(o.mark(""), o.node(rule.kind, o.storage(context)))
	}
	rule := matchOldRule(oldSpecialEntities, o.rest())
	if rule == nil && class == Initializer {
		if rule = matchOldRule(oldInitializers, o.rest()); rule == nil {
			return o.refuse(ErrSyntax)
		}
	}
	if rule == nil {
		return o.node(class, context, o.declName(), o.wrappedType())
	}
	o.pos += len(rule.code)
	return o.fill(o.marked("", o.node(rule.kind, context)), rule.operands)
}

// storage reads the variable or subscript that an accessor belongs to. Only its
// name says which it is.
func (o *oldParser) storage(context *Node) *Node {
	const subscript = "subscript"
	name, typ := o.declName(), o.wrappedType()
	switch {
	case name.is(Identifier) && name.Text == subscript:
		return o.node(Subscript, context, typ)
	case name.is(PrivateDeclName) && name.Child(1).Text == subscript:
		return o.node(Subscript, context, typ, o.node(PrivateDeclName, name.Child(0)))
	}
	return o.node(Variable, context, name, typ)
}

func (o *oldParser) context() *Node {
	switch {
	case o.atAny("Ee"):
		return o.extension()
	case o.at("S"):
		return o.substitution()
	case o.at("G"):
		return o.boundGeneric()
	case o.atAny("FIvZCVOP"):
		return o.entity()
	}
	return o.module()
}

func (o *oldParser) extension() *Node {
	if !o.descend() {
		return nil
	}
	defer o.ascend()
	constrained := o.at("e")
	o.pos++
	mark, module := o.mark(""), o.module()
	if !constrained {
		return o.attach(mark, o.node(Extension, module, o.context()))
	}
	signature := o.signature(DependentGenericSignature)
	return o.attach(mark, o.node(Extension, module, o.context(), signature))
}

func (o *oldParser) module() *Node {
	if !o.atAny("Ss") {
		return o.remember(o.identifier(Module))
	}
	if module := o.substitution(); module.is(Module) {
		return module
	}
	return o.refuse(ErrSyntax)
}

// protocol reads a protocol where nothing else can stand, so that it has no
// operator of its own.
func (o *oldParser) protocol() *Node { return o.protocolOr(Protocol) }

// protocolOr is protocol, but also allows a substitution of the given kind.
func (o *oldParser) protocolOr(kind Kind) *Node {
	repeated := o.at("S")
	context := o.context()
	if repeated && (context.is(Protocol) || context.is(kind)) {
		return o.typ(context)
	}
	if repeated && !context.is(Module) {
		return o.refuse(ErrSyntax)
	}
	return o.typ(o.remember(o.node(Protocol, context, o.declName())))
}

func (o *oldParser) conformance() *Node {
	return o.node(ProtocolConformance, o.wrappedType(), o.protocol(), o.context())
}

// remember makes n available to later substitutions.
func (o *oldParser) remember(n *Node) *Node {
	o.add(o.seen, n)
	return n
}

// substitution reads a standard module or type, or a repeat of an earlier part.
func (o *oldParser) substitution() *Node {
	if name, ok := o.spelling(oldStandardModules); ok {
		return o.marked(standardModuleWords, o.text(Module, name))
	}
	if name, ok := o.spelling(oldStandardStructs); ok {
		return o.standardType(Structure, name)
	}
	if name, ok := o.spelling(oldStandardEnums); ok {
		return o.standardType(Enum, name)
	}
	o.eatString("S")
	i := o.number()
	if o.failure != 0 || i >= uint64(len(o.seen.Children)) {
		return o.refuse(ErrSyntax)
	}
	return o.marked(o.substitutionWords(i), o.seen.Children[i])
}

func (o *oldParser) substitutionWords(i uint64) string {
	if !o.explaining {
		return ""
	}
	return substitutionWords(int(i))
}

func (o *oldParser) standardType(kind Kind, name string) *Node {
	return o.marked(standardTypeWords, o.node(kind, o.text(Module, stdlibName), o.text(Identifier, name)))
}

func (o *oldParser) declName() *Node {
	switch {
	case o.accept("L", "a local declaration; its number and name follow"):
		return o.node(LocalDeclName, o.ordinal(Number), o.identifier(Identifier))
	case o.accept("P", "a private declaration; the tag of its file and its name follow"):
		return o.node(PrivateDeclName, o.identifier(Identifier), o.identifier(Identifier))
	}
	return o.identifier(Identifier)
}

// identifier reads a length and that many characters. Where an Identifier is
// wanted, it may be an operator.
func (o *oldParser) identifier(kind Kind) *Node {
	punycode := o.accept("X", punycodeWords)
	fixity := matchOldRule(oldFixities, o.rest())
	if fixity != nil && kind == Identifier { // elsewhere it is no length, and fails below
		kind = fixity.kind
		o.accept(fixity.code, kindWords(kind))
	}
	length := o.natural()
	if length == 0 || length > uint64(len(o.rest())) {
		return o.refuse(ErrSyntax)
	}
	o.mark(lengthWords)
	text := o.take(int(length))
	if punycode {
		text = o.punycode(text)
	}
	if fixity != nil {
		text = o.operatorText(text)
	}
	if text == "" {
		return o.refuse(ErrSyntax)
	}
	return o.marked("", o.text(kind, text))
}

// natural reads decimal digits. Like swift-demangle's, it wraps on overflow.
func (o *oldParser) natural() (n uint64) {
	if !o.atAny(decimalDigits) {
		o.refuse(ErrSyntax)
	}
	for ; o.atAny(decimalDigits); o.pos++ {
		n = 10*n + uint64(o.name[o.pos]-'0')
	}
	return n
}

// number reads the grammar's "index": "_" is 0, "0_" is 1, and so on.
func (o *oldParser) number() uint64 {
	if o.eatString("_") {
		return 0
	}
	n := o.natural()
	if !o.eatString("_") {
		o.refuse(ErrSyntax)
	}
	return n + 1
}

// ordinal reads a number that is a piece and a leaf of its own.
func (o *oldParser) ordinal(kind Kind) *Node { return o.marked("", o.index(kind, o.number())) }

func (o *oldParser) directness() *Node {
	switch {
	case o.accept("d", "direct: the symbol holds the offset itself"):
		return o.index(Directness, 0)
	case o.accept("i", "indirect: the symbol says where in the metadata the offset is"):
		return o.index(Directness, 1)
	}
	return o.refuse(ErrSyntax)
}

func (o *oldParser) witnessKind() *Node {
	for i, witness := range valueWitnesses {
		if o.eatString(witness.code) {
			o.marked("which value witness it is", o.text(Identifier, witness.name))
			return o.index(Index, uint64(i))
		}
	}
	return o.refuse(ErrSyntax)
}
