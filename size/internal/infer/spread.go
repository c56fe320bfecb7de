package infer

import (
	"cmp"
	"slices"
)

// A spreader gives the functions between anchors to modules.
type spreader struct {
	*survey
	*graph
	likeness []int           // How much each function looks like Swift's, or if negative, unlike.
	depends  map[edge]bool   // Code that is surely of one module uses code that is surely of another.
	callers  map[int][]int32 // The users of each function that has no module yet.
}

type edge struct{ from, to string }

// spread fills in the modules of the functions that it can.
func (s *survey) spread(anchors []anchor) {
	sp := spreader{survey: s, graph: readGraph(s.Image, s.Linkage(), s.functions)}
	anchors = append(anchors, sp.fileAnchors(anchors)...)
	slices.SortFunc(anchors, func(a, b anchor) int { return cmp.Compare(a.function, b.function) })
	for _, a := range anchors {
		s.facts[a.function].module = a.module
	}
	sp.weigh()
	var borders [][2]anchor
	before := anchor{function: -1}
	for _, after := range append(anchors, anchor{function: len(s.functions)}) {
		start, end := before.function+1, after.function
		if before.module == "" || after.module == "" || sp.holdsForeignCode(start, end) {
			sp.extend(before, end, +1)
			sp.extend(after, before.function, -1)
		} else if before.module == after.module {
			sp.fill(start, end, before.module)
		} else {
			borders = append(borders, [2]anchor{before, after})
		}
		before = after
	}
	sp.relate()
	for _, border := range borders {
		sp.divide(border[0], border[1])
	}
}

func (sp *spreader) fill(start, end int, module string) {
	for i := start; i < end; i++ {
		sp.facts[i].module = module
	}
}

// relate notes which modules use which, and who uses the functions that are left.
func (sp *spreader) relate() {
	sp.depends, sp.callers = map[edge]bool{}, map[int][]int32{}
	var last edge
	for i, f := range sp.facts {
		for _, target := range sp.uses(i) {
			e := edge{f.module, sp.facts[target].module}
			if e.to == "" {
				sp.callers[int(target)] = append(sp.callers[int(target)], int32(i))
			} else if e.from != e.to && e != last {
				sp.depends[e], last = true, e
			}
		}
	}
}

// What it costs to put a border across a reference.
const (
	// The reference would be the first from one module to another.
	newDependency = 1000
	// The reference is all that there is to a function. With more users, each costs less.
	soleUse = 100
)

// divide places the border between the modules of two anchors where it parts the fewest
// functions from their users, and above all makes no module use one that it otherwise
// does not.
func (sp *spreader) divide(before, after anchor) {
	start, end := before.function+1, after.function
	c := newCut(start, end)
	novelty := func(from, to string) int {
		if from == to || sp.depends[edge{from, to}] {
			return 0
		}
		return newDependency
	}
	// cost is that of a reference, given the modules at its ends.
	cost := func(from, to string, target int) int {
		if from == to {
			return 0
		}
		return novelty(from, to) + soleUse/int(sp.users[target])
	}
	for i := start; i < end; i++ {
		for _, t := range sp.uses(i) {
			target := int(t)
			switch module := sp.facts[target].module; {
			case module != "":
				c.charge(before.function, i, cost(after.module, module, target))
				c.charge(i, end, cost(before.module, module, target))
			case i < target && target < end:
				c.charge(i, target, cost(before.module, after.module, target))
			case start <= target && target < i:
				c.charge(target, i, cost(after.module, before.module, target))
			}
		}
		for _, caller := range sp.callers[i] {
			if module := sp.facts[caller].module; module != "" {
				c.charge(before.function, i, cost(module, after.module, i))
				c.charge(i, end, cost(module, before.module, i))
			}
		}
	}
	first, last := c.cheapest()
	sp.fill(start, first, before.module)
	sp.fill(last, end, after.module)
}
