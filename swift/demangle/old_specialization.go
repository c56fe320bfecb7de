package demangle

import "strings"

// pass reads the header of a specialization.
func (o *oldParser) pass(specialization *Node) *Node {
	if o.accept("q", kindWords(IsSerialized)) {
		o.add(specialization, o.leaf(IsSerialized))
	}
	if !o.atAny(decimalDigits) {
		return o.refuse(ErrSyntax)
	}
	id := o.index(SpecializationPassID, uint64(o.rest()[0]-'0'))
	o.pos++
	return o.add(specialization, o.marked("", id))
}

// specializedType reads a generic argument and the conformances that go with it.
func (o *oldParser) specializedType() *Node {
	return o.list(o.node(GenericSpecializationParam, o.wrappedType()), "the end of this type and its conformances", oldConformance)
}

// An oldChange is one way in which the optimizer changed an argument.
type oldChange struct {
	code    string
	change  uint64
	payload oldPayload
	words   string
}

// An oldPayload is what follows the code of a change.
type oldPayload uint8

const (
	oldNoPayload oldPayload = iota
	oldNamePayload
	oldNumberPayload
	oldStringPayload
	oldClosurePayload
)

var oldChanges = []oldChange{
	{"cpfr", changeToFunction, oldNamePayload, "an argument replaced by the function named next"},
	{"cpg", changeToGlobal, oldNamePayload, "an argument replaced by the global named next"},
	{"cpi", changeToInteger, oldNumberPayload, "an argument replaced by a constant integer"},
	{"cpfl", changeToFloat, oldNumberPayload, "an argument replaced by a constant floating-point number"},
	{"cpse", changeToString, oldStringPayload, "an argument replaced by a constant string"},
	{"cl", changeToClosure, oldClosurePayload, "an argument replaced by the closure named next; the types that it captures follow"},
	{"i", changeBoxToValue, oldNoPayload, "an argument passed by value, not in a box"},
	{"k", changeBoxToStack, oldNoPayload, "an argument on the stack, not in a box"},
	{"r", changeInOutToOut, oldNoPayload, "an inout argument that is only written"},
}

// oldChangeFlags can be combined, in this order.
var oldChangeFlags = []oldChange{
	{"d", changeDead, oldNoPayload, "an unused argument, removed"},
	{"g", changeOwnedToGuaranteed, oldNoPayload, "an argument that is borrowed, not owned"},
	{"o", changeGuaranteedToOwned, oldNoPayload, "an argument that is owned, not borrowed"},
	{"s", changeExploded, oldNoPayload, "an argument split into its fields"},
}

var oldStringEncodings = []oldSpelling{{"0v", "u8"}, {"1v", "u16"}}

const oldArgumentEndWords = "the end of this argument"

// changedArgument reads what a specialization did to one argument.
func (o *oldParser) changedArgument() *Node {
	argument := o.leaf(FunctionSignatureSpecializationParam)
	if o.accept("n_", "an argument left as it was") {
		return argument
	}
	for _, c := range oldChanges {
		if o.accept(c.code, c.words) {
			o.add(argument, o.index(FunctionSignatureSpecializationParamKind, c.change))
			return o.changePayload(argument, c.payload)
		}
	}
	var flags uint64
	for _, c := range oldChangeFlags {
		if o.accept(c.code, c.words) {
			flags |= c.change
		}
	}
	if flags == 0 {
		return o.refuse(ErrSyntax)
	}
	o.expect("_", oldArgumentEndWords)
	return o.add(argument, o.index(FunctionSignatureSpecializationParamKind, flags))
}

func (o *oldParser) changePayload(argument *Node, payload oldPayload) *Node {
	const kind = FunctionSignatureSpecializationParamPayload
	switch payload {
	case oldNoPayload:
	case oldNamePayload:
		argument = o.add(argument, o.identifier(kind))
	case oldNumberPayload:
		digits, _, _ := strings.Cut(o.rest(), "_")
		o.pos += len(digits)
		argument = o.add(argument, o.marked("", o.text(kind, digits)))
	case oldStringPayload:
		argument = o.add(o.add(argument, o.spelled(kind, oldStringEncodings)), o.identifier(kind))
	case oldClosurePayload:
		return o.list(o.add(argument, o.identifier(kind)), oldArgumentEndWords, oldType)
	}
	o.expect("_", oldArgumentEndWords)
	return argument
}
