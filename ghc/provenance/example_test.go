package provenance_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/ghc/provenance"
	"github.com/bonnet/bonnet/process"
)

// This names the code of a thunk, given its info pointer.
func ExampleNames_Describe() {
	p, err := process.OpenCore("core", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	names := provenance.Names{Process: p}
	fmt.Println(names.Describe(0x40edc8))
}
