package dump_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/testenv"
)

func TestSwift3And4(t *testing.T) {
	for name, lines := range map[string][]string{
		"aperture-swift3": {
			"class Recorder: NSObject", "var destination: Foundation.URL", "func start()",
			"enum ApertureError: Equatable, Error, Hashable", "case couldNotAddScreen", "func record() throws",
			"struct Array<Element>",
		},
		"aperture-swift4": {
			"class Aperture: NSObject", "var onError: ((any Error) -> Void)?", "func pause()",
			"struct Options: Decodable", "var cropRect: CGRect?", "static func screen() -> [[String: Any]]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			entry := testenv.CorpusNamed(t, name)
			r := declarations(t, entry.Path, dump.Options{})
			dumped := text(t, r)
			for _, want := range lines {
				if !strings.Contains(dumped, want) {
					t.Errorf("no %q", want)
				}
			}
			// A few records repeat a conformance, and share its symbol.
			if n := len(r.Conformances); n > entry.Conformances || n < entry.Conformances*99/100 {
				t.Errorf("%d conformances, of %d records", n, entry.Conformances)
			}
			for _, d := range r.Types {
				if i := slices.IndexFunc(d.Fields, func(f *dump.Field) bool { return f.Unknown != "" }); i >= 0 {
					t.Errorf("%s.%s is unknown: %s", d.Name, d.Fields[i].Name, d.Fields[i].Unknown)
				}
			}
		})
	}
}
