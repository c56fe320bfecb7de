package infer

// Likeness to Swift is counted in bytes. A function with no sign of Swift counts its size
// against, but never more than one with a sign counts for.
const (
	swiftSign  = 256
	foreignRun = 32 * swiftSign // So much against, on balance, is code in another language.
)

// weigh works out how much each function looks like Swift's. Swift's code can do little
// without its runtime or other Swift code, which C and C++ have no use for.
func (sp *spreader) weigh() {
	hasSign := make([]bool, len(sp.facts))
	// A runtime that is linked in has no names, but a great many of the anchors use it.
	anchors, usedByAnchors := 0, make([]int, len(sp.facts))
	for i, f := range sp.facts {
		if f.module != "" {
			anchors++
			for _, target := range sp.uses(i) {
				usedByAnchors[target]++
			}
		}
	}
	popular := max(16, anchors/256)
	sp.likeness = make([]int, len(sp.facts))
	for i, f := range sp.facts {
		hasSign[i] = f.isSwift || sp.importsSwift[i]
		for _, target := range sp.uses(i) {
			t := sp.facts[target]
			hasSign[i] = hasSign[i] || t.isSwift || sp.importsSwift[target] || usedByAnchors[target] >= popular
		}
		switch {
		case f.foreign:
			sp.likeness[i] = -foreignRun
		case hasSign[i]:
			sp.likeness[i] = swiftSign
		default:
			sp.likeness[i] = -int(min(sp.functions[i].Size, swiftSign))
		}
	}
}

// holdsForeignCode reports whether some stretch from start up to end is not Swift's.
func (sp *spreader) holdsForeignCode(start, end int) bool {
	balance := 0
	for _, likeness := range sp.likeness[start:end] {
		if balance = min(balance+likeness, 0); balance <= -foreignRun {
			return true
		}
	}
	return false
}

// extend gives an anchor's module the functions to one side of it, short of limit, for as
// far as they look like Swift's.
func (sp *spreader) extend(a anchor, limit, step int) {
	if a.module == "" {
		return
	}
	balance, best, furthest := 0, 0, a.function
	for i := a.function + step; i != limit && balance > best-foreignRun; i += step {
		if balance += sp.likeness[i]; balance > best {
			best, furthest = balance, i
		}
	}
	sp.fill(min(a.function, furthest), max(a.function, furthest)+1, a.module)
}
