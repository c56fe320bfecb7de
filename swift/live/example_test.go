package live_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/swift/live"
)

// This says what the object at an address is, and how many references keep it alive.
func Example() {
	p, err := process.OpenCore("core", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	const object = 0x55d0c0de1230
	runtime, err := live.New(p)
	if err != nil {
		log.Print(err)
		return
	}
	t, err := runtime.ObjectType(object)
	if err != nil {
		log.Print(err)
		return
	}
	if counts, err := runtime.Counts(object); err == nil {
		fmt.Println(t.Name(), counts.Strong)
	}
}
