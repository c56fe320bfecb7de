package malloc_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/process/malloc"
)

func Example() {
	p, err := process.OpenCore("core.1234", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()

	heap := malloc.Read(p)
	fmt.Println(heap.Allocator, "has", heap.Len(), "blocks in use")
	for _, row := range malloc.Explain(p, heap).Rows {
		fmt.Println(row.Bytes, row.Use)
	}
}
