package frozen_test

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/frozen"
)

func ExampleTable_Lookup() {
	for _, table := range []*frozen.Table{frozen.Linux(), frozen.Apple()} {
		field := table.Lookup("Swift.Array").Nominal.Fields[0]
		fmt.Println(field.Name, field.Type)
	}
	// Output:
	// _buffer Swift._ContiguousArrayBuffer<A>
	// _buffer Swift._ArrayBuffer<A>
}
