package asm_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

// The short strings of a stripped program are nowhere in its data, only in its code.
func Example() {
	p, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	listing, err := asm.Select(p, asm.Query{})
	if err != nil {
		log.Fatal(err)
	}
	err = listing.Each(func(f *asm.Function) error {
		for _, line := range f.Lines {
			for _, in := range line.Instructions {
				if r := in.Reference; r != nil && r.Kind == asm.SmallString && len(r.Text) > 1 {
					fmt.Println(r.Text)
				}
			}
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// Guest
	// Tea
	// owes
}
