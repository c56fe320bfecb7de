package flow

// LoopDepth returns how many loops lie around the instruction.
func (p Point) LoopDepth() int {
	g := p.Graph
	if !g.hasLoops {
		g.hasLoops = true
		g.findLoops()
	}
	return int(g.blocks[g.steps[p.Index].block].loopDepth)
}

// findLoops takes each edge to an ancestor in a depth-first walk to close a loop.
// The loop is the ancestor's descendants that lead to such an edge, which also
// serves for a loop with several entries.
func (g *Graph) findLoops() {
	goesBack := false
	for _, e := range g.edges {
		goesBack = goesBack || e.to <= e.from
	}
	if !goesBack {
		return
	}
	g.number()
	budget := baseBudget + budgetPerInstruction*len(g.Code)
	var pending []int32
	for h := range int32(len(g.blocks)) {
		header := &g.blocks[h]
		for pending = append(pending[:0], h); len(pending) > 0 && budget > 0; {
			b := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			for e := g.blocks[b].firstIn; e != none; e, budget = g.edges[e].nextIn, budget-1 {
				from := &g.blocks[g.edges[e].from]
				if from.loopMark == h+1 || from.order == 0 || from.order < header.order || from.order > header.lastBelow {
					continue
				}
				from.loopMark = h + 1
				from.loopDepth++
				if from != header {
					pending = append(pending, g.edges[e].from)
				}
			}
		}
	}
}

// number walks the blocks depth first from the entry.
func (g *Graph) number() {
	type visit struct{ block, edge int32 }
	count, path := int32(1), []visit{{0, g.blocks[0].firstOut}}
	g.blocks[0].order = count
	for len(path) > 0 {
		top := &path[len(path)-1]
		if top.edge == none {
			g.blocks[top.block].lastBelow, path = count, path[:len(path)-1]
			continue
		}
		e := g.edges[top.edge]
		if top.edge = e.nextOut; g.blocks[e.to].order == 0 {
			count++
			g.blocks[e.to].order, path = count, append(path, visit{e.to, g.blocks[e.to].firstOut})
		}
	}
}
