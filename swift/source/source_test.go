package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

func ExampleScope_Type() {
	tree, _ := new(demangle.Demangler).ParseType("SDySS3App5Shape_pSgG", nil)
	fmt.Println(tree)
	fmt.Println((&source.Scope{Module: "App"}).Type(tree))
	// Output:
	// [Swift.String : App.Shape?]
	// [String: (any Shape)?]
}

// The spellings that real declarations need are checked against the compiler, in
// package dump. These are the ones that Swift 6.0 cannot compile.
func TestNewerTypes(t *testing.T) {
	for mangled, want := range map[string]string{
		"s11InlineArrayVy$3_SiG": "InlineArray<4, Int>",
		"yyYaYCc":                "nonisolated(nonsending) () async -> Void",
		"3App4TypeV":             "App.`Type`",
	} {
		tree, err := new(demangle.Demangler).ParseType(mangled, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := new(source.Scope).Type(tree); got != want {
			t.Errorf("%s is %q, want %q", mangled, got, want)
		}
	}
}

func TestUnknownStaysInItsComment(t *testing.T) {
	got := new(source.Scope).Type(metadata.Unknown("*/ evil() /*"))
	if strings.Count(got, "*/") != 1 || strings.Count(got, "/*") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestSharedSubtreesAreBounded(t *testing.T) {
	tree := metadata.Unknown("leaf")
	for range 100 {
		element := &demangle.Node{Kind: demangle.TupleElement, Children: []*demangle.Node{tree}}
		tuple := &demangle.Node{Kind: demangle.Tuple, Children: []*demangle.Node{element, element}}
		tree = &demangle.Node{Kind: demangle.Type, Children: []*demangle.Node{tuple}}
	}
	if got := new(source.Scope).Type(tree); !strings.Contains(got, "too large") || len(got) > 100 {
		t.Errorf("got %.100q", got)
	}
}

func FuzzSignature(f *testing.F) {
	f.Add("$s4main1AV1f1a1bqd__Siz_SSdtYaKSHRd__lFZ")
	f.Add("$s4main1fyyxxQpRvzlF")
	f.Add("$s4main1PPAAE1fyy7ElementQz_AaB_pXpyXlXDtF")
	f.Add("$s4main1AC1xACSgSi_tcfC")
	f.Fuzz(func(t *testing.T, name string) {
		global, err := demangle.Parse(name)
		if err != nil {
			return
		}
		scope := new(source.Scope)
		for _, n := range global.Children {
			if scope.Type(n) == "" && n.Kind == demangle.Structure || scope.Signature(n).Text == "" {
				t.Errorf("%q prints as nothing", name)
			}
		}
	})
}
