package closure_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/process"
)

// This shows a closure in a core, and where it points.
func ExampleRuntime_Follow() {
	p, err := process.OpenCore("core", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	runtime, err := closure.New(p)
	if err != nil {
		log.Print(err)
		return
	}
	c, err := runtime.Follow(0x42004fd402)
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(c.Info, c.Size())
	if err := c.EachPointer(func(word uint64) { fmt.Println(c.Pointer(word)) }); err != nil {
		log.Print(err)
	}
}
