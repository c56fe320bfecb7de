package heap_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/process"
)

// This finds the retain cycles of a running program.
func Example() {
	const pid = 4242
	p, err := process.Snapshot(pid, process.Options{Ready: heap.Ready()})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	h, err := heap.Open(p, nil)
	if err != nil {
		log.Fatal(err)
	}
	leaks, err := h.Leaks(10)
	if err != nil {
		log.Fatal(err)
	}
	for _, cycle := range leaks.Cycles {
		fmt.Println(cycle.Count, "cycles through", cycle.Type+".", cycle.Advice)
	}
}

func ExampleCompare() {
	sessions := func(count int) *heap.Census {
		amount := heap.Amount{Count: count, Bytes: 48 * int64(count)}
		return &heap.Census{Total: amount, Types: []heap.TypeRow{{Type: "App.Session", Amount: amount}}}
	}
	for _, change := range heap.Compare(sessions(100), sessions(150), 0).Types {
		fmt.Printf("%s: %+d objects, %+d bytes\n", change.Type, change.Count, change.Bytes)
	}
	// Output: App.Session: +50 objects, +2400 bytes
}
