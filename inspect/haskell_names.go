package inspect

import (
	"errors"
	"strings"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

func (q *Query) resolveHaskell(p *process.Process) (err error) {
	path := q.opts.Expression
	switch {
	case q.opts.As != "":
		return errors.New("--as is for Swift: a Haskell closure says what it is")
	case q.opts.Type != "":
	case strings.HasPrefix(path, "0x"):
		path, err = q.resolveAddress(path)
	default:
		path, err = q.resolveBinding(p, path)
	}
	if err == nil {
		q.path, err = value.ParsePath(path)
	}
	return err
}

// A binding is a top-level closure that has a symbol.
type binding struct {
	symbol  zcode.Symbol
	address memory.Address
}

func (b binding) name() string { return string(b.symbol.AppendQualified(nil)) }

// resolveBinding finds the binding that expression starts with, in the first file that
// has one, and returns the rest.
func (q *Query) resolveBinding(p *process.Process, expression string) (path string, _ error) {
	name, path := cutBinding(expression)
	ending := zcode.Encode(name[strings.LastIndexByte(name, '.')+1:]) + string(zcode.Closure)
	for _, m := range p.Modules {
		symbols, err := m.Image.Symbols()
		if err != nil {
			return "", err
		}
		var found []binding
		for _, s := range symbols {
			if s.Name != name && !strings.HasSuffix(s.Name, ending) {
				continue
			}
			parsed, ok := zcode.Parse(s.Name)
			if b := (binding{parsed, m.Bias + s.Address}); ok && (s.Name == name || b.name() == name || parsed.Name() == name) {
				found = append(found, b)
			}
		}
		if len(found) > 1 {
			return "", ambiguous(name, found, binding.name)
		} else if len(found) == 1 {
			q.name, q.address = found[0].name(), found[0].address
			return path, nil
		}
	}
	advice := "GHC gives a symbol only to what its module exports"
	if p.Modules[0].Image.Stripped() {
		advice = "the program is stripped"
	}
	return "", value.Missing("no top-level binding is called %.200q: %s; start from the instances of a constructor, with --type",
		name, advice)
}

// cutBinding splits an expression at its first number, as no part of a name starts with a digit.
func cutBinding(expression string) (name, path string) {
	for i := 1; i+1 < len(expression); i++ {
		if c, next := expression[i], expression[i+1]; (c == '.' || c == '[') && next >= '0' && next <= '9' {
			return expression[:i], expression[i:]
		}
	}
	return expression, ""
}
