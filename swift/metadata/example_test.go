package metadata_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/metadata"
)

func ExampleRead() {
	img, err := image.Open("../../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer img.Close()

	for _, t := range metadata.Read(img, code.NewLinkage(img)).Types {
		if t.Name == "Cart" {
			for _, field := range t.Nominal.Fields {
				fmt.Printf("%s.%s: %s\n", t, field.Name, field.Type)
			}
		}
	}
	// Output:
	// Shop.Cart.owner: weak Shop.Customer?
	// Shop.Cart.lines: [A]
	// Shop.Cart.discount: Shop.Discount
}
