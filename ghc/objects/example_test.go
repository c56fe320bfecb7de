package objects_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/objects"
	"github.com/bonnet/bonnet/process"
)

// This lists the Haskell threads of a running program.
func ExampleFind() {
	p, err := process.Snapshot(4242, process.Options{Ready: objects.Ready()})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	runtime, err := closure.New(p)
	if err != nil {
		log.Print(err)
		return
	}
	heap, err := objects.Find(runtime)
	if err != nil {
		log.Print(err)
		return
	}
	for _, thread := range heap.Tasks() {
		fmt.Println(thread.ID, thread.Name, thread.State)
	}
}
