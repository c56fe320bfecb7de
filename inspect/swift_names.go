package inspect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/layouts"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/value"
)

func (q *Query) resolveSwift() (err error) {
	expression := q.opts.Expression
	path := expression
	switch {
	case q.opts.Type != "":
		err = q.resolveType(q.opts.Type)
	case strings.HasPrefix(expression, "0x"):
		if path, err = q.resolveAddress(expression); err == nil && q.opts.As != "" {
			err = q.resolveType(q.opts.As)
		}
	case q.opts.As != "":
		return errors.New("--as goes with an address, such as 0x7f3a2c001230; a global has a type of its own")
	default:
		if path, err = q.resolveGlobal(expression); err == nil {
			q.rt.LayoutOf(q.global) // this reads the files that it needs
		}
	}
	if err == nil {
		q.path, err = value.ParsePath(path)
	}
	return err
}

func (q *Query) swiftModules() []*live.Module {
	return slices.DeleteFunc(slices.Clone(q.rt.Modules), func(m *live.Module) bool { return !m.HasSwift })
}

func (q *Query) resolveType(text string) (err error) {
	modules := q.swiftModules()
	q.typ, err = layouts.ParseType(text, q.rt.Engine, modules[0].Swift(), func(yield func(*metadata.Catalog) bool) {
		for _, m := range modules {
			if !yield(m.Swift()) {
				return
			}
		}
	})
	if unresolved, ok := errors.AsType[*layouts.NameError](err); ok {
		return value.Missing("%v", unresolved)
	} else if err != nil {
		return fmt.Errorf("cannot read the type %.200q: %w", text, err)
	}
	return nil
}

// resolveGlobal finds the global that expression starts with, in the first file that
// has one, and returns the rest.
func (q *Query) resolveGlobal(expression string) (path string, _ error) {
	var own []*live.Global
	modules := q.swiftModules()
	for i, m := range modules {
		globals, err := m.Globals()
		if err != nil {
			return "", err
		}
		if i == 0 {
			own = globals
		}
		switch found, length := longestFits(globals, expression); len(found) {
		case 0:
		case 1:
			q.global, q.name = found[0], found[0].Name
			return expression[length:], nil
		default:
			return "", ambiguous(expression[:length], found, func(g *live.Global) string { return g.Display })
		}
	}
	advice := "a computed property has no storage, and -O removes some variables"
	if modules[0].Image.Stripped() {
		advice = "the program is stripped, so start from the instances of a class, with --type"
	} else if len(own) > 0 {
		advice += ". The program has:" + list(own, func(g *live.Global) string { return g.Name })
	}
	return "", value.Missing("no global starts the expression %.200q: %s", expression, advice)
}

// longestFits returns the globals whose names take up most of the start of
// expression, and how much that is. A name may leave out its module.
func longestFits(globals []*live.Global, expression string) (found []*live.Global, length int) {
	for _, g := range globals {
		_, unqualified, _ := strings.Cut(g.Name, ".")
		for _, name := range [...]string{g.Display, g.Symbol, g.Name, unqualified} {
			rest, ok := strings.CutPrefix(expression, name)
			if !ok || len(name) < length || rest != "" && rest[0] != '.' && rest[0] != '[' {
				continue
			}
			if len(name) > length {
				found, length = nil, len(name)
			}
			found = append(found, g)
			break
		}
	}
	return found, length
}
