package cost_test

import (
	"fmt"
	"log"
	"regexp"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

func ExampleRank() {
	p, err := program.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	report, err := cost.Rank(p, cost.Options{
		Pattern: regexp.MustCompile(`Customer.__allocating_init`),
		Kinds:   []sites.Kind{sites.Alloc},
		Sites:   true,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Functions {
		for _, site := range f.Sites {
			fmt.Println(site.What, *site.Type, site.Bytes)
		}
	}
	// Output: object Shop.Customer 40
}
