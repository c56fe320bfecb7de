package convention_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
)

func standardLibrary() *layout.Engine {
	target := layout.Target{SpareBits: 0xff00000000000007, LeastPointer: 4096}
	return layout.NewEngine(target, slices.Values([]layout.Library{frozen.Linux()}))
}

func Example() {
	tree, err := demangle.Parse("$s3App5greet_5timesS2S_SdtF") // greet(_: String, times: Double) -> String
	if err != nil {
		log.Fatal(err)
	}
	s, err := convention.Of(standardLibrary(), tree)
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range append(s.Params, s.Result) {
		fmt.Println(v.Name, v.Layout.Type, v.Parts)
	}
	// Output:
	// 0 Swift.String [rdi rsi]
	// times Swift.Double [xmm0]
	// result Swift.String [rax rdx]
}
