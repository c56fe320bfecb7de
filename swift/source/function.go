package source

import (
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// functionKind returns the attributes of a kind of function type, and whether
// it needs "@escaping" as a parameter.
func functionKind(kind demangle.Kind) (attributes string, escaping, ok bool) {
	switch kind {
	case demangle.FunctionType, demangle.UncurriedFunctionType:
		return "", true, true
	case demangle.NoEscapeFunctionType:
		return "", false, true
	case demangle.AutoClosureType:
		return "@autoclosure ", false, true
	case demangle.EscapingAutoClosureType:
		return "@autoclosure ", true, true
	case demangle.ObjCBlock:
		return "@convention(block) ", false, true
	case demangle.EscapingObjCBlock:
		return "@convention(block) ", true, true
	case demangle.CFunctionPointer:
		return "@convention(c) ", false, true
	case demangle.ThinFunctionType:
		return "@convention(thin) ", false, true
	}
	return "", false, false
}

func isFunction(n *demangle.Node) bool {
	_, _, ok := functionKind(n.Kind)
	return ok
}

func (p *printer) functionType(n *demangle.Node) {
	attributes, _, _ := functionKind(n.Kind)
	p.write(attributes)
	for _, child := range n.Children {
		switch child.Kind {
		case demangle.GlobalActorFunctionType:
			p.write("@")
			p.typ(child.Child(0))
			p.write(" ")
		case demangle.IsolatedAnyFunctionType:
			p.write("@isolated(any) ")
		case demangle.NonIsolatedCallerFunctionType:
			p.write("nonisolated(nonsending) ")
		case demangle.ConcurrentFunctionType:
			p.write("@Sendable ")
		case demangle.DifferentiableFunctionType:
			p.write("@differentiable(reverse) ")
		}
	}
	p.write("(")
	p.list(parameters(n), ", ", p.parameter)
	p.write(")")
	p.effects(n)
	p.result(n)
}

// parameters returns a function type's parameters: tuple elements, or one type.
func parameters(function *demangle.Node) []*demangle.Node {
	arguments := function.Find(demangle.ArgumentTuple).Child(0)
	if tuple := metadata.Unwrap(arguments); tuple != nil && tuple.Kind == demangle.Tuple {
		return tuple.Children
	}
	return []*demangle.Node{arguments}
}

func (p *printer) parameter(n *demangle.Node) {
	variadic := n.Find(demangle.VariadicMarker) != nil
	if n != nil && n.Kind == demangle.TupleElement {
		n = n.Find(demangle.Type)
	}
	n = metadata.Unwrap(n)
	inout := false
	for ; specifier(n) != ""; n = metadata.Unwrap(n.Child(0)) {
		p.write(specifier(n))
		inout = inout || n.Kind == demangle.InOut
	}
	if variadic {
		p.operand(n)
		p.write("...")
		return
	}
	if n != nil && !inout {
		if _, escaping, _ := functionKind(n.Kind); escaping {
			p.write("@escaping ")
		}
	}
	p.typ(n)
}

func (p *printer) effects(function *demangle.Node) {
	if function.Find(demangle.AsyncAnnotation) != nil {
		p.write(" async")
	}
	if thrown := function.Find(demangle.TypedThrowsAnnotation); thrown != nil {
		p.write(" throws(")
		p.typ(thrown.Child(0))
		p.write(")")
	} else if function.Find(demangle.ThrowsAnnotation) != nil {
		p.write(" throws")
	}
}

func (p *printer) result(function *demangle.Node) {
	p.write(" -> ")
	if function.Find(demangle.SendingResultFunctionType) != nil {
		p.write("sending ")
	}
	p.typ(function.Find(demangle.ReturnType).Child(0))
}

// A Signature is what follows the name of a function, an initialiser or a
// subscript, and the full name by which people call it.
type Signature struct {
	Text   string // "<A>(_: A, to: Int) throws -> Bool where A: Hashable"
	Labels string // "(_:to:)"

	// IsFailable says that an initialiser, whose Text has no result, may return nil.
	IsFailable bool
}

// Signature returns the signature of a Function, Allocator, Constructor or
// Subscript node.
func (s *Scope) Signature(entity *demangle.Node) Signature {
	p := s.printer()
	defer p.release()
	function := metadata.Unwrap(entity.Find(demangle.Type))
	var generics *demangle.Node
	if function != nil && function.Kind == demangle.DependentGenericType {
		generics, function = function.Child(0), metadata.Unwrap(function.Child(1))
		p.Generics = append(slices.Clip(p.Generics), markedParams(generics)...)
		p.ownCount = ownParamCount(generics)
	}
	result := metadata.Unwrap(function.Find(demangle.ReturnType).Child(0))
	signature := Signature{
		Labels:     p.labelledParameters(entity.Find(demangle.LabelList), function),
		IsFailable: isFailable(entity, result),
	}
	p.effects(function)
	isVoid := result != nil && result.Kind == demangle.Tuple && len(result.Children) == 0
	if entity.Kind == demangle.Subscript || entity.Kind == demangle.Function && !isVoid {
		p.result(function)
	}
	if generics == nil {
		signature.Text = p.text()
		return signature
	}
	p.whereClause(Requirements(generics))
	signature.Text = p.ownParams(generics, p.maxLevel) + p.text()
	return signature
}

func isFailable(entity, result *demangle.Node) bool {
	if entity.Kind != demangle.Allocator && entity.Kind != demangle.Constructor || StdlibName(result) != "Optional" {
		return false
	}
	owner := entity.Child(0)
	if owner.Kind == demangle.Extension {
		owner = owner.Child(1)
	}
	// Optional's own initialisers all return an optional.
	return StdlibName(owner) != "Optional" || StdlibName(result.Child(1).Child(0)) == "Optional"
}

// FunctionHead returns a function's declaration up to its signature, given its
// name node: "func run" or "prefix func - ".
func FunctionHead(name *demangle.Node) string {
	if name != nil && name.Kind == demangle.PrivateDeclName {
		name = name.Child(1)
	}
	text, _ := Name(name)
	switch {
	case name == nil:
	case name.Kind == demangle.InfixOperator:
		return "func " + text + " "
	case name.Kind == demangle.PrefixOperator:
		return "prefix func " + text + " "
	case name.Kind == demangle.PostfixOperator:
		return "postfix func " + text + " "
	}
	return "func " + Identifier(text)
}

func (p *printer) labelledParameters(labels, function *demangle.Node) string {
	name := append(make([]byte, 0, 32), '(')
	p.write("(")
	for i, parameter := range parameters(function) {
		if i > 0 {
			p.write(", ")
		}
		text := "_"
		if given := labels.Child(i); given != nil && given.Kind == demangle.Identifier {
			text = given.Text
		} else if given := parameter.Find(demangle.TupleElementName); given != nil {
			text = given.Text // before Swift 5, labels were part of the type
		}
		name = append(append(name, text...), ':')
		p.write(label(text))
		p.write(": ")
		p.parameter(parameter)
	}
	p.write(")")
	return string(append(name, ')'))
}
