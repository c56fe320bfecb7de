package flow

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/code"
)

const (
	wordSize = 8
	// maxMerged is the most definitions that a Merge is made of.
	maxMerged = 12
	// lentSize is how far a callee is taken to write beyond a stack address that it is
	// given. The true size is not known, and any more would take in the spills next to it.
	lentSize = 2 * wordSize
)

// A location is a register or, if that is NoReg, the word in a stack slot.
type location struct {
	slot int32
	reg  code.Reg
}

// A definition is what an instruction leaves in a location.
type definition struct {
	index int32 // none for the function's entry.
	location
	untraced bool // It is whatever the location holds before the instruction.
}

type entryKey struct {
	block int32
	location
}

// An entryState is the definitions that reach the start of a block, or the last
// search that passed through it.
type entryState struct {
	definitions []definition
	search      int32
}

// scan looks back from instruction i to the start of its block b for what defines
// loc, following copies. Failing that, it returns where the value was at the start.
func (g *Graph) scan(b, i int32, loc location) (d definition, found bool) {
	start := g.blocks[b].start
	if g.budget <= 0 {
		return definition{index: i, location: loc, untraced: true}, true
	}
	g.budget--
	for i--; i >= start; i-- {
		g.budget--
		in, s := &g.Code[i], &g.steps[i]
		var source location
		if loc.reg != code.NoReg {
			if !s.writes.Has(loc.reg) {
				continue
			}
			source, found = copiedToRegister(in, s, loc.reg)
		} else {
			if !g.overwrites(in, s, loc.slot) {
				continue
			}
			source, found = copiedToSlot(in, s, loc.slot)
		}
		if !found {
			return definition{index: i, location: loc}, true
		}
		loc = source
	}
	return definition{location: loc}, false
}

func copiedToRegister(in *code.Instruction, s *step, r code.Reg) (location, bool) {
	switch {
	case in.Size != wordSize:
	case in.Op == code.Move:
		return location{reg: in.Src}, in.Src != code.NoReg
	case in.Op == code.Load || in.Op == code.LoadPair:
		if s.slot != noSlot && r == in.Dst {
			return location{slot: s.slot}, true
		} else if s.slot != noSlot && r == in.Dst2 {
			return location{slot: s.slot + wordSize}, true
		}
	}
	return location{}, false
}

func copiedToSlot(in *code.Instruction, s *step, slot int32) (location, bool) {
	switch {
	case in.Size != wordSize || in.Op != code.Store && in.Op != code.StorePair:
	case slot == s.slot:
		return location{reg: in.Src}, in.Src != code.NoReg
	case slot == s.slot+wordSize:
		return location{reg: in.Src2}, in.Src2 != code.NoReg
	}
	return location{}, false
}

// storeSize returns how many bytes an instruction writes. If that is not known, it is a vector's.
func storeSize(in *code.Instruction) int32 {
	size := cmp.Or(int32(in.Size), 2*wordSize)
	if in.Op == code.StorePair {
		size *= 2
	}
	return size
}

func (g *Graph) overwrites(in *code.Instruction, s *step, slot int32) bool {
	if in.Stores && s.slot != noSlot {
		return s.slot < slot+wordSize && slot < s.slot+storeSize(in)
	}
	for _, lent := range g.lent[s.lentFrom:][:s.lentCount] {
		if lent <= slot && slot < lent+lentSize {
			return true
		}
	}
	return false
}

// reachingEntry returns the definitions that reach loc at the start of a block. It
// searches all paths at once, so that copies around a loop cancel out.
func (g *Graph) reachingEntry(first entryKey) (found []definition) {
	if known := g.entries[first].definitions; known != nil {
		return known
	}
	if g.entries == nil {
		g.entries = map[entryKey]entryState{}
	}
	add := func(d definition) {
		if !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	g.search++
	g.entries[first] = entryState{search: g.search}
	visited := append(make([]entryKey, 0, 32), first)
	for next := 0; next < len(visited) && len(found) <= maxMerged; next++ {
		at := visited[next]
		// A local slot holds nothing on entry, so no path that is taken reads it unset.
		if at.block == 0 && (at.reg != code.NoReg || at.slot >= 0) {
			add(definition{index: none, location: at.location})
		}
		for e := g.blocks[at.block].firstIn; e != none && len(found) <= maxMerged; e = g.edges[e].nextIn {
			from := g.edges[e].from
			d, ok := g.scan(from, g.blocks[from].end, at.location)
			if ok {
				add(d)
				continue
			}
			key := entryKey{from, d.location}
			state := g.entries[key]
			for _, d := range state.definitions {
				add(d)
			}
			if state.definitions == nil && state.search != g.search {
				g.entries[key], visited = entryState{search: g.search}, append(visited, key)
			}
		}
	}
	if len(found) != 1 {
		visited = visited[:1] // The blocks on the way may be reached by only some of them.
	}
	if len(found) == 0 || len(found) > maxMerged {
		found = []definition{{index: g.blocks[first.block].start, location: first.location, untraced: true}}
	}
	slices.SortFunc(found, func(a, b definition) int {
		return cmp.Or(cmp.Compare(a.index, b.index), cmp.Compare(a.reg, b.reg), cmp.Compare(a.slot, b.slot))
	})
	for _, key := range visited {
		g.entries[key] = entryState{definitions: found}
	}
	return found
}
