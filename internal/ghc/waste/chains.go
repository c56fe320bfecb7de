package waste

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// leastChain is how many thunks must wait for one another. Lazy data has many thunks side
// by side, and a few in a row; only an accumulator that is never forced has so many.
const leastChain = 32

// chains finds the long chains of thunks, by the code at their head.
func (f *finder) chains() []graph.Finding {
	depths, isHeld := f.thunkDepths()
	found, counted := tallies[memory.Address]{}, make([]bool, f.g.Len())
	longest := map[memory.Address]uint32{}
	var stack []graph.Object
	for head := range graph.Object(f.g.Len()) {
		if depths[head] < leastChain || isHeld[head] {
			continue
		}
		var bytes, thunks uint64
		for stack = append(stack, head); len(stack) > 0; {
			o := stack[len(stack)-1]
			stack, bytes, thunks = stack[:len(stack)-1], bytes+f.g.Size(o), thunks+1
			for _, e := range f.g.Edges(o) {
				if f.role(e.To) == thunk && !counted[e.To] {
					counted[e.To], stack = true, append(stack, e.To)
				}
			}
		}
		if c, ok := f.closure(head); ok {
			found.add(c.Info.Info, head, bytes, thunks)
			longest[c.Info.Info] = max(longest[c.Info.Info], depths[head])
		}
	}
	return found.findings("thunks",
		"Force the value as it is updated: foldl', modifyIORef', Data.Map.Strict, a strict field or a bang pattern.",
		func(code memory.Address, t *tally) string {
			return fmt.Sprintf("chain of thunks, %d in all and up to %d deep%s: %s",
				t.used, longest[code], f.origin(t.example, depths), f.nameCode(code))
		})
}

// origin names the constructors that the oldest thunk of a chain holds. The accumulator's first value is among them,
// which in a stripped program may be the only name that the chain has.
func (f *finder) origin(o graph.Object, depths []uint32) string {
	for depths[o] > 1 {
		edges := f.g.Edges(o)
		i := slices.IndexFunc(edges, func(e graph.Edge) bool { return depths[e.To] == depths[o]-1 })
		if i < 0 { // the thunks wait in a ring
			return ""
		}
		o = edges[i].To
	}
	oldest, ok := f.closure(o)
	if !ok {
		return ""
	}
	const mostNames = 3
	var names []string
	_, fields := oldest.Fields()
	for i := uint64(0); i < fields && len(names) < mostNames; i++ {
		if c, err := f.rt.Follow(oldest.Field(i)); err == nil && c.Type.IsConstructor() && !slices.Contains(names, c.String()) {
			names = append(names, c.String())
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ", the oldest holding " + strings.Join(names, " and ")
}

// thunkDepths returns how many thunks lie in a row from each object on, and whether a
// thunk holds it. A chain may be as long as the heap, so the search keeps its own stack.
func (f *finder) thunkDepths() (depths []uint32, isHeld []bool) {
	type visit struct {
		thunk graph.Object
		edge  uint32
	}
	depths, isHeld = make([]uint32, f.g.Len()), make([]bool, f.g.Len())
	var stack []visit
	for start := range graph.Object(f.g.Len()) {
		if f.role(start) != thunk || depths[start] != 0 {
			continue
		}
		depths[start] = 1
		for stack = append(stack, visit{thunk: start}); len(stack) > 0; {
			top := &stack[len(stack)-1]
			edges := f.g.Edges(top.thunk)
			if int(top.edge) == len(edges) {
				stack = stack[:len(stack)-1]
				continue
			}
			next := edges[top.edge].To
			if f.role(next) == thunk {
				if isHeld[next] = true; depths[next] == 0 { // this edge is taken again once next is done
					depths[next], stack = 1, append(stack, visit{thunk: next})
					continue
				}
				depths[top.thunk] = max(depths[top.thunk], depths[next]+1)
			}
			top.edge++
		}
	}
	return depths, isHeld
}
