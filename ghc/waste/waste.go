// Package waste finds the memory that a Haskell program can still reach, but has no use
// for: buffers behind small slices, nearly empty pinned blocks, and what thunks build up.
package waste

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/provenance"
	"github.com/bonnet/bonnet/heap/graph"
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
	return cmp.Or(f.names.Code(info), f.names.Place(info)+" (build with -finfo-table-map for its line)")
}

// closure reads an object again. The walk has reported any that cannot be read.
func (f *finder) closure(o graph.Object) (closure.Closure, bool) {
	c, err := f.rt.At(memory.Address(f.g.Address(o)))
	return c, err == nil
}

// A tally adds up the cases that have one cause, and keeps the worst for an example.
type tally struct {
	count       int
	bytes, used uint64
	worst       uint64
	example     graph.Object
}

// tallies holds a tally for each cause.
type tallies[K cmp.Ordered] map[K]*tally

func (ts tallies[K]) add(cause K, example graph.Object, bytes, used uint64) {
	t := ts[cause]
	if t == nil {
		t = &tally{example: example}
		ts[cause] = t
	}
	t.count, t.bytes, t.used = t.count+1, t.bytes+bytes, t.used+used
	if bytes > t.worst {
		t.worst, t.example = bytes, example
	}
}

func (ts tallies[K]) findings(kind, advice string, summary func(K, *tally) string) (findings []graph.Finding) {
	for _, cause := range slices.Sorted(maps.Keys(ts)) {
		t := ts[cause]
		findings = append(findings, graph.Finding{
			Kind: kind, Summary: summary(cause, t), Advice: advice, Count: t.count, Bytes: t.bytes, Example: t.example,
		})
	}
	return findings
}

// pinned finds the blocks of small pinned arrays that few survivors keep. None can move,
// so one is enough to keep the whole block.
func (f *finder) pinned() []graph.Finding {
	const sparse = closure.BlockSize / 4
	found, blocks := tallies[int]{}, 0
	for o := graph.Object(0); int(o) < f.g.Len(); o++ {
		if f.role(o) != byteArray {
			continue
		}
		block, ok := f.rt.Block(memory.Address(f.g.Address(o)))
		if !ok || !block.Pinned || block.Size != closure.BlockSize {
			continue
		}
		first, live := o, f.g.Size(o)
		for int(o)+1 < f.g.Len() && f.g.Address(o+1) < uint64(block.Start)+block.Size {
			o++
			live += f.g.Size(o)
		}
		if blocks++; live <= sparse {
			found.add(0, first, block.Size-live, live)
		}
	}
	// Where most blocks are well used, a few sparse ones are the allocator's ordinary cost.
	const leastShare = 10
	if t := found[0]; t == nil || t.count < blocks/leastShare {
		return nil
	}
	return found.findings("pinned",
		"Pinned arrays never move, so one survivor keeps its block. Keep small, long-lived bytes as ShortByteString or Text.",
		func(_ int, t *tally) string {
			return fmt.Sprintf("pinned block that is nearly empty: %d of %d bytes are live", t.used, t.used+t.bytes)
		})
}
