// Package waste finds the memory that a Haskell program can still reach, but has no use
// for: buffers behind small slices, nearly empty pinned blocks, and what thunks build up.
package waste

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/provenance"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// leastWaste is the size of the smallest finding. Every program has a little of each kind.
const leastWaste = 512 << 10

// Find returns the findings in g, which holds the live closures of rt.
func Find(rt *closure.Runtime, g *graph.Graph, names *provenance.Names) []graph.Finding {
	f := &finder{rt: rt, g: g, names: names}
	f.classify()
	findings := slices.Concat(f.buffers(), f.pinned(), f.chains())
	return slices.DeleteFunc(findings, func(f graph.Finding) bool { return f.Bytes < leastWaste })
}

type finder struct {
	rt    *closure.Runtime
	g     *graph.Graph
	names *provenance.Names
	roles []role // by type
}

// nameCode names the code of a thunk, or else says how to get a name: GHC gives most thunks no symbol.
func (f *finder) nameCode(info memory.Address) string {
	return cmp.Or(f.names.Code(info), f.rt.Process.Place(info)+" (build with -finfo-table-map for its line)")
}

// closure reads an object again. The walk has reported any that cannot be read.
func (f *finder) closure(o graph.Object) (closure.Closure, bool) {
	c, err := f.rt.At(memory.Address(f.g.Address(o)))
	return c, err == nil
}
