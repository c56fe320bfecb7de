package inspect

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/view"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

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
