package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/internal/testenv"
)

// TestDemangleIsADropIn gives bonnet and swift-demangle the same arguments and
// the same input, flag by flag.
func TestDemangleIsADropIn(t *testing.T) {
	oracle := testenv.Tool(t, "swift-demangle")
	names := []string{
		"$s4main1fySaySiSgGSDySSSo8NSObjectCGF",
		"_$s4main3fooyySiFyyXEfU_TA",
		"s4main1fyyF1LL_VMa",
		"S3foo3barC3bas3zimyAaEC_tFTo",
		"__TToFC3foo3barcfT_S0_",
		"_T0SC3fooS2d_SdtFTO",
		"$s4main1CCACycfC",
		"$sZZ", "__main", "two words", "_", "",
	}
	input := strings.Join(names, "\n") + "\nx$sSiN@PLT\r\n\x00\xff $$sSiN __$sSiN _$_TtSi $sSiN. $s _T\n@__swiftmacro_4main1a9stringifyfMf_"
	for _, flags := range []string{
		"", "-compact", "--compact=false", "-simplified", "-no-sugar", "-simplified -no-sugar",
		"-expand", "-tree-only", "-classify", "-classify -expand -compact", "-classify -tree-only",
		"-hiding-module main", "--hiding-module=foo", "-display-stdlib-module=false", "-display-objc-module=0",
		"-display-local-name-contexts=false", "-show-closure-signature=false", "-show-closure-signature",
		"-simplified -show-closure-signature=false", "-simplified -display-local-name-contexts=false", "-color",
	} {
		for mode, args := range map[string][]string{
			"filter":            strings.Fields(flags),
			"flags, then names": append(strings.Fields(flags), names...),
			"names, then flags": append(names[:len(names):len(names)], strings.Fields(flags)...),
		} {
			got := outputOf(t, input, "bonnet", append([]string{"demangle"}, args...))
			if diff := cmp.Diff(outputOf(t, input, oracle, args), got); diff != "" {
				t.Errorf("%q, %s (-swift-demangle +bonnet):\n%s", flags, mode, diff)
			}
		}
	}
}

func outputOf(t *testing.T, input, program string, args []string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", cmd, err)
	}
	return string(out)
}

func TestListingIsEscapedForATerminal(t *testing.T) {
	for _, tc := range []struct{ name, listing, want string }{
		{"\x1b[2J", "Demangling for \x1b[2J\n<<NULL>>", "Demangling for \\x1b[2J\n<<NULL>>"},
		{"a\nb", "a\nb ---> a\nb", `a\nb ---> a\nb`},
	} {
		if got := string(escapeListing([]byte(tc.listing), tc.name)); got != tc.want {
			t.Errorf("got %q, want %q", got, tc.want)
		}
	}
}
