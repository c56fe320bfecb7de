package demangle_test

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
)

func ExampleToString() {
	const name = "$s3App7GreeterV5greet4nameSSSgSS_tF"
	fmt.Println(demangle.ToString(name, demangle.Options{}))
	fmt.Println(demangle.ToString(name, demangle.Options{Simplified: true}))
	// Output:
	// App.Greeter.greet(name: Swift.String) -> Swift.String? <nil>
	// Greeter.greet(name:) <nil>
}

func ExampleParse() {
	tree, err := demangle.Parse("$s3App7GreeterV5greet4nameSSSgSS_tF")
	if err != nil {
		fmt.Println(err)
		return
	}
	function := tree.Find(demangle.Function)
	owner := function.Child(0)
	fmt.Println(function.Find(demangle.Identifier).Text, "belongs to the", owner.Kind, owner)
	// Output: greet belongs to the Structure App.Greeter
}

// One Demangler and one buffer serve any number of names.
func ExampleDemangler() {
	var d demangle.Demangler
	var text []byte
	for _, name := range []string{"$sSaySiGN", "$s3App4UserCfD", "$s3App9Use"} {
		d.Reset()
		tree, err := d.Parse(name)
		if err == nil {
			text, err = demangle.Options{}.Append(text[:0], tree)
		}
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Printf("%s\n", text)
	}
	// Output:
	// type metadata for [Swift.Int]
	// App.User.__deallocating_deinit
	// invalid mangled name at byte 6
}

func ExampleDemangler_ParseType() {
	// A real resolver would read the descriptor that the reference points to.
	resolve := func(demangle.SymbolicReference) (*demangle.Node, error) {
		return new(demangle.Demangler).ParseType("3App3BoxV", nil)
	}
	var d demangle.Demangler
	fmt.Println(d.ParseType("\x01\x40\x00\x00\x00ySiGSg", resolve))
	// Output: App.Box<Swift.Int>? <nil>
}
