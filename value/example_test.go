package value_test

import (
	"fmt"

	"github.com/bonnet/bonnet/value"
)

func ExampleParsePath() {
	fmt.Println(value.ParsePath(`.owner.scores[2]["a]b"]`))
	fmt.Println(value.ParsePath(".owner["))
	// Output:
	// [.owner .scores [2] ["a]b"]] <nil>
	// [] cannot read the key path ".owner[": its steps are .name, [index] and ["key"]
}
