package source

import (
	"strconv"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// specifiers are the words that go before the type that a node wraps.
var specifiers = [...]string{
	demangle.InOut:              "inout ",
	demangle.Owned:              "consuming ",
	demangle.Shared:             "borrowing ",
	demangle.Isolated:           "isolated ",
	demangle.Sending:            "sending ",
	demangle.CompileTimeLiteral: "_const ",
	demangle.ConstValue:         "@const ",
	demangle.NoDerivative:       "@noDerivative ",
	demangle.Weak:               "weak ",
	demangle.Unowned:            "unowned ",
	demangle.Unmanaged:          "unowned(unsafe) ",
}

func specifier(n *demangle.Node) string {
	if n == nil || int(n.Kind) >= len(specifiers) {
		return ""
	}
	return specifiers[n.Kind]
}

// Ownership splits the type of a stored property into its modifier, such as
// "weak", and the type proper. The modifier of a strong property is "".
func Ownership(n *demangle.Node) (string, *demangle.Node) {
	if inner := metadata.Unwrap(n); specifier(inner) != "" {
		word := specifier(inner)
		return word[:len(word)-1], inner.Child(0)
	}
	return "", n
}

func (p *printer) typ(n *demangle.Node) {
	if !p.enter() {
		return
	}
	defer p.leave()
	switch n = metadata.Unwrap(n); {
	case n == nil:
		p.missing("the name is malformed")
	case metadata.IsBound(n):
		p.bound(n)
	case metadata.IsDeclaration(n):
		p.declaration(n)
	case isFunction(n):
		p.functionType(n)
	case isExistential(n):
		p.existential(n, "")
	case specifier(n) != "":
		p.write(specifier(n))
		p.typ(n.Child(0))
	default:
		p.structural(n)
	}
}

func (p *printer) structural(n *demangle.Node) {
	switch n.Kind {
	case demangle.Tuple:
		p.tuple(n)
	case demangle.DependentGenericParamType:
		if p.isPack(n) {
			p.write("each ")
		}
		if len(n.Children) == 2 {
			p.param(n.Children[0].Index, n.Children[1].Index)
		}
	case demangle.DependentMemberType:
		p.operand(n.Child(0))
		p.write(".")
		p.write(TypeIdentifier(associatedTypeName(n)))
	case demangle.DynamicSelf, demangle.ConstrainedExistentialSelf:
		p.write("Self")
	case demangle.Metatype:
		p.operand(n.Find(demangle.Type))
		p.write(".Type")
	case demangle.ExistentialMetatype:
		p.existentialMetatype(n)
	case demangle.PackExpansion:
		p.write("repeat ")
		p.expansion(n.Child(0), n.Child(1))
	case demangle.PackElement:
		p.expansion(n.Child(0), n.Child(0))
	case demangle.Pack:
		p.list(n.Children, ", ", p.typ)
	case demangle.DependentGenericType:
		p.typ(n.Child(1))
	case demangle.OpaqueReturnType:
		p.opaqueResult(n)
	case demangle.OpaqueType:
		p.write("some _ ")
		p.write(comment("the result of " + simplified(n.Child(0).Child(0))))
	case demangle.BuiltinTypeName:
		p.write(n.Text)
	case demangle.BuiltinFixedArray:
		p.write("Builtin.FixedArray<")
		p.list(n.Children, ", ", p.typ)
		p.write(">")
	case demangle.Integer, demangle.NegativeInteger:
		p.write(strconv.FormatInt(int64(n.Index), 10))
	case demangle.AccessorFunctionReference:
		p.missing("only a function, run in the program, can tell this type")
	case demangle.ErrorType:
		p.missing(n.Text)
	default:
		p.missing("source has no spelling for " + simplified(n))
	}
}

func simplified(n *demangle.Node) string {
	text, err := demangle.Options{Simplified: true}.Append(nil, n)
	if err != nil {
		return "a malformed name"
	}
	return string(text)
}

func associatedTypeName(member *demangle.Node) string {
	ref := metadata.Unwrap(member.Child(1))
	if name := ref.Child(0); name != nil {
		return name.Text
	}
	return simplified(ref)
}

func (p *printer) bound(n *demangle.Node) {
	args := n.Child(1).Children
	switch name := StdlibName(n); {
	case name == "Optional" && len(args) == 1:
		p.operand(args[0])
		p.write("?")
	case name == "ImplicitlyUnwrappedOptional" && len(args) == 1:
		p.operand(args[0])
		p.write("!")
	case name == "Array" && len(args) == 1, name == "Dictionary" && len(args) == 2:
		p.write("[")
		p.list(args, ": ", p.typ)
		p.write("]")
	default:
		p.nominal(n)
	}
}

// operand writes a type that a postfix such as "?" will follow.
func (p *printer) operand(n *demangle.Node) {
	n = metadata.Unwrap(n)
	loose := n != nil && p.bindsLoosely(n)
	if loose {
		p.write("(")
	}
	p.typ(n)
	if loose {
		p.write(")")
	}
}

// bindsLoosely reports whether n is a function, or starts with a word such as "any" or "each".
func (p *printer) bindsLoosely(n *demangle.Node) bool {
	switch n.Kind {
	case demangle.OpaqueReturnType, demangle.OpaqueType, demangle.PackElement:
		return true
	case demangle.ExistentialMetatype:
		return !isBareExistential(metadata.Unwrap(n.Find(demangle.Type)))
	}
	return isFunction(n) || isExistential(n) && !isBareExistential(n) || p.isPack(n)
}

func (p *printer) tuple(n *demangle.Node) {
	if len(n.Children) == 0 {
		p.write("Void")
		return
	}
	p.write("(")
	p.list(n.Children, ", ", p.element)
	p.write(")")
}

func (p *printer) element(n *demangle.Node) {
	if name := n.Find(demangle.TupleElementName); name != nil {
		p.write(label(name.Text))
		p.write(": ")
	}
	p.typ(n.Find(demangle.Type))
}

// Payload returns the associated values of an enum case, in their parentheses.
func (s *Scope) Payload(n *demangle.Node) string {
	if tuple := metadata.Unwrap(n); tuple.Kind == demangle.Tuple && len(tuple.Children) > 0 {
		return s.Type(n)
	}
	return "(" + s.Type(n) + ")"
}

// expansion writes the pattern of a pack expansion. Mangled names leave "each"
// out, and say instead which pack gives the count.
func (p *printer) expansion(pattern, count *demangle.Node) {
	outer := p.countingPack
	p.countingPack = metadata.Unwrap(count)
	p.typ(pattern)
	p.countingPack = outer
}

// isPack reports whether n is a generic parameter that is written with "each".
func (p *printer) isPack(n *demangle.Node) bool {
	if n.Kind != demangle.DependentGenericParamType || len(n.Children) != 2 {
		return false
	}
	param := []metadata.Param{{Depth: n.Children[0].Index, Index: n.Children[1].Index}}
	if metadata.ParamIndex(param, p.countingPack) == 0 {
		return true
	}
	i := metadata.ParamIndex(p.Generics, n)
	return i >= 0 && p.Generics[i].Kind == metadata.PackParam
}

func (p *printer) opaqueResult(n *demangle.Node) {
	position := uint64(0)
	if index := n.Find(demangle.OpaqueReturnTypeIndex); index != nil {
		position = index.Index + 1
	}
	p.write("some ")
	if position < uint64(len(p.Opaque)) {
		p.write(p.Opaque[position])
	} else {
		p.write("_")
	}
}
