package live

import (
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
)

func TestLoweredFunctionsAreSpelledAsInSource(t *testing.T) {
	for mangled, want := range map[string]string{
		"$sIeg_D":               "() -> ()",
		"$sytIeAgHr_D":          "() async -> ()",
		"$sSiSSSbIegygd_D":      "(Swift.Int, Swift.String) -> Swift.Bool",
		"$sSiIegl_D":            "(inout Swift.Int) -> ()",
		"$sSis5Error_pIegdzo_D": "() throws -> Swift.Int",
		"$sIeg_SgD":             "(() -> ())?",
		"$sSiD":                 "Swift.Int",
	} {
		tree, err := demangle.Parse(mangled)
		if err != nil {
			t.Errorf("%s: %v", mangled, err)
		} else if got := asInSource(tree).String(); got != want {
			t.Errorf("%s is spelled %q, want %q", tree, got, want)
		}
	}
}
