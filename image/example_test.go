package image_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/image"
)

func Example() {
	img, err := image.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer img.Close()
	fmt.Println(img.Format, img.Kind, img.Arch)

	symbols, _ := img.Symbols()
	for _, s := range symbols {
		if s.Name == "main" {
			fmt.Println(s.Name, "is in", img.SectionAt(s.Address).Name)
		}
	}
	// Output:
	// ELF executable x86_64
	// main is in .text
}
