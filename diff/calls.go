package diff

import (
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/flow"
)

// A call is a direct call or jump from one named unit to another.
type call struct {
	at     location
	callee *unit
	loops  int
	isSite bool // The caller has a site for it already.
}

// A callGraph finds the calls of a build's units when they are first asked for.
type callGraph struct {
	*costs
	found map[*unit][]call
	flow  flow.Graph
}

func (g *callGraph) callsOf(u *unit) []call {
	calls, done := g.found[u]
	if done || u.unitName == unnamedUnit {
		return calls
	}
	for _, fn := range u.functions {
		p, img := fn.in.program, fn.in.program.Image
		if p.IsHaskell() {
			continue
		}
		g.flow.Reset(img.Arch, img, code.Append(g.flow.Code[:0], img.Arch, code.Bytes(img, fn.Function), fn.Address))
		for i := range g.flow.Code {
			in := &g.flow.Code[i]
			if !in.IsDirect() || in.Target >= fn.Address && in.Target < fn.End() {
				continue
			}
			target := p.Linkage().Callee(in.Target)
			callee := g.at[location{p, target.Address}]
			if target.IsImport() {
				callee = g.linked[target.Symbol]
			}
			if callee != nil && callee != u && callee.unitName != unnamedUnit {
				calls = append(calls, call{location{p, in.Address}, callee, g.flow.At(i).LoopDepth(), fn.in.finder.IsAllocator(in.Target)})
			}
		}
	}
	g.found[u] = calls
	return calls
}

// unmatchedCalls returns those of calls that have no counterpart among the other build's.
func unmatchedCalls(calls, others []call) []call {
	left := map[*unit]int{}
	for _, other := range others {
		// A twin under another name is other code, such as the generic in place of its specialisation.
		if twin := other.callee.twin; twin != nil && twin.specialisation == other.callee.specialisation {
			left[twin]++
		}
	}
	return slices.DeleteFunc(slices.Clone(calls), func(c call) bool {
		left[c.callee]--
		return left[c.callee] >= 0
	})
}

// charges reports whether the caller answers for the callee's costs: the callee is
// generic code that was not specialised, or only this build has it and a loop runs it.
func (c call) charges() bool {
	return !c.isSite && (c.callee.generic || c.callee.twin == nil && c.loops > 0)
}

// addReach adds to t the sites that inlining a call could bring into its caller.
func (g *callGraph) addReach(t *tally, first call) {
	const mostCalls = 64
	queue := []call{first}
	for i := 0; i < len(queue); i++ {
		outer := queue[i]
		if i > 0 || !first.charges() {
			t.add(&outer.callee.tally, outer.loops)
		}
		for _, inner := range g.callsOf(outer.callee) {
			if len(queue) == mostCalls {
				break
			}
			// Recursion would count the same sites again.
			if !slices.ContainsFunc(queue[:i+1], func(c call) bool { return c.callee == inner.callee }) {
				queue = append(queue, call{callee: inner.callee, loops: outer.loops + inner.loops})
			}
		}
	}
}
