package source

import (
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// functionAttributes are what stands before a function type's parameters.
type functionAttributes struct {
	convention                      string
	autoclosure                     bool
	isolation, derivative, sendable *demangle.Node
}

// attributes reads any attributes, and reports whether there were some.
func (p *parser) attributes() (a functionAttributes, found bool) {
	for ; ; found = true {
		switch {
		case p.accept("nonisolated(nonsending)"):
			a.isolation = node(demangle.NonIsolatedCallerFunctionType)
		case !p.accept("@"):
			return a, found
		case p.keyword("escaping"): // every function that can be stored escapes
		case p.keyword("autoclosure"):
			a.autoclosure = true
		case p.keyword("Sendable"):
			a.sendable = node(demangle.ConcurrentFunctionType)
		case p.accept("isolated(any)"):
			a.isolation = node(demangle.IsolatedAnyFunctionType)
		case p.accept("differentiable(reverse)"):
			a.derivative = &demangle.Node{Kind: demangle.DifferentiableFunctionType, Index: 'r'}
		case p.accept("convention("):
			a.convention = p.identifier()
			p.expect(")")
		default:
			a.isolation = node(demangle.GlobalActorFunctionType, typeOf(p.named()))
		}
	}
}

func (p *parser) functionKind(a functionAttributes) demangle.Kind {
	switch a.convention {
	case "c":
		return demangle.CFunctionPointer
	case "block":
		return demangle.ObjCBlock
	case "thin":
		return demangle.ThinFunctionType
	case "", "swift":
	default:
		p.fail("there is no convention %q", a.convention)
	}
	if a.autoclosure {
		return demangle.AutoClosureType
	}
	return demangle.FunctionType
}

// atEffects reports whether what follows makes a function of the tuple before it.
func (p *parser) atEffects() bool {
	start := p.at
	defer func() { p.at = start }()
	return p.accept("->") || p.keyword("async") || p.keyword("throws")
}

// function reads what follows a function type's parameters.
func (p *parser) function(a functionAttributes, parameters []*demangle.Node) *demangle.Node {
	kind := p.functionKind(a)
	var async, throws, sending *demangle.Node
	if p.keyword("async") {
		async = node(demangle.AsyncAnnotation)
	}
	if p.keyword("throws") {
		if throws = node(demangle.ThrowsAnnotation); p.accept("(") {
			throws = node(demangle.TypedThrowsAnnotation, typeOf(p.typ()))
			p.expect(")")
		}
	}
	p.expect("->")
	if p.keyword("sending") {
		sending = node(demangle.SendingResultFunctionType)
	}
	arguments := typeOf(node(demangle.Tuple, parameters...))
	if len(parameters) == 1 && len(parameters[0].Children) == 1 {
		if only := parameters[0].Child(0); metadata.Unwrap(only).Kind != demangle.Tuple {
			arguments = only
		}
	}
	children := []*demangle.Node{
		sending, a.isolation, a.derivative, throws, a.sendable, async, // in the order of a mangled name's tree
		node(demangle.ArgumentTuple, arguments), node(demangle.ReturnType, typeOf(p.typ())),
	}
	return node(kind, slices.DeleteFunc(children, func(n *demangle.Node) bool { return n == nil })...)
}
