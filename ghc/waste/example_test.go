package waste_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/objects"
	"github.com/bonnet/bonnet/ghc/provenance"
	"github.com/bonnet/bonnet/ghc/waste"
	"github.com/bonnet/bonnet/heap/graph"
	"github.com/bonnet/bonnet/process"
)

// This lists what a Haskell program wastes.
func ExampleFind() {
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
	closures, err := objects.Find(runtime)
	if err != nil {
		log.Print(err)
		return
	}
	g, err := graph.Link(closures, nil)
	if err != nil {
		log.Print(err)
		return
	}
	for _, finding := range waste.Find(runtime, g, &provenance.Names{Process: p}) {
		fmt.Println(finding.Bytes, finding.Summary)
	}
}
