package sites_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

func ExampleFinder() {
	p, err := program.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	finder, err := sites.NewFinder(p)
	if err != nil {
		log.Fatal(err)
	}
	functions, err := p.Functions()
	if err != nil {
		log.Fatal(err)
	}
	for _, fn := range functions {
		for _, site := range finder.Sites(fn) {
			if site.What == sites.Object {
				fmt.Println(site.Text)
				return
			}
		}
	}
	// Output: allocates Shop.Customer, 40 bytes
}
