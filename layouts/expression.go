package layouts

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// ParseType returns the type that text stands for in a Linux process, found as
// [Options].Types are. The catalogs are those that the engine reads, starting with
// the program's own. A name that fits no type, or several, gives a [NameError].
func ParseType(
	text string, engine *layout.Engine, own *metadata.Catalog, catalogs iter.Seq[*metadata.Catalog],
) (*demangle.Node, error) {
	return newDirectory(own, catalogs, engine, frozen.Linux()).parse(text)
}

// parse returns the type that text stands for. A generic type with no arguments,
// or with "<A, B>" as reports spell it, stands for all its instances.
func (d *directory) parse(text string) (*demangle.Node, error) {
	t, err := source.ParseType(text, func(name string) (*demangle.Node, error) {
		t, err := d.resolve(name)
		if param := parameterNamed(name); param != nil && err != nil && strings.Contains(text, "<") {
			return param, nil
		}
		return t, err
	})
	if err != nil {
		// A name need not be an identifier.
		i := slices.IndexFunc(d.own, func(own declared) bool { return own.context.Nominal != nil && own.name() == text })
		if i < 0 {
			return nil, err
		}
		return d.engine.Generic(d.own[i].context), nil
	}
	if c := declarationOf(d.engine, t); c != nil && len(c.Params) > 0 {
		if generic := d.engine.Generic(c); len(metadata.Arguments(t)) == 0 || generic.String() == t.String() {
			return generic, nil
		}
	}
	t = metadata.Rewrite(t, func(n *demangle.Node) *demangle.Node {
		if metadata.IsBound(n) && err == nil {
			n, err = d.checkArguments(n)
		}
		return n
	})
	return t, err
}

// parameterNamed returns the generic parameter that is printed as "A" or "B1", or nil.
func parameterNamed(name string) *demangle.Node {
	if name == "" || name[0] < 'A' || name[0] > 'Z' {
		return nil
	}
	param := metadata.Param{Index: uint64(name[0] - 'A')}
	if len(name) == 2 && '1' <= name[1] && name[1] <= '9' {
		param.Depth = uint64(name[1] - '0')
	} else if len(name) > 1 {
		return nil
	}
	return param.Type()
}

// checkArguments counts a bound type's own arguments, and gathers those of a pack.
func (d *directory) checkArguments(bound *demangle.Node) (*demangle.Node, error) {
	c := d.engine.Declaration(bound)
	if c == nil || c.Scope() == nil {
		return bound, nil
	}
	params, args := c.Params[min(len(c.Scope().Params), len(c.Params)):], bound.Child(1).Children
	first := slices.IndexFunc(params, func(p metadata.Param) bool { return p.Kind == metadata.PackParam })
	if end := first + len(args) - len(params) + 1; first >= 0 && end >= first &&
		(end != first+1 || metadata.Unwrap(args[first]).Kind != demangle.Pack) {
		args = slices.Concat(args[:first], []*demangle.Node{{Kind: demangle.Pack, Children: args[first:end]}}, args[end:])
	}
	if len(args) != len(params) {
		noun := "parameters"
		if len(params) == 1 {
			noun = "parameter"
		}
		return bound, fmt.Errorf("%s has %d generic %s, and was given %d", c, len(params), noun, len(args))
	}
	list := &demangle.Node{Kind: demangle.TypeList, Children: args}
	return &demangle.Node{Kind: bound.Kind, Children: []*demangle.Node{bound.Child(0), list}}, nil
}
