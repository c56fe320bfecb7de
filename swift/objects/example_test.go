package objects_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/process/malloc"
	"github.com/bonnet/bonnet/swift/live"
	"github.com/bonnet/bonnet/swift/objects"
)

// This lists the instances of one class in a core.
func ExampleHeap_Instances() {
	p, err := process.OpenCore("core", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	runtime, err := live.New(p)
	if err != nil {
		log.Print(err)
		return
	}
	heap, err := objects.Find(p, runtime, malloc.Read(p))
	if err != nil {
		log.Print(err)
		return
	}
	for addr := range heap.Instances(func(t *live.Type) bool { return t.Name() == "App.Session" }) {
		fmt.Println(addr)
	}
}
