package size_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size"
)

func ExampleMeasure() {
	p, err := program.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	report, err := size.Measure(p, size.Options{By: []size.Key{size.ByModule}, Limit: 1})
	if err != nil {
		log.Panic(err)
	}
	largest, rest := report.Rows[0], report.Rows[1]
	fmt.Println(largest.Name, largest.File+rest.File == uint64(len(p.Image.Data)))
	// Output: Shop true
}
