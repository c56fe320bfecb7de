package dump_test

import (
	"fmt"
	"log"
	"regexp"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

func ExampleDeclarations() {
	p, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	report, err := dump.Declarations(p, dump.Options{Type: regexp.MustCompile(`Discount$`)})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range report.Types {
		fmt.Println(t.Source)
		for _, field := range t.Fields {
			fmt.Println("-", field.Source)
		}
	}
	// Output:
	// enum Discount
	// - case percent(Int)
	// - indirect case both(Discount, Discount)
	// - case none
}

func ExampleIndex() {
	p, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	index, err := dump.NewIndex(p)
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range index.List(nil, "price").Entries {
		fmt.Println(entry.Kind, entry.Name, index.Excerpt(entry.Name).Conformers)
	}
	// Output: protocol Shop.Priced [Shop.Item]
}
