package infotable_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
)

func ExampleParseName() {
	for _, description := range []string{"base:GHC.Base.:|", "ghc-prim:GHC.Classes.C:Eq", "main:A.B.:.:", "SRT_1"} {
		name, ok := infotable.ParseName(description)
		fmt.Printf("%q %q %v\n", name.Module, name.Name, ok)
	}
	// Output:
	// "GHC.Base" ":|" true
	// "GHC.Classes" "C:Eq" true
	// "A.B" ":.:" true
	// "" "" false
}

func spell(b infotable.Bitmap) (words string) {
	for i := range b.Size {
		if b.IsPointer(i) {
			words += "p"
		} else {
			words += "n"
		}
	}
	return words
}

// The runtime's symbols and base's signatures say what each table must hold.
func TestPandocsTables(t *testing.T) {
	img, err := image.Open(testenv.Tool(t, "pandoc"), image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	symbols, err := img.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	table := func(name string) infotable.Table {
		i := slices.IndexFunc(symbols, func(s image.Symbol) bool { return s.Name == name })
		if i < 0 {
			t.Fatalf("no symbol %s", name)
		}
		found, err := infotable.Read(img, symbols[i].Address)
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	for name := range strings.FieldsSeq("PAP AP_STACK IND_STATIC BLACKHOLE ARR_WORDS MUT_VAR_DIRTY WEAK TSO STACK WHITEHOLE CONTINUATION") {
		if got := table("stg_" + name + "_info").Type.String(); got != name {
			t.Errorf("%s has the type %s", name, got)
		}
	}
	for name, want := range map[string]string{"base_GHCziBase_zpzp_info": "pp", "base_GHCziShow_zdwshowSignedInt_info": "nnp"} {
		if f, err := table(name).Function(img); err != nil || spell(f.Arguments) != want || int(f.Arity) != len(want) {
			t.Errorf("%s: got %+v, %v; want %s", name, f, err, want)
		}
	}
	for name, want := range map[string]string{"stg_upd_frame_info": "p", "stg_ap_ppp_info": "ppp", "stg_ap_n_info": "n"} {
		if b, err := table(name).Frame(img); err != nil || spell(b) != want {
			t.Errorf("%s: got %s, %v; want %s", name, spell(b), err, want)
		}
	}
	if got := table("stg_sel_3_upd_info").Selected(); got != 3 {
		t.Errorf("the selector of field 3 selects %d", got)
	}
}
