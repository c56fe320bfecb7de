package demangle

// declForm says how a declaration's type is printed.
type declForm uint8

const (
	_          declForm = iota // the kind is not a declaration
	untyped                    // Name
	withColon                  // name : Type
	asFunction                 // name(Parameters) -> Result
	asAccessor                 // the variable or subscript below it, with a role after the name
)

// A declStyle says how one kind of declaration is printed.
type declStyle struct {
	form    declForm
	context bool // other declarations can be nested in it
	named   bool // its second child is its name

	// role is printed with the name, or instead of one. One of several words is too long
	// to join with dots, so the context follows it: "closure #1 in main.f()".
	role      string
	wordy     bool
	classRole string // replaces role in a class
	number    int    // the child whose Index follows the role, if not 0
}

var declStyles = [kindCount]declStyle{
	Class:            {form: untyped, context: true, named: true},
	Enum:             {form: untyped, context: true, named: true},
	OtherNominalType: {form: untyped, context: true, named: true},
	Protocol:         {form: untyped, context: true, named: true},
	Structure:        {form: untyped, context: true, named: true},
	TypeAlias:        {form: untyped, context: true, named: true},

	BoundGenericFunction: {form: asFunction, named: true},
	Function:             {form: asFunction, context: true, named: true},
	GenericTypeParamDecl: {form: untyped, named: true},
	Macro:                {form: asFunction, named: true},
	Subscript:            {form: asFunction, context: true},
	Variable:             {form: withColon, context: true, named: true},

	Allocator:           {form: asFunction, context: true, role: "init", classRole: "__allocating_init"},
	Constructor:         {form: asFunction, context: true, role: "init"},
	Deallocator:         {form: untyped, context: true, role: "deinit", classRole: "__deallocating_deinit"},
	Destructor:          {form: untyped, context: true, role: "deinit"},
	IVarDestroyer:       {form: untyped, context: true, role: "__ivar_destroyer"},
	IVarInitializer:     {form: untyped, context: true, role: "__ivar_initializer"},
	IsolatedDeallocator: {form: untyped, context: true, role: "deinit", classRole: "__isolated_deallocating_deinit"},

	ExplicitClosure: {form: asFunction, context: true, wordy: true, role: "closure #", number: 1},
	ImplicitClosure: {form: asFunction, context: true, wordy: true, role: "implicit closure #", number: 1},

	DefaultArgumentInitializer:            {form: untyped, context: true, wordy: true, role: "default argument ", number: 1},
	Initializer:                           {form: untyped, context: true, wordy: true, role: "variable initialization expression"},
	PropertyWrappedFieldInitAccessor:      {form: untyped, context: true, wordy: true, role: "property wrapped field init accessor"},
	PropertyWrapperBackingInitializer:     {form: untyped, context: true, wordy: true, role: "property wrapper backing initializer"},
	PropertyWrapperInitFromProjectedValue: {form: untyped, context: true, wordy: true, role: "property wrapper init from projected value"},

	AccessorAttachedMacroExpansion:        {form: untyped, named: true, wordy: true, role: "accessor macro @", number: 3},
	BodyAttachedMacroExpansion:            {form: untyped, named: true, wordy: true, role: "body macro @", number: 3},
	ConformanceAttachedMacroExpansion:     {form: untyped, named: true, wordy: true, role: "conformance macro @", number: 3},
	ExtensionAttachedMacroExpansion:       {form: untyped, named: true, wordy: true, role: "extension macro @", number: 3},
	MemberAttachedMacroExpansion:          {form: untyped, named: true, wordy: true, role: "member macro @", number: 3},
	MemberAttributeAttachedMacroExpansion: {form: untyped, named: true, wordy: true, role: "memberAttribute macro @", number: 3},
	PeerAttachedMacroExpansion:            {form: untyped, named: true, wordy: true, role: "peer macro @", number: 3},
	PreambleAttachedMacroExpansion:        {form: untyped, named: true, wordy: true, role: "preamble macro @", number: 3},
	FreestandingMacroExpansion:            {form: untyped, named: true, wordy: true, role: "freestanding macro expansion #", number: 2},
	MacroExpansionUniqueName:              {form: untyped, named: true, wordy: true, role: "unique name #", number: 2},

	BorrowAccessor:                {form: asAccessor, context: true, role: "borrow"},
	DidSet:                        {form: asAccessor, context: true, role: "didset"},
	Getter:                        {form: asAccessor, context: true, role: "getter"},
	GlobalGetter:                  {form: asAccessor, context: true, role: "getter"},
	InitAccessor:                  {form: asAccessor, context: true, role: "init"},
	MaterializeForSet:             {form: asAccessor, context: true, role: "materializeForSet"},
	Modify2Accessor:               {form: asAccessor, context: true, role: "modify2"},
	ModifyAccessor:                {form: asAccessor, context: true, role: "modify"},
	MutateAccessor:                {form: asAccessor, context: true, role: "mutate"},
	NativeOwningAddressor:         {form: asAccessor, context: true, role: "nativeOwningAddressor"},
	NativeOwningMutableAddressor:  {form: asAccessor, context: true, role: "nativeOwningMutableAddressor"},
	NativePinningAddressor:        {form: asAccessor, context: true, role: "nativePinningAddressor"},
	NativePinningMutableAddressor: {form: asAccessor, context: true, role: "nativePinningMutableAddressor"},
	OwningAddressor:               {form: asAccessor, context: true, role: "owningAddressor"},
	OwningMutableAddressor:        {form: asAccessor, context: true, role: "owningMutableAddressor"},
	Read2Accessor:                 {form: asAccessor, context: true, role: "read2"},
	ReadAccessor:                  {form: asAccessor, context: true, role: "read"},
	Setter:                        {form: asAccessor, context: true, role: "setter"},
	UnsafeAddressor:               {form: asAccessor, context: true, role: "unsafeAddressor"},
	UnsafeMutableAddressor:        {form: asAccessor, context: true, role: "unsafeMutableAddressor"},
	WillSet:                       {form: asAccessor, context: true, role: "willset"},
}

// nominal is a short cut through declaration for the commonest node of all, a type
// named at the top level of a module.
func (p *printer) nominal(n *Node) {
	if c := n.Children; len(c) == 2 && c[0].is(Module) && c[1].is(Identifier) {
		p.modulePrefix(c[0])
		p.write(c[1].Text)
		return
	}
	p.declaration(n, &declStyles[n.Kind], false)
}

func (p *printer) modulePrefix(module *Node) {
	if !p.Simplified && !p.hides(module) {
		p.write(module.Text)
		p.writeByte('.')
	}
}

// declaration prints n with its context. A context that has a type or a wordy name does
// not fit before a dot, so it goes at the end, after "in". When n is itself a prefix, the
// end is not reached yet, and that context is returned for the caller to print.
func (p *printer) declaration(n *Node, style *declStyle, isPrefix bool) (postponed *Node) {
	form, named := style.form, style.named
	var arguments *Node
	switch {
	case form == asAccessor:
		n = p.need(n, 0)
		form, named = withColon, n.Kind != Subscript
	case n.Kind == BoundGenericFunction:
		n, arguments = p.need(n, 0), p.need(n, 1)
	case n.Kind == Constructor:
		named = len(n.Children) > 2 // for the sake of a private discriminator
	case n.Kind == Macro && len(n.Children) == 3:
		form = withColon
	case n.Kind == Function && len(n.Children) == 2: // built by a caller that does not know its type
		form = untyped
	case p.Simplified && isClosure(n.Kind):
		form = untyped
	}
	local := named && n.Child(1).is(LocalDeclName)
	wordy := style.wordy || local && !p.HideLocalContexts
	if isPrefix && (wordy || form != untyped) {
		return n
	}

	if context := p.need(n, 0); !wordy {
		postponed = p.qualifier(context)
	} else if !p.hides(context) {
		postponed = context
	}
	p.nameAndRole(n, style, named, wordy)
	if form != untyped {
		p.declarationType(n, form, arguments, wordy)
	}

	if postponed == nil || isPrefix || local && p.HideLocalContexts {
		return postponed
	}
	if isInitialValue(n.Kind) {
		p.write(" of ")
	} else {
		p.write(" in ")
	}
	p.print(postponed)
	return nil
}

func isClosure(k Kind) bool { return k == ExplicitClosure || k == ImplicitClosure }

// qualifier prints a context and a dot, and returns the part of it that must wait.
func (p *printer) qualifier(context *Node) (postponed *Node) {
	start := len(p.buf)
	switch {
	case context.Kind == Module:
		p.modulePrefix(context)
		return nil
	case context.Kind >= kindCount || declStyles[context.Kind].form == 0:
		p.print(context)
	case p.enter(context):
		postponed = p.declaration(context, &declStyles[context.Kind], true)
		p.leave()
	default:
		p.refuse()
	}
	if len(p.buf) > start {
		p.writeByte('.')
	}
	return postponed
}

// hides reports whether the options leave out this context.
func (p *printer) hides(context *Node) bool {
	if context.Kind != Module {
		return false
	}
	switch context.Text {
	case stdlibName:
		return p.HideStdlibModule
	case objCName:
		return p.HideObjCModule
	}
	return context.Text == p.HideModule
}

// nameAndRole prints "name.role", or "role of name" if either is wordy.
func (p *printer) nameAndRole(n *Node, style *declStyle, named, wordy bool) {
	hasRole := style.role != ""
	if hasRole && wordy && named {
		p.role(n, style)
		p.write(" of ")
		hasRole = false
	}
	start := len(p.buf)
	if n.Kind == Subscript {
		p.write("subscript")
	} else if named {
		if name := n.Child(1); !name.is(PrivateDeclName) {
			p.print(name)
		}
		if private := n.Find(PrivateDeclName); private != nil {
			p.print(private)
		}
	}
	if hasRole {
		if len(p.buf) > start {
			p.writeByte('.')
		}
		p.role(n, style)
	}
}

func (p *printer) role(n *Node, style *declStyle) {
	if style.classRole != "" && n.Child(0).is(Class) {
		p.write(style.classRole)
		return
	}
	p.write(style.role)
	if style.number == 0 {
		return
	}
	if isAttachedMacro(n.Kind) {
		p.phrase("%2 expansion #", n)
	}
	number := p.need(n, style.number).Index
	if n.Kind != DefaultArgumentInitializer {
		number++ // what follows "#" counts from 1
	}
	p.number(number)
}

// declarationType prints the type of n. If n is a bound function, arguments stand in for
// its generic signature.
func (p *printer) declarationType(n *Node, form declForm, arguments *Node, wordy bool) {
	t := p.need(n.Find(Type), 0)
	switch {
	case form == withColon || !isCallable(t):
		if p.Simplified {
			return
		}
		p.write(" : ")
	case p.HideClosureSignature && isClosure(n.Kind):
		return
	case wordy:
		p.writeByte(' ')
	default:
		p.spaceBefore(t)
	}

	labels := n.Find(LabelList)
	if labels == nil && arguments == nil {
		p.print(t)
		return
	}
	if arguments != nil {
		p.phrase("<%,>", arguments)
	}
	if t.Kind == DependentGenericType {
		if arguments == nil {
			p.print(t.Child(0))
		}
		t = p.need(t.Child(1), 0)
		p.spaceBefore(t)
	}
	p.functionType(t, labels)
}

// isCallable reports whether t can follow a name directly, as a parameter list.
func isCallable(t *Node) bool {
	for i := 0; t.is(DependentGenericType) && i < MaxDepth; i++ {
		t = t.Child(1).Child(0)
	}
	switch t.kind() {
	case FunctionType, NoEscapeFunctionType, UncurriedFunctionType, CFunctionPointer, ThinFunctionType:
		return true
	}
	return false
}

// spaceBefore writes a space unless the type t starts with a bracket.
func (p *printer) spaceBefore(t *Node) {
	switch unwrap(t).kind() {
	case FunctionType, NoEscapeFunctionType, UncurriedFunctionType, DependentGenericType:
	default:
		p.writeByte(' ')
	}
}

func (p *printer) discriminatedName(n *Node) {
	switch {
	case n.Kind == LocalDeclName:
		p.print(n.Child(1))
		if !p.HideLocalContexts {
			p.write(" #")
			p.number(p.need(n, 0).Index + 1)
		}
	case len(n.Children) > 1 && p.Simplified:
		p.print(n.Child(1))
	case len(n.Children) > 1:
		p.phrase("(%1 in %0)", n)
	case !p.Simplified:
		p.phrase("(in %0)", n)
	}
}

func (p *printer) extension(n *Node) {
	if !p.Simplified {
		p.phrase("(extension in %0):", n)
	}
	p.print(n.Child(1))
	if signature := n.Child(2); signature != nil {
		p.print(signature)
	}
}
