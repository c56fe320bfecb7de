package source

import (
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// named reads a dotted name, up to and with its first generic arguments.
func (p *parser) named() *demangle.Node {
	p.skipSpace()
	start := p.at
	path := p.path()
	name := strings.Join(path, ".")
	switch strings.TrimPrefix(name, "Swift.") {
	case "Any":
		return new(composed).existential()
	case "AnyObject":
		return (&composed{anyObject: true}).existential()
	case "AnyClass":
		return node(demangle.ExistentialMetatype, typeOf((&composed{anyObject: true}).existential()))
	case "Void":
		return node(demangle.Tuple)
	case "Builtin.FixedArray":
		p.expect("<")
		return node(demangle.BuiltinFixedArray, p.arguments()...)
	}
	if len(path) == 2 && path[0] == "Builtin" {
		return leaf(demangle.BuiltinTypeName, name)
	}
	t, err := p.lookUp(name)
	if err == nil {
		return p.applied(t)
	}
	if root, _ := p.lookUp(path[0]); len(path) > 1 && root != nil && !metadata.IsDeclaration(root) {
		return p.members(root, path[0], path[1:])
	}
	p.at = start
	p.failWith(err)
	return node(demangle.ErrorType)
}

func (p *parser) lookUp(name string) (*demangle.Node, error) {
	if p.err != nil {
		return nil, p.err
	}
	t, err := p.resolve(name)
	if err != nil {
		return nil, err
	}
	return metadata.Unwrap(t), nil
}

// path reads names joined by dots, stopping before ".Type" and ".Protocol".
func (p *parser) path() []string {
	path := []string{p.component()}
	for {
		before := p.at
		if !p.acceptDot() || p.keyword("Type") || p.keyword("Protocol") {
			p.at = before
			return path
		}
		if path = append(path, p.component()); len(path) > maxTypeDepth {
			p.fail("the name has more than %d parts", maxTypeDepth)
		}
	}
}

// members applies path to base, which is called name. Each step is a nested type
// if there is one, and otherwise an associated type.
func (p *parser) members(base *demangle.Node, name string, path []string) *demangle.Node {
	for ; len(path) > 0; path = path[1:] {
		p.nest()
		if metadata.IsDeclaration(metadata.Unbound(base)) {
			name += "." + path[0]
			if nested, _ := p.lookUp(name); metadata.IsDeclaration(nested) {
				base = within(base, nested)
				continue
			}
		}
		member := node(demangle.DependentAssociatedTypeRef, leaf(demangle.Identifier, path[0]))
		// swift-demangle names the protocol too: "A.Swift.Sequence.Element".
		if len(path) > 2 {
			if protocol, _ := p.lookUp(path[0] + "." + path[1]); protocol != nil && protocol.Kind == demangle.Protocol {
				path = path[2:]
				member.Children = []*demangle.Node{leaf(demangle.Identifier, path[0]), typeOf(protocol)}
			}
		}
		base = node(demangle.DependentMemberType, typeOf(base), member)
	}
	return p.applied(base)
}

// within returns the declaration nested with outer, which may have generic
// arguments, as its context.
func within(outer, nested *demangle.Node) *demangle.Node {
	if context := nested.Child(0); context.Kind == demangle.Extension {
		outer = node(demangle.Extension, context.Child(0), outer)
	}
	return node(nested.Kind, outer, nested.Child(1))
}

// applied gives t the generic arguments that follow, if any. A protocol becomes
// its existential.
func (p *parser) applied(t *demangle.Node) *demangle.Node {
	switch {
	case t.Kind == demangle.Protocol:
		c := composed{protocols: []*demangle.Node{typeOf(t)}}
		if p.accept("<") {
			p.list(">", func() { c.constraints = append(c.constraints, p.primaryArgument()) })
		}
		return c.existential()
	case metadata.IsDeclaration(t) && p.accept("<"):
		return bind(t, p.arguments())
	}
	return t
}

func (p *parser) arguments() (args []*demangle.Node) {
	p.list(">", func() { args = append(args, typeOf(p.typ())) })
	return args
}

func bind(declaration *demangle.Node, args []*demangle.Node) *demangle.Node {
	kind := demangle.BoundGenericOtherNominalType
	switch declaration.Kind {
	case demangle.Class:
		kind = demangle.BoundGenericClass
	case demangle.Structure:
		kind = demangle.BoundGenericStructure
	case demangle.Enum:
		kind = demangle.BoundGenericEnum
	case demangle.TypeAlias:
		kind = demangle.BoundGenericTypeAlias
	}
	return node(kind, typeOf(declaration), node(demangle.TypeList, args...))
}

// standard returns a generic type of the standard library.
func standard(kind demangle.Kind, name string, args ...*demangle.Node) *demangle.Node {
	for i, arg := range args {
		args[i] = typeOf(arg)
	}
	return bind(node(kind, leaf(demangle.Module, "Swift"), leaf(demangle.Identifier, name)), args)
}
