package names_test

import (
	"testing"

	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/demangle"
)

func TestOwnerOf(t *testing.T) {
	for name, want := range map[string][2]string{
		"$s3App1fyyF":                 {"App", ""},
		"$s3App1SV1xSivM.resume.0":    {"App", "App.S"},
		"$s3App1SV1fyyFyycfU_TA":      {"App", "App.S"},
		"$s3App1SV1TO1fyyFZ":          {"App", "App.S.T"},
		"$sSS3AppE1fyyF":              {"App", "Swift.String"},
		"$sSi3Lib1P3AppAaBP1fyyFTW":   {"App", "Swift.Int"},
		"$sSa6appendyyxnF3App1SV_Tg5": {"Swift", "Swift.Array"},
		"$s3App1SVwcp":                {"App", "App.S"},
		"$s3App1SVIegg_ACIegn_TR":     {"", ""},
	} {
		tree, err := demangle.Parse(name)
		if err != nil {
			t.Fatal(name, err)
		}
		owner := names.OwnerOf(tree)
		got := [2]string{owner.Module}
		if owner.Type != nil {
			got[1] = owner.Type.String()
		}
		if got != want {
			t.Errorf("%v: got %q, want %q", tree, got, want)
		}
	}
}
