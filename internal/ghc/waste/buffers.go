package waste

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/view"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

const (
	leastBuffer = closure.BlockSize // what smaller arrays waste is a matter of their blocks
	leastRatio  = 8                 // of a buffer to the part in use
)

// A buffer is a large byte array, with all that holds it.
type buffer struct {
	size    uint64
	slices  []span       // those that anything but a thunk holds
	example graph.Object // one of them
	typ     string       // of that one
	thunk   graph.Object // one that holds it, or None
	isWhole bool         // something that is no slice holds it, and may need any part
}

type span struct{ start, end memory.Address }

// used returns how many bytes the slices cover, counting once those that they share.
func (b *buffer) used() (bytes uint64) {
	slices.SortFunc(b.slices, func(x, y span) int { return cmp.Compare(x.start, y.start) })
	var covered memory.Address
	for _, s := range b.slices {
		if s.end > covered {
			bytes, covered = bytes+uint64(s.end-max(s.start, covered)), s.end
		}
	}
	return bytes
}

// buffers finds the large arrays that only small slices need, or only thunks.
func (f *finder) buffers() []graph.Finding {
	sliced, deferred := tallies[string]{}, tallies[memory.Address]{}
	buffers := f.largeBuffers()
	for _, o := range slices.Sorted(maps.Keys(buffers)) {
		switch b := buffers[o]; {
		case b.isWhole:
		case b.thunk == graph.None:
			if used := b.used(); b.slices != nil && used <= b.size/leastRatio {
				sliced.add(b.typ, b.example, b.size-used, used)
			}
		case b.used() <= b.size/leastRatio:
			if c, ok := f.closure(b.thunk); ok {
				deferred.add(c.Info.Info, b.thunk, b.size-b.used(), 0)
			}
		}
	}
	return append(
		sliced.findings("slice", "A slice shares its buffer. Keep a `copy` of it instead, and force the copy.",
			func(typ string, t *tally) string {
				return fmt.Sprintf("buffer behind %s slices, which use %d of %d bytes in all", typ, t.used, t.used+t.bytes)
			}),
		deferred.findings("thunks", "A `copy` or a parse frees nothing until it has run. Force it, with $!, evaluate or a strict field.",
			func(code memory.Address, _ *tally) string {
				return "buffer that is kept for a thunk that has not run: " + f.nameCode(code)
			})...)
}

// largeBuffers finds what holds each large array, through owners and slices.
func (f *finder) largeBuffers() map[graph.Object]*buffer {
	buffers := map[graph.Object]*buffer{}
	for o := range graph.Object(f.g.Len()) {
		if f.role(o) == byteArray && f.g.Size(o) >= leastBuffer {
			if c, ok := f.closure(o); ok {
				_, size := c.Bytes()
				buffers[o] = &buffer{size: size, thunk: graph.None}
			}
		}
	}
	counted := make([]bool, f.g.Len()) // the slices that are in their buffer's list
	type reference struct{ holder, held graph.Object }
	var deferred []reference
	hold := func(holder graph.Object, by role, held graph.Object) {
		b := buffers[f.arrayBehind(held)]
		switch is := f.role(held); {
		case b == nil:
		case by == thunk:
			deferred = append(deferred, reference{holder, held})
		case is == slice && !counted[held]:
			counted[held] = true
			f.addSlice(b, held)
		case is != slice && by != slice && by != owner:
			b.isWhole = true
		}
	}
	for _, root := range f.g.Roots {
		hold(graph.None, other, root.To)
	}
	for o := range graph.Object(f.g.Len()) {
		for _, e := range f.g.Edges(o) {
			if e.Kind().Holds() {
				hold(o, f.role(o), e.To)
			}
		}
	}
	for _, r := range deferred {
		if !counted[r.held] { // or running the thunk would free nothing
			buffers[f.arrayBehind(r.held)].thunk = r.holder
		}
	}
	return buffers
}

// arrayBehind returns the array that o is, owns or is a slice of, or None.
func (f *finder) arrayBehind(o graph.Object) graph.Object {
	for _, through := range [...]role{slice, owner} {
		if o != graph.None && f.role(o) == through {
			edges := f.g.Edges(o)
			i := slices.IndexFunc(edges, func(e graph.Edge) bool { return f.role(e.To) == owner || f.role(e.To) == byteArray })
			if o = graph.None; i >= 0 {
				o = edges[i].To
			}
		}
	}
	if o == graph.None || f.role(o) != byteArray || f.g.Size(o) < leastBuffer {
		return graph.None
	}
	return o
}

func (f *finder) addSlice(b *buffer, o graph.Object) {
	if c, ok := f.closure(o); ok && view.IsSlice(c) {
		if s, err := view.SliceOf(f.rt, c); err == nil {
			b.slices, b.example, b.typ = append(b.slices, span{s.Start, s.Start + memory.Address(s.Length)}), o, s.Type
			return
		}
	}
	b.isWhole = true
}
