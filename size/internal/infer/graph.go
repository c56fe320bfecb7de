package infer

import (
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A graph says what each function of a program refers to.
type graph struct {
	starts  []int32 // Function i's part of targets is starts[i] up to starts[i+1].
	targets []int32 // The functions that each calls or takes the address of, once each.
	users   []int32 // How many functions refer to each.

	importsSwift []bool // It uses a Swift symbol, or Swift's runtime, from another image.
}

func (g *graph) uses(i int) []int32 { return g.targets[g.starts[i]:g.starts[i+1]] }

// What an address may stand for, if it is not the index of a function.
const (
	nothing     = -1
	swiftImport = -2
)

func readGraph(img *image.Image, linkage *code.Linkage, functions []image.Function) *graph {
	n := len(functions)
	g := &graph{starts: make([]int32, n+1), users: make([]int32, n), importsSwift: make([]bool, n)}
	meanings := make(map[memory.Address]int32, 2*n)
	for i, f := range functions {
		meanings[f.Address] = int32(i)
	}
	lastUser := make([]int32, n) // One more than its index.
	for i, f := range functions {
		references(img, f, func(addr memory.Address, isCall bool) {
			target, known := meanings[addr]
			if !known && isCall {
				target = callee(linkage, functions, addr)
				meanings[addr] = target
			} else if !known {
				return
			}
			if target == swiftImport {
				g.importsSwift[i] = true
			} else if target != nothing && lastUser[target] != int32(i+1) {
				lastUser[target] = int32(i + 1)
				g.users[target]++
				g.targets = append(g.targets, target)
			}
		})
		g.starts[i+1] = int32(len(g.targets))
	}
	return g
}

// callee says what is reached through the stub or the slot at addr.
func callee(linkage *code.Linkage, functions []image.Function, addr memory.Address) int32 {
	to, isSlot := linkage.Slot(addr)
	if !isSlot {
		to = linkage.Callee(addr).Pointer
	}
	const registersImage = "swift_addNewDSOImage" // Start-up code calls it, which is no module's.
	if strings.HasPrefix(to.Symbol, "swift_") && to.Symbol != registersImage || demangle.IsMangled(to.Symbol) {
		return swiftImport
	}
	if i, ok := startingAt(functions, to.Address); ok && !to.IsImport() {
		return int32(i)
	}
	return nothing
}

// references visits the addresses that f works out, and those beyond it that it calls
// or jumps to, or through.
func references(img *image.Image, f image.Function, visit func(addr memory.Address, isCall bool)) {
	var values code.Constants
	for in := range code.All(img.Arch, code.Bytes(img, f), f.Address) {
		switch in.Op {
		case code.Call, code.Jump:
			if slot, ok := in.Absolute(); ok {
				visit(slot, true)
			} else if in.IsDirect() && (in.Target < f.Address || in.Target >= f.End()) {
				visit(in.Target, true)
			}
		case code.Address:
			if addr, ok := values.Reference(in); ok && in.Shift == 0 { // A page alone refers to nothing.
				visit(addr, false)
			}
			values.Step(in)
		default:
			values.Forget(in.Writes)
		}
	}
}
