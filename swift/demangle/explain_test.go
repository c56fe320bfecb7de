package demangle_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
)

func ExampleExplain() {
	pieces, err := demangle.Explain("$s4main3runSiyF", demangle.Options{})
	if err != nil {
		fmt.Println(err)
	}
	for _, piece := range pieces[1:] {
		fmt.Printf("%-4s %s [%s]\n", piece.Text, piece.Meaning, piece.Result)
	}
	// Output:
	// 4    the length of the name that follows []
	// main the name of a module []
	// 3    the length of the name that follows []
	// run  the name of a function []
	// Si   short for a type in the standard library; here, the result type [Swift.Int]
	// y    an empty list: no parameters []
	// F    a function [main.run() -> Swift.Int]
}

func TestExplainSaysWhatPiecesStandFor(t *testing.T) {
	for _, tc := range []struct {
		name            string
		offset          int
		text            string
		meaning, result string
	}{
		{"_$sSiN", 0, "_$s", "Mach-O's underscore", ""},
		{"$sSS10FoundationE19_bridgeToObjectiveCAA8NSStringCyF", 6, "Foundation", "module", ""},
		{"$sSS10FoundationE19_bridgeToObjectiveCAA8NSStringCyF", 38, "AA", "1st name or type", "Foundation"},
		{"$sSS10FoundationE19_bridgeToObjectiveCAA8NSStringCyF", 41, "NSString", "class", ""},
		{"$s3FooAACN", 3, "Foo", "module", ""},
		{"$s3FooAACN", 6, "AA", "class", "Foo"},
		{"$s7FooBars0B5ThingVN", 10, "0", "struct", "BarsThing"},
		{"$s7FooBars0B5ThingVN", 11, "B", "2nd word", "Bars"},
		{"$s2Fx004ypIhCMn", 8, "ypIh", "class", "👍"},
		{"$s3foo3barC3bas3zimyAaEC_tF", 16, "zim", "argument label", ""},
		{"$s3foo3barC3bas3zimyAaEC_tF", 19, "y", "no result", ""},
		{"$s3foo3barC3bas3zimyAaEC_tF", 20, "Aa", "module", "foo"},
		{"$s3foo3barC3bas3zimyAaEC_tF", 22, "E", "5th", "zim"},
		{"$s1m1fyS2iF", 6, "y", "no parameter has a label", ""},
		{"$s1m1fyS2iF", 7, "S2i", "2 times", "Swift.Int"},
		{"$sSaySiGN", 4, "y", "generic arguments", ""},
		{"$sSi2eeoiySbSi_SitFZ", 5, "ee", "operator's symbols", ""},
		{"$sSiN.1", 5, ".1", "after the mangled name", ""},
		{"_TtC4main1A", 5, "main", "module", ""},
		{"_TFC3foo3barCfT_S0_", 16, "S0_", "2nd name or type", "foo.bar"},
		{"_TF3foooi1pFTSiSi_Si", 10, "p", "operator", "+"},
	} {
		pieces, err := demangle.Explain(tc.name, demangle.Options{})
		var got demangle.Piece
		for _, piece := range pieces {
			if piece.Offset == tc.offset {
				got = piece
			}
		}
		if got.Text != tc.text || !strings.Contains(got.Meaning, tc.meaning) || got.Result != tc.result {
			t.Errorf("%s: got %+v, %v; want %+v", tc.name, got, err, tc)
		}
	}
}

// checkCovered checks that a name that parses is explained from end to end.
func checkCovered(t *testing.T, name string) {
	t.Helper()
	pieces, err := demangle.Explain(name, demangle.Options{})
	if err != nil {
		if _, plainErr := demangle.ToString(name, demangle.Options{}); plainErr == nil && !errors.Is(err, demangle.ErrTooLarge) {
			t.Fatalf("%q: %v", name, err)
		}
		return
	}
	rest := name
	for _, piece := range pieces {
		meaningless := piece.Meaning == "" || piece.Meaning[0] == ';'
		if piece.Offset != len(name)-len(rest) || piece.Text == "" || !strings.HasPrefix(rest, piece.Text) || meaningless {
			t.Fatalf("%q: bad piece %+v", name, piece)
		}
		rest = rest[len(piece.Text):]
	}
	if rest != "" {
		t.Fatalf("%q: %q is not explained", name, rest)
	}
}

func TestExplainCoversRealNames(t *testing.T) {
	t.Run("corpus", func(t *testing.T) {
		for _, name := range corpusSymbols(t) {
			checkCovered(t, name)
		}
	})
	t.Run("vectors", func(t *testing.T) {
		for _, vector := range classifiedVectors(t) {
			checkCovered(t, vector.name)
		}
	})
}

func TestExplainIsBounded(t *testing.T) {
	name := "$sSi" + strings.Repeat("Sg", 100) + "_" + strings.Repeat("A70_Sg", 150_000) + "t"
	if _, err := demangle.Explain(name, demangle.Options{}); !errors.Is(err, demangle.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzExplain(f *testing.F) {
	f.Add("$s3foo3barC3bas3zimyAaEC_tFTo.1")
	f.Add("_$s7FooBars0B5ThingV004ypIhSayS2i_tGvgTf4d_n")
	f.Add("async_MainTQ0_")
	for _, sample := range oldSamples {
		f.Add(sample.name)
	}
	f.Fuzz(checkCovered)
}
