package zcode_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
)

func ExampleParse() {
	s, _ := zcode.Parse("base_GHCziBase_zpzp_closure")
	fmt.Println(s.Package(), s.Module(), s.Name())
	fmt.Println(s)
	// Output:
	// base GHC.Base ++
	// closure of GHC.Base.++
}

var examples = []struct {
	symbol, display string
	certain         bool
}{
	{"base_GHCziBase_zpzp_info", "GHC.Base.++", true},
	{"ZCMain_main_info", ":Main.main", true},
	{"Main_con_info", "Main.con", true},
	{"Main_go_s1Ab_info", "Main.go_s1Ab", true},
	{"Main_z3bbU_closure", "closure of Main.λ", true},
	{"Main_Colour_closure_tbl", "closure table of Main.Colour", true},
	{"ghczmprim_GHCziTupleziPrim_Z3T_con_info", "constructor table of GHC.Tuple.Prim.(,,)", true},
	{"ghczmprim_GHCziPrim_Z2H_closure", "closure of GHC.Prim.(#,#)", true},
	{"ghczmprim_GHCziClasses_zdp1ZLzvz2cUzvZR_info", "GHC.Classes.$p1(%,%)", true},
	{"Diffzm0zi4_DataziAlgorithmziDiff_zdwlcs_slow", "slow entry of Data.Algorithm.Diff.$wlcs", true},
	{"Lib_go_info", "Lib.go", false},
	{"Curl_ssl_info", "Curl.ssl", false},

	{symbol: "RAND_priv_bytes"},
	{symbol: "Curl_get_host_info"},
	{symbol: "stg_ARR_WORDS_info"},
	{symbol: "stg_upd_frame_info"},
	{symbol: "ffi_prep_closure"},
	{symbol: "png_read_info"},
	{symbol: "Main_quiz_info"},
	{symbol: "Main_z1bU_info"},
	{symbol: "Main_Z99999999T_info"},
}

func TestParse(t *testing.T) {
	for _, e := range examples {
		s, ok := zcode.Parse(e.symbol)
		if ok != (e.display != "") || ok && (s.String() != e.display || s.Certain() != e.certain) {
			t.Errorf("%s: got %q, parsed %v, certain %v", e.symbol, s, ok, s.Certain())
		}
	}
}

func TestPandocDecodesAsGHCDoes(t *testing.T) {
	t.Run("sample", func(t *testing.T) { checkPandoc(t, 32) })
	t.Run("all", func(t *testing.T) {
		testenv.Slow(t)
		checkPandoc(t, 1)
	})
}

// checkPandoc compares one symbol in every so many.
func checkPandoc(t *testing.T, every int) {
	img, err := image.Open(testenv.Tool(t, "pandoc"), image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	symbols, err := img.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	// The oracle's split is its own: underscores are never part of an encoded word.
	form := regexp.MustCompile(`^(?:([[:alnum:]]+)_)?([A-Z][[:alnum:]]*)_([[:alnum:]]+)_(?:closure|info|con_info|bytes|slow|closure_tbl)$`)
	var asked, got []string
	for i := 0; i < len(symbols); i += every {
		symbol := symbols[i]
		parts := form.FindStringSubmatch(symbol.Name)
		s, ok := zcode.Parse(symbol.Name)
		if want := parts != nil && parts[1] != "stg"; ok != want {
			t.Fatalf("%s: parsed %v, want %v", symbol.Name, ok, want)
		}
		if !ok {
			continue
		}
		if parts[1] == "" {
			parts[1] = "main"
		}
		if s.Suffix == zcode.ConstructorInfo && zcode.Mangle(s.Package(), s.Module(), s.Name(), s.Suffix) != symbol.Name {
			t.Errorf("%s does not encode back", symbol.Name)
		}
		asked, got = append(asked, parts[1:]...), append(got, s.Package(), s.Module(), s.Name())
	}
	oracle := exec.Command(testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"testdata/Decode.hs"}, Flags: []string{"-dynamic", "-package", "ghc-boot"}}))
	oracle.Stdin = strings.NewReader(strings.Join(asked, "\n") + "\n")
	out, err := oracle.Output()
	want := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if err != nil || len(want) != len(got) || len(got) < 3*400_000/every {
		t.Fatalf("%d words decoded, and %d by GHC: %v", len(got), len(want), err)
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("%s: got %q, want %q", asked[i], got[i], want[i])
		}
	}
	t.Logf("%d symbols", len(got)/3)
}

func FuzzParse(f *testing.F) {
	for _, e := range examples {
		f.Add(e.symbol)
	}
	f.Add("base_GHCziShow_zdfShowIntzuzdcshowsPrec_info")
	f.Fuzz(func(t *testing.T, name string) {
		s, ok := zcode.Parse(name)
		if !ok {
			return
		}
		spelled := ""
		for _, piece := range s.Explain() {
			if piece.Offset != len(spelled) || piece.Meaning == "" {
				t.Fatalf("bad piece %+v", piece)
			}
			spelled += piece.Text
		}
		if spelled != name {
			t.Errorf("the pieces spell %q", spelled)
		}
		if again, _ := zcode.Decode(zcode.Encode(s.Name())); again != s.Name() {
			t.Errorf("%q encodes and decodes to %q", s.Name(), again)
		}
	})
}
