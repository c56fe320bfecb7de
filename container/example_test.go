package container_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
)

func Example() {
	c, err := container.Open("../examples", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	members, err := c.Named("shop-stripped")
	if err != nil {
		log.Fatal(err)
	}
	img, err := members[0].Open()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(members[0].Name(), img.Format, img.Stripped())
	// Output: shop-stripped ELF true
}
