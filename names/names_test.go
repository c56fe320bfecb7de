package names_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/names"
)

func ExampleDemangler_Append() {
	var d names.Demangler
	for _, name := range []string{"$s4main1fyyF", "__ZN3app3runEi", "main"} {
		text, ok := d.Append(nil, name)
		fmt.Printf("%v %q %v\n", names.LanguageOf(name), text, ok)
	}
	// Output:
	// Swift "main.f() -> ()" true
	// C++ "app::run(int)" true
	// unknown "" false
}

func TestAppend(t *testing.T) {
	var d names.Demangler
	for _, tc := range []struct {
		name     string
		language names.Language
		want     string // empty if the name does not demangle
	}{
		{"_$s4main1fyyF", names.Swift, "main.f() -> ()"},
		{"_TtC4main1A", names.Swift, "main.A"},
		{"__TtC4main1A", names.Swift, "main.A"},
		{"$sZZ", names.Swift, ""},
		{"_Z1fv", names.CPlusPlus, "f()"},
		{"___Z1fv_block_invoke", names.CPlusPlus, "invocation function for block in f()"},
		{"____Z1fv_block_invoke", names.CPlusPlus, "invocation function for block in f()"},
		{"_Zebra", names.CPlusPlus, ""},
		{"_Z1f" + strings.Repeat("P", 1<<20) + "i", names.CPlusPlus, ""},
		{"_ZN3app3run17h0123456789abcdefE", names.Rust, "app::run"},
		{"__ZN3app3run17h0123456789abcdefE.llvm.7", names.Rust, "app::run"},
		{"_RNvC3app3run", names.Rust, "app::run"},
		{"__RNvC3app3run", names.Rust, "app::run"},
		{"_Read", names.Unknown, ""},
		{"-[NSObject init]", names.Unknown, ""},
		{"", names.Unknown, ""},
	} {
		if got := names.LanguageOf(tc.name); got != tc.language {
			t.Errorf("LanguageOf(%.50q) = %v, want %v", tc.name, got, tc.language)
		}
		got, ok := d.Append([]byte("> "), tc.name)
		if string(got) != "> "+tc.want || ok != (tc.want != "") {
			t.Errorf("Append(%.50q) = %.50q, %v; want %q", tc.name, got, ok, tc.want)
		}
	}
}
