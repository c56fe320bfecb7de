package demangle

import "sync"

var changeNames = [...]string{
	changeToFunction:        "Constant Propagated Function",
	changeToGlobal:          "Constant Propagated Global",
	changeToInteger:         "Constant Propagated Integer",
	changeToFloat:           "Constant Propagated Float",
	changeToString:          "Constant Propagated String",
	changeToClosure:         "Closure Propagated",
	changeBoxToValue:        "Value Promoted from Box",
	changeBoxToStack:        "Stack Promoted from Box",
	changeInOutToOut:        "InOut Converted to Out",
	changeToKeyPath:         "Constant Propagated KeyPath",
	changeToStruct:          "Constant Propagated Struct",
	changeToSameAsArgument:  "Same As Argument",
	changeToEscapingClosure: "Escaping Closure Propagated",
}

func (p *printer) specialization(n *Node, opening string) {
	if p.Simplified {
		if !p.saidSpecialized {
			p.write("specialized ")
		}
		p.saidSpecialized = true
		return
	}
	if n.Child(0).is(RepresentationChanged) {
		p.write("representation changed of ")
		return
	}
	p.write(opening)
	separator, position := "", uint64(0)
	for _, child := range n.Children {
		if !p.spend(1) {
			return
		}
		switch child.kind() {
		case SpecializationPassID, DroppedArgument, MetatypeParamsRemoved:
			continue
		case IsSerialized:
			p.write(separator)
			p.print(child)
			separator = ", "
			continue
		}
		if child.Child(0) != nil { // an unchanged argument is not listed
			p.write(separator)
			p.specializedArgument(n.Kind, child, position)
			separator = ", "
		}
		position++
	}
	p.write("> of ")
}

func (p *printer) specializedArgument(parent Kind, n *Node, position uint64) {
	switch {
	case n.Kind == FunctionSignatureSpecializationParam:
		p.write("Arg[")
		p.number(position)
		p.write("] = ")
		p.changes(n.Children)
	case n.Kind == FunctionSignatureSpecializationReturn:
		p.write("Return = ")
		p.changes(n.Children)
	case parent == GenericPartialSpecialization || parent == GenericPartialSpecializationNotReAbstracted:
		p.write("Signature = ")
		fallthrough
	default:
		p.print(n)
	}
}

// changes prints what was done to one argument: each kind of change, then its payload.
func (p *printer) changes(nodes []*Node) {
	isChange := func(c *Node) bool { return c.is(FunctionSignatureSpecializationParamKind) }
	for len(nodes) > 0 && p.spend(1) {
		payload, rest := splitAt(nodes[1:], isChange)
		change := &Node{Children: nodes[:1+len(payload)]}
		nodes = rest
		what := p.need(change, 0).Index
		if len(payload) == 0 && (what <= changeToClosure || what == changeToKeyPath) {
			return // a constant for a result has no name on the stack
		}
		switch what {
		case changeToFunction, changeToGlobal, changeToInteger, changeToFloat, changeToStruct:
			p.phrase("[%0 : %1]", change)
		case changeToString:
			p.phrase("[%0 : %1'%2']", change)
		case changeToKeyPath:
			p.phrase("[%0 : %1<%2,%3>]", change)
		case changeToSameAsArgument:
			p.phrase("[%0 %1]", change)
		case changeToClosure, changeToEscapingClosure:
			// The unbalanced bracket and the missing commas are swift-demangle's.
			p.phrase("[%0 : %1, Argument Types : [", change)
			p.join(payload[min(1, len(payload)):], "")
			p.writeByte(']')
		default:
			p.print(change.Child(0))
		}
	}
}

func (p *printer) changeName(change uint64) {
	separator := ""
	for _, c := range &changeBits {
		if change&c.bit != 0 {
			p.write(separator)
			p.write(c.text)
			separator = " and "
		}
	}
	if separator == "" {
		p.word(changeNames[:], change)
	}
}

// spareDemanglers parse the names that specializations quote, without allocating.
var spareDemanglers = sync.Pool{New: func() any { return new(Demangler) }}

// embeddedName prints a payload, demangled if it is a name. As in swift-demangle, the
// options do not apply to it, and it has no sugar.
func (p *printer) embeddedName(text string) {
	if !IsMangled(text) {
		p.write(text)
		return
	}
	d := spareDemanglers.Get().(*Demangler)
	tree, err := d.Parse(text)
	start, options := len(p.buf), p.Options
	if p.spend(len(text)+max(0, allowanceFor(text)-d.allowance)) && err == nil {
		p.Options = Options{NoSugar: true}
		p.print(tree)
		p.Options = options
	}
	d.Reset()
	spareDemanglers.Put(d)
	if len(p.buf) == start {
		p.write(text)
	}
}
