package source

import (
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// maxParams is far above any real count of generic parameters, which a mangled
// name gives as a bare number.
const maxParams = 1024

// ParamNames returns the names of a declaration's generic parameters, for a
// [Scope], where they are known. Binaries do not keep them, so that is in
// protocols and in the standard library's best-known types.
func ParamNames(declaration *demangle.Node) []string {
	if declaration != nil && declaration.Kind == demangle.Protocol {
		return selfParam
	}
	switch StdlibName(outermost(declaration)) {
	case "Array", "ArraySlice", "ContiguousArray", "Set":
		return []string{"Element"}
	case "Dictionary":
		return []string{"Key", "Value"}
	case "Optional":
		return []string{"Wrapped"}
	case "Result", "Task":
		return []string{"Success", "Failure"}
	case "Range", "ClosedRange":
		return []string{"Bound"}
	}
	return nil
}

// outermost returns the top-level declaration that holds n.
func outermost(n *demangle.Node) *demangle.Node {
	for metadata.IsDeclaration(n) && n.Child(0).Kind != demangle.Module {
		if n = n.Child(0); n.Kind == demangle.Extension {
			n = n.Child(1)
		}
	}
	return n
}

var selfParam = []string{"Self"}

// GenericParams returns the declaration of params, such as "<A, each B>", or ""
// if there are none.
func (s *Scope) GenericParams(params []metadata.Param) string {
	if len(params) == 0 {
		return ""
	}
	p := s.printer()
	defer p.release()
	separator := "<"
	for _, param := range params {
		p.write(separator)
		separator = ", "
		switch param.Kind {
		case metadata.PackParam:
			p.write("each ")
			p.param(param.Depth, param.Index)
		case metadata.ValueParam:
			p.write("let ")
			p.param(param.Depth, param.Index)
			p.write(": Int")
		default:
			p.param(param.Depth, param.Index)
		}
	}
	p.write(">")
	return p.text()
}

// ownParams declares the parameters that a function's generic signature adds. The
// signature counts them but omits their depth, which is the deepest in use: a
// function must use each of its parameters.
func (s *Scope) ownParams(signature *demangle.Node, depth uint64) string {
	params := make([]metadata.Param, ownParamCount(signature))
	for i := range params {
		params[i] = metadata.Param{Depth: depth, Index: uint64(i)}
		if marked := metadata.ParamIndex(s.Generics, params[i].Type()); marked >= 0 {
			params[i] = s.Generics[marked]
		}
	}
	return s.GenericParams(params)
}

func ownParamCount(signature *demangle.Node) (count uint64) {
	for _, child := range signature.Children {
		if child.Kind == demangle.DependentGenericParamCount {
			count = min(child.Index, maxParams)
		}
	}
	return count
}

// markedParams returns the packs and values among a signature's parameters.
func markedParams(signature *demangle.Node) []metadata.Param {
	var params []metadata.Param
	for _, child := range signature.Children {
		kind := metadata.PackParam
		if child.Kind == demangle.DependentGenericParamValueMarker {
			kind = metadata.ValueParam
		} else if child.Kind != demangle.DependentGenericParamPackMarker {
			continue
		}
		if param := metadata.Unwrap(child.Child(0)); param.Child(1) != nil {
			params = append(params, metadata.Param{Depth: param.Child(0).Index, Index: param.Child(1).Index, Kind: kind})
		}
	}
	return params
}

// Requirements returns the requirements of a DependentGenericSignature node,
// which may be nil.
func Requirements(signature *demangle.Node) []*demangle.Node {
	for i := 0; signature.Child(i) != nil; i++ {
		switch signature.Child(i).Kind {
		case demangle.DependentGenericParamCount, demangle.DependentGenericParamPackMarker,
			demangle.DependentGenericParamValueMarker:
		default:
			return signature.Children[i:]
		}
	}
	return nil
}

// Requirement returns one requirement of a where clause, such as "A: Hashable".
func (s *Scope) Requirement(n *demangle.Node) string {
	p := s.printer()
	defer p.release()
	p.requirement(n)
	return p.text()
}

// Constraint returns what stands after the colon of a requirement, or "" for a
// requirement that has no colon.
func (s *Scope) Constraint(requirement *demangle.Node) string {
	p := s.printer()
	defer p.release()
	p.constraint(requirement)
	return p.text()
}

// Where returns a where clause, with a space before it, or "" for no requirements.
func Where(requirements []string) string {
	if len(requirements) == 0 {
		return ""
	}
	return " where " + strings.Join(requirements, ", ")
}

func (p *printer) whereClause(requirements []*demangle.Node) {
	if len(requirements) > 0 {
		p.write(" where ")
		p.list(requirements, ", ", p.requirement)
	}
}

func (p *printer) requirement(n *demangle.Node) {
	switch n.Kind {
	case demangle.DependentGenericSameShapeRequirement:
		p.write("(repeat (")
		p.list(n.Children, ", ", func(pack *demangle.Node) { p.expansion(pack, pack) })
		p.write(")): Any")
	case demangle.DependentGenericSameTypeRequirement:
		p.subject(n.Child(0))
		p.write(" == ")
		p.typ(n.Child(1))
	case demangle.Type: // a requirement that could not be read
		p.typ(n)
		p.write(": Any")
	default:
		p.subject(n.Child(0))
		p.write(": ")
		p.constraint(n)
	}
}

func (p *printer) subject(n *demangle.Node) {
	root := metadata.Unwrap(n)
	for root != nil && root.Kind == demangle.DependentMemberType {
		root = metadata.Unwrap(root.Child(0))
	}
	if root != nil && p.isPack(root) {
		p.write("repeat ")
	}
	p.typ(n)
}

func (p *printer) constraint(n *demangle.Node) {
	if len(n.Children) < 2 {
		return
	}
	switch bound := n.Children[1]; n.Kind {
	case demangle.DependentGenericConformanceRequirement:
		p.typ(bound)
	case demangle.DependentGenericInverseConformanceRequirement:
		p.write("~" + metadata.Invertible(bound.Index).String())
	case demangle.DependentGenericLayoutRequirement:
		if bound.Text == "C" {
			p.write("AnyObject")
		} else {
			p.missing("a layout constraint of the compiler's own")
		}
	}
}
