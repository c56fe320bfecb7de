package mirror_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/swift/live"
	"github.com/bonnet/bonnet/swift/mirror"
	"github.com/bonnet/bonnet/value"
)

// This lists the fields of the object at an address.
func Example() {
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
	m := mirror.New(runtime, value.Limits{Depth: 2})
	for _, field := range m.Read("session", m.Object(0x55d0c0de1230)).Children {
		line, _ := field.SwiftLine(80)
		fmt.Println(field.Name, line)
	}
}
