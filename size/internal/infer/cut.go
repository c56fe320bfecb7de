package infer

// A cut weighs the places at which a border may lie. Place i is just before function i.
type cut struct {
	first int   // The first place.
	steps []int // How much more each place costs than the one before it.
}

// newCut returns a cut among the places from first to last, inclusive.
func newCut(first, last int) *cut { return &cut{first, make([]int, last-first+1)} }

// charge adds a cost to each place that would part function a from function b.
func (c *cut) charge(a, b, cost int) {
	from, to := max(min(a, b)+1-c.first, 0), max(a, b)+1-c.first
	if from >= len(c.steps) || to <= from {
		return
	}
	c.steps[from] += cost
	if to < len(c.steps) {
		c.steps[to] -= cost
	}
}

// cheapest returns the first and the last of the places that cost least. The evidence
// does not say whose the functions between them are.
func (c *cut) cheapest() (first, last int) {
	var cost, least int
	for i, step := range c.steps {
		if cost += step; i == 0 || cost < least {
			least, first = cost, i
		}
		if cost == least {
			last = i
		}
	}
	return c.first + first, c.first + last
}
