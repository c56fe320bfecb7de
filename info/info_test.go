package info_test

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
)

func Example() {
	p, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	report, err := info.Describe(p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Languages[0].Name, report.Stripped, report.Modules)
	// Output: Swift true [{Shop 4 1}]
}

// describe reports on the file at path as if it were called name.
func describe(t *testing.T, path, name string) *info.Report {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	img, err := image.Parse(name, data, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := info.Describe(program.New(img))
	if err != nil || len(report.Problems) > 0 {
		t.Fatalf("got %v, %v", report, err)
	}
	return report
}

func languages(r *info.Report) (names []string) {
	for _, language := range r.Languages {
		names = append(names, language.Name)
	}
	return names
}

func TestCorpus(t *testing.T) {
	for _, entry := range testenv.Corpus(t) {
		t.Run(entry.Name, func(t *testing.T) {
			r := describe(t, entry.Path, entry.Name)
			if version := r.Languages[0].Version; version == nil || !strings.HasPrefix(*version, entry.Swift) {
				t.Errorf("got %+v, want Swift %s", r.Languages[0], entry.Swift)
			}
			n := r.Counts
			swiftAgrees := n.Protocols == entry.Protocols && n.Conformances == entry.Conformances
			if n.ObjCClasses != entry.ObjCClasses || entry.StableABI() && !swiftAgrees {
				t.Errorf("got %+v, want %+v", n, entry)
			}
			if !slices.Equal(r.Architectures, entry.Archs) {
				t.Errorf("got %v, want %v", r.Architectures, entry.Archs)
			}
			dwarfdump := testenv.Output(t, "llvm-dwarfdump", "--uuid", entry.Path)
			if want := fmt.Sprintf("UUID: %s (%s)", *r.BuildID, r.Arch); !strings.Contains(dwarfdump, want) {
				t.Errorf("%q is not in %q", want, dwarfdump)
			}
		})
	}
}

func TestLanguages(t *testing.T) {
	for path, want := range map[string][]string{
		"../examples/shop":                               {"Swift"},
		testenv.CorpusFile(t, "macos-trash"):             {"Swift"},
		testenv.CorpusFile(t, "ExpoModulesCore-release"): {"Swift", "Objective-C", "C++"},
		testenv.Tool(t, "shellcheck"):                    {"Haskell"},
		testenv.Tool(t, "cat"):                           nil,
	} {
		if got := languages(describe(t, path, "file")); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestSwiftVersionOnLinuxNeedsDWARF(t *testing.T) {
	if swift := describe(t, "../examples/shop", "shop").Languages[0]; swift.Version != nil || swift.Basis == "" {
		t.Errorf("without DWARF, got %+v", swift)
	}
	path := testenv.Build(t, testenv.Fixture{Sources: []string{"../examples/shop.swift"}, Debug: true, Optimize: true})
	swift := describe(t, path, "shop").Languages[0]
	compiler := testenv.Output(t, "swiftc", "--version")
	if swift.Version == nil || !strings.Contains(compiler, "version "+*swift.Version+" ") {
		t.Errorf("got %+v, from %s", swift, compiler)
	}
}

func TestSuggestionsSurviveAShell(t *testing.T) {
	for name, want := range map[string]string{"it's $HOME; `id` é*": "it's $HOME; `id` é*", "-rf": "./-rf"} {
		command := describe(t, "../examples/shop", name).Next[0].Command
		if got := testenv.Output(t, "sh", "-c", `bonnet() { printf '%s|' "$@"; }; `+command); got != "dump|"+want+"|" {
			t.Errorf("%s gave %s", command, got)
		}
	}
}
