package frozen

import (
	"fmt"
	"iter"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// An entry is a line of a table, after the declaration's path. Semicolons divide
// its clauses. The first has the kind, and then any of these words:
//
//	generic           one for each generic parameter that the declaration adds
//	resilient         its stored properties may change, and are not listed
//	noncopyable
//	runtime-payload   of an enum whose payloads are sized at run time
//	class-bound       of a protocol
//
// The others are its members, whose types are spelled as in source:
//
//	inherits TYPE
//	name: TYPE        a stored property, or a case with a payload
//	case name         a case without one
//	Name = TYPE       an associated type
type entry string

const separator = "; "

func (e entry) declare(parent *metadata.Context, name string) *metadata.Context {
	c := &metadata.Context{Name: name, Parent: parent, Nominal: new(metadata.Nominal)}
	c.Tree = &demangle.Node{Children: []*demangle.Node{parent.Tree, {Kind: demangle.Identifier, Text: name}}}
	c.Params = append(c.Params, parent.Params...)
	next := metadata.Param{IsKey: true}
	if n := len(c.Params); n > 0 {
		next.Depth = c.Params[n-1].Depth + 1
	}
	traits, _, _ := strings.Cut(string(e), separator)
	for word := range strings.FieldsSeq(traits) {
		switch word {
		case "struct":
			c.Kind, c.Tree.Kind = metadata.KindStruct, demangle.Structure
		case "enum":
			c.Kind, c.Tree.Kind = metadata.KindEnum, demangle.Enum
		case "class":
			c.Kind, c.Tree.Kind, c.Nominal.Class = metadata.KindClass, demangle.Class, new(metadata.Class)
		case "protocol":
			c.Kind, c.Tree.Kind = metadata.KindProtocol, demangle.Protocol
			c.Nominal, c.Protocol = nil, new(metadata.Protocol)
		case "generic":
			c.Params = append(c.Params, next)
			next.Index++
		case "resilient":
			c.Nominal.IsHidden = true
		case "class-bound":
			c.Protocol.IsClassBound = true
		case "noncopyable":
			c.Nominal.Suppressed = []metadata.Invertible{metadata.Copyable}
		case "runtime-payload":
			c.Nominal.HasRuntimePayloadSize = true
		}
	}
	return c
}

func (e entry) members() iter.Seq[string] {
	_, members, _ := strings.Cut(string(e), separator)
	return strings.SplitSeq(members, separator)
}

func (t *Table) addMember(c *metadata.Context, clause string) {
	n := c.Nominal
	first, rest, _ := strings.Cut(clause, " ")
	switch name, isTyped := strings.CutSuffix(first, ":"); {
	case isTyped:
		n.Fields = append(n.Fields, metadata.Field{Name: name, Type: t.parseType(rest, c)})
		if n.NumFields++; c.Kind == metadata.KindEnum {
			n.PayloadCases++
		}
	case first == "case":
		n.Fields = append(n.Fields, metadata.Field{Name: rest})
		n.NumFields++
	case first == "inherits":
		n.Class.Superclass = t.parseType(rest, c)
	}
}

// parseType reads a type that is written inside c.
func (t *Table) parseType(text string, c *metadata.Context) *demangle.Node {
	tree, err := source.ParseType(text, func(name string) (*demangle.Node, error) {
		for _, parameter := range c.ParamTypes() {
			if parameter.String() == name {
				return parameter, nil
			}
		}
		for _, module := range []string{"", "Swift.", metadata.ForeignModule + "."} {
			if found := t.lookup(module + name); found != nil {
				return found.Tree, nil
			}
		}
		return nil, fmt.Errorf("the table of frozen types has no %s", name)
	})
	if err != nil {
		return metadata.Unknown(err.Error())
	}
	return tree
}
