// Package flow follows control and data through one function's machine code: its
// blocks, its loops, and what a register or a stack slot holds at an instruction.
// It knows no programming language.
//
// Values are worked out backwards and on demand, so a function costs little more
// than its decoding. The work for one function is bounded by its size; past that
// bound, values are unknown.
package flow

import (
	"slices"
	"sort"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// The steps that may be spent on one function. Real ones need a small part of them.
const (
	baseBudget           = 1 << 14
	budgetPerInstruction = 256
)

// A Graph is the control flow of one function. It must not be used by two
// goroutines at once. The zero value is ready for Reset.
type Graph struct {
	// Code holds the function's instructions, by address, without any jump tables at its end.
	Code []code.Instruction

	// Caller, if it is set before any value is asked for, is the call through which
	// the function is entered. Arguments then have the values that they have there.
	Caller Point
	// UsedArguments says that some value so far has depended on the caller.
	UsedArguments bool

	machine machine
	blocks  []block
	edges   []edge
	steps   []step // One for each instruction.
	lent    []int32
	budget  int
	depth   int

	hasFrame, hasLoops bool
	entries            map[entryKey]entryState
	values             map[definition]Value
	search             int32
}

// A block is a run of instructions that is entered only at its start.
type block struct {
	start, end          int32
	firstIn, firstOut   int32 // Heads of lists of edges; none is -1.
	loopDepth, loopMark int32
	order, lastBelow    int32 // Its number in a depth-first walk from 1, and its descendants' last.
}

type edge struct{ from, to, nextIn, nextOut int32 }

// A step is what is known of one instruction.
type step struct {
	writes      code.RegSet // With what a callee may change.
	block       int32
	slot        int32 // The offset of its memory operand in the frame, or noSlot.
	sp          int32 // That of the stack pointer beforehand, or noSlot.
	lentFrom    int32 // The range of Graph.lent that a call is given.
	lentCount   uint8
	starts      bool
	isTableJump bool
}

const none = -1

// Reset makes g the graph of instructions, which it keeps. Jump tables are read
// from mem. Points and values of the function before are no longer valid.
func (g *Graph) Reset(arch image.Arch, mem memory.Reader, instructions []code.Instruction) {
	*g = Graph{
		Code: instructions, machine: machineOf(arch), budget: baseBudget + budgetPerInstruction*len(instructions),
		blocks: g.blocks[:0], edges: g.edges[:0], lent: g.lent[:0], entries: emptied(g.entries), values: emptied(g.values),
		steps: append(g.steps[:0], make([]step, len(instructions))...),
	}
	if len(instructions) > 0 {
		g.connect(g.findJumps(mem))
	}
}

// emptied returns m for reuse, unless it has grown so that emptying it costs more than a new one.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const small = 128
	if len(m) > small {
		return nil
	}
	clear(m)
	return m
}

// A jump leads from one instruction to another, by index.
type jump struct{ from, to int32 }

// findJumps lists the jumps that stay in the function, and marks where blocks start.
func (g *Graph) findJumps(mem memory.Reader) (jumps []jump) {
	var tables []table
	g.steps[0].starts = true
	for i := 0; i < len(g.Code); i++ {
		in := &g.Code[i]
		g.steps[i].writes = in.Writes
		if in.Op == code.Call {
			g.steps[i].writes |= g.machine.clobbered
			continue
		}
		if in.Op != code.Branch && !in.Ends() {
			continue
		}
		if i+1 < len(g.Code) {
			g.steps[i+1].starts = true
		}
		if in.IsDirect() {
			if to := g.indexOf(in.Target); to != none {
				jumps = append(jumps, jump{int32(i), to})
			}
		} else if t, ok := g.tableAt(int32(i)); ok {
			g.steps[i].isTableJump, tables = true, append(tables, t)
			g.endBefore(t)
		}
	}
	jumps = slices.DeleteFunc(jumps, func(j jump) bool { return int(j.to) >= len(g.Code) })
	jumps = g.appendCases(jumps, tables, mem)
	for _, j := range jumps {
		g.steps[j.to].starts = true
	}
	return jumps
}

// endBefore drops a table that was decoded as code. In Mach-O for x86-64, a
// function's tables follow it within its bounds.
func (g *Graph) endBefore(t table) {
	for t.entries > g.Code[t.jump].Address && t.entries < g.Code[len(g.Code)-1].Next() && len(g.Code) > int(t.jump)+1 {
		g.Code, g.steps = g.Code[:len(g.Code)-1], g.steps[:len(g.Code)-1]
	}
}

func (g *Graph) connect(jumps []jump) {
	for i := range g.steps {
		if g.steps[i].starts {
			g.blocks = append(g.blocks, block{start: int32(i), firstIn: none, firstOut: none})
		}
		last := len(g.blocks) - 1
		g.steps[i].block, g.blocks[last].end = int32(last), int32(i+1)
	}
	for _, j := range jumps {
		g.addEdge(g.steps[j.from].block, g.steps[j.to].block)
	}
	// The cases of a table that could not be read are the blocks that nothing else leads to.
	unread := int32(none)
	for b := range int32(len(g.blocks)) {
		first, last := g.blocks[b].start, g.blocks[b].end-1
		if unread != none && g.blocks[b].firstIn == none && g.Code[first].Op != code.Trap {
			g.addEdge(unread, b)
		}
		if g.steps[last].isTableJump && g.blocks[b].firstOut == none {
			unread = b
		}
		if !g.Code[last].Ends() && int(b)+1 < len(g.blocks) {
			g.addEdge(b, b+1)
		}
	}
}

func (g *Graph) addEdge(from, to int32) {
	g.edges = append(g.edges, edge{from, to, g.blocks[to].firstIn, g.blocks[from].firstOut})
	g.blocks[to].firstIn = int32(len(g.edges) - 1)
	g.blocks[from].firstOut = g.blocks[to].firstIn
}

// indexOf returns the index of the instruction at addr, or none.
func (g *Graph) indexOf(addr memory.Address) int32 {
	if addr < g.Code[0].Address || addr > g.Code[len(g.Code)-1].Address {
		return none
	}
	i := sort.Search(len(g.Code), func(i int) bool { return g.Code[i].Address >= addr })
	if i == len(g.Code) || g.Code[i].Address != addr {
		return none
	}
	return int32(i)
}

func (g *Graph) spend(steps int) bool {
	g.budget -= steps
	return g.budget > 0
}

// A Point is the moment before one instruction of a graph runs.
type Point struct {
	Graph *Graph
	Index int // In Graph.Code.
}

// At returns the point before instruction i.
func (g *Graph) At(i int) Point { return Point{g, i} }

// Instruction returns the instruction that is about to run.
func (p Point) Instruction() *code.Instruction { return &p.Graph.Code[p.Index] }

// IsTableJump reports whether the instruction jumps through a table, as a switch does.
func (p Point) IsTableJump() bool { return p.Graph.steps[p.Index].isTableJump }
