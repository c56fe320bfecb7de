package inspect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/view"
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/heap/graph"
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
			return "", value.Missing("%q is ambiguous; it could be:%s", name, list(found, binding.name))
		} else if len(found) == 1 {
			q.name, q.address = found[0].name(), found[0].address
			return path, nil
		}
	}
	advice := "GHC gives a symbol only to what its module exports"
	if p.Modules[0].Image.Stripped() {
		advice = "the program is stripped"
	}
	return "", value.Missing("no top-level binding is called %.200q: %s; start from the instances of a constructor, with --type", name, advice)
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

func (q *Query) runHaskell(in *Inspector, r *Report) error {
	rt, err := in.closures()
	if err != nil {
		return err
	}
	in.viewing.Lock()
	defer in.viewing.Unlock()
	if in.viewer == nil {
		in.viewer = view.New(rt, q.opts.Limits)
	}
	viewer := in.viewer
	viewer.Reset(q.opts.Limits)
	noAllocation := func(memory.Address) (memory.Address, uint64, bool) { return 0, 0, false }
	reader := reader[view.Place]{q, viewer, &value.Space{Memory: in.process, Language: viewer, Allocation: noAllocation}, r}
	at := func(addr memory.Address) view.Place { return view.Place{Address: addr} }
	if q.opts.Type != "" {
		addresses, err := constructed(in, q.opts.Type, r)
		if err != nil {
			return err
		}
		return reader.instances(q.opts.Type, addresses, at)
	}
	switch _, err := rt.At(q.address); {
	case err == nil:
		if err = reader.one(q.name, at(q.address)); err == nil && r.Value != nil {
			r.Declaration = ownConstructor(rt, r.Address)
		}
		return err
	case q.opts.Raw && len(q.path) == 0:
		return reader.words(q.address)
	default:
		return fmt.Errorf("%w; a collection moves closures, so take addresses from a core (heap save), or start from --type", err)
	}
}

// ownConstructor returns the constructor of the closure at addr, if the executable declares it.
func ownConstructor(rt *closure.Runtime, addr memory.Address) string {
	c, err := rt.At(addr)
	if err != nil || c.Name.Module == "" || rt.Process.ModuleAt(c.Info.Info) != rt.Process.Modules[0] {
		return ""
	}
	return strings.Clone(c.Name.String())
}

// constructed returns the live closures of a constructor, whose name may leave out its module.
func constructed(in *Inspector, name string, r *Report) (addresses []memory.Address, _ error) {
	heap, err := in.haskellObjects()
	if err != nil {
		return nil, fmt.Errorf("cannot read the heap: %w", err)
	}
	all := heap.Objects()
	isWanted := make([]bool, len(all.Types))
	for i, t := range all.Types {
		isWanted[i] = t.Name == name || t.Traits&graph.Closure == 0 && strings.HasSuffix(t.Name, "."+name)
	}
	for o := range graph.Object(all.Len()) {
		if isWanted[all.TypeID(o)] {
			addresses = append(addresses, memory.Address(all.Address(o)))
		}
	}
	r.Problems = append(r.Problems, heap.Problems()...)
	return addresses, nil
}
