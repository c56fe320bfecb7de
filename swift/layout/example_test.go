package layout_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

func ExampleLayout_Case() {
	p, err := program.Open("../../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	layouts := p.Layouts(program.Search{})
	defer layouts.Close()

	for _, t := range p.Swift().Types {
		if t.Name != "Discount" {
			continue
		}
		l := layouts.Of(t.Tree)
		fmt.Printf("%s: %s, size %d, stride %d\n", t, l.Enum.Strategy, l.Size, l.Stride())
		if i, ok := l.Case(make([]byte, l.Size)); ok {
			fmt.Println("all zeros is case", l.Enum.Cases[i].Name)
		}
	}
	// Output:
	// Shop.Discount: multi-payload, size 9, stride 16
	// all zeros is case percent
}
