package process_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/process"
)

func ExampleSnapshot() {
	p, err := process.Snapshot(4242, process.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	fmt.Println(p.Modules[0].Path, "was stopped for", p.Pause)
	for start, data := range p.Runs() {
		fmt.Println(start, len(data), p.MappingAt(start).Path)
	}
}
