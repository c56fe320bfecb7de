package dump_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
)

func declarations(t testing.TB, path string, opts dump.Options) *dump.Report {
	t.Helper()
	return declarationsOf(t, opened.Program(t, path), opts)
}

func declarationsOf(t testing.TB, p *program.Program, opts dump.Options) *dump.Report {
	t.Helper()
	report, err := dump.Declarations(p, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range report.Problems {
		t.Errorf("problem: %s", problem)
	}
	return report
}

func text(t testing.TB, report *dump.Report) string {
	t.Helper()
	var out strings.Builder
	w := render.NewWriter(&out)
	render.Dump(w, report, render.DumpOptions{})
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func checkParses(t *testing.T, source string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump.swift")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, "swiftc", "-parse", "-suppress-warnings", path)
}

func declarationsFixture(target testenv.Target) testenv.Fixture {
	return testenv.Fixture{
		Sources: []string{"testdata/declarations.swift"}, Target: target, Kind: testenv.Library, Optimize: true,
		Flags: []string{"-Xfrontend", "-disable-availability-checking"},
		Libraries: []testenv.Fixture{{
			Sources: []string{"testdata/base.swift"}, Module: "Base", Flags: []string{"-enable-library-evolution"},
		}},
	}
}

// checkExpectedLines compares a dump with the comments of its source that start
// with one of the markers.
func checkExpectedLines(t *testing.T, dumped, sourcePath string, markers ...string) {
	t.Helper()
	source, err := os.ReadFile(sourcePath)
	if err != nil {
		t.Fatal(err)
	}
	have := map[string]bool{}
	for line := range strings.Lines(dumped) {
		have[strings.TrimSpace(line)] = true
	}
	checked := 0
	for line := range strings.Lines(string(source)) {
		for _, marker := range markers {
			if want, ok := strings.CutPrefix(strings.TrimSpace(line), marker+" "); ok {
				if checked++; !have[want] {
					t.Errorf("no line %q", want)
				}
			}
		}
	}
	if checked == 0 {
		t.Errorf("%s expects nothing", sourcePath)
	}
	if t.Failed() {
		t.Log(dumped)
	}
}

func TestFixtureReadsAsItsSource(t *testing.T) {
	for _, target := range testenv.ThinTargets() {
		for _, strip := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/strip=%t", target, strip), func(t *testing.T) {
				if target == testenv.LinuxARM64 {
					testenv.Slow(t)
				}
				fixture := declarationsFixture(target)
				fixture.Strip = strip
				dumped := text(t, declarations(t, testenv.Build(t, fixture), dump.Options{}))
				// A stripped library still exports its public functions.
				checkExpectedLines(t, dumped, fixture.Sources[0], "//=")
				if !strip {
					checkExpectedLines(t, dumped, fixture.Sources[0], "//+")
				}
				checkParses(t, dumped)
			})
		}
	}
}

func TestFixupsDoNotShow(t *testing.T) {
	chained := declarationsFixture(testenv.MacARM64)
	classic := chained
	classic.ClassicBinds = true
	want := text(t, declarations(t, testenv.Build(t, chained), dump.Options{}))
	got := text(t, declarations(t, testenv.Build(t, classic), dump.Options{}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("classic binds read differently from chained fixups:\n%s", diff)
	}
}

func TestDebugFileSaysWhatItLacks(t *testing.T) {
	built := testenv.Build(t, testenv.Fixture{
		Sources: []string{"../examples/shop.swift"}, Target: testenv.MacARM64, Debug: true, Optimize: true, Strip: true,
	})
	dumped := text(t, declarations(t, built+".dSYM/Contents/Resources/DWARF/App", dump.Options{}))
	if !strings.HasPrefix(dumped, "// This is a debug file") || !strings.Contains(dumped, "class Cart") {
		t.Error(dumped)
	}
}

func TestFileWithoutSectionsSaysWhyItIsEmpty(t *testing.T) {
	bare := filepath.Join(t.TempDir(), "shop")
	testenv.Output(t, "llvm-objcopy", "--strip-sections", "../examples/shop", bare)
	if dumped := text(t, declarations(t, bare, dump.Options{})); !strings.Contains(dumped, "lost its section headers") {
		t.Error(dumped)
	}
}

func TestLazyPropertyStandsForItsStorage(t *testing.T) {
	dumped := text(t, declarations(t, testenv.CorpusFile(t, "ExpoModulesCore-release"), dump.Options{}))
	if !strings.Contains(dumped, "lazy var ") || strings.Contains(dumped, "__lazy_storage") {
		t.Error("a lazy property must appear once, under its own name")
	}
}

func TestWithoutReflection(t *testing.T) {
	for flag, want := range map[string]string{
		"-disable-reflection-metadata": "struct Item: Priced, Equatable, Hashable {}  // the file does not describe its stored properties (3)",
		"-disable-reflection-names":    "    let _0: String",
	} {
		path := testenv.Build(t, testenv.Fixture{
			Sources: []string{"../examples/shop.swift"}, Flags: []string{"-Xfrontend", flag}, Strip: true,
		})
		if dumped := text(t, declarations(t, path, dump.Options{})); !strings.Contains(dumped, want+"\n") {
			t.Errorf("with %s, no line %q in\n%s", flag, want, dumped)
		}
	}
}
