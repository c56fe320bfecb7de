package demangle_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/swift/demangle"
)

// textOrName returns what swift-demangle shows for a name: itself, if it has no text.
func textOrName(name string, opts demangle.Options) string {
	if text, err := demangle.ToString(name, opts); err == nil && text != "" {
		return text
	}
	return name
}

func TestSwiftProjectVectors(t *testing.T) {
	classification := regexp.MustCompile(`^\{[^ ]*\} `)
	for _, file := range []struct {
		name  string
		count int
		opts  demangle.Options
	}{
		{"manglings.txt", 495, demangle.Options{}},
		{"simplified-manglings.txt", 217, demangle.Options{Simplified: true}},
		{"manglings-with-clang-types.txt", 2, demangle.Options{}},
	} {
		data, err := os.ReadFile(filepath.Join(testenv.Vectors(t), file.name))
		if err != nil {
			t.Fatal(err)
		}
		count := 0
		for line := range strings.Lines(string(data)) {
			name, want, ok := strings.Cut(line, "--->")
			if !ok {
				continue
			}
			count++
			name, want = strings.TrimSpace(name), classification.ReplaceAllString(strings.TrimSpace(want), "")
			if got := textOrName(name, file.opts); got != want {
				t.Errorf("%s: %s\n got %s\nwant %s", file.name, name, got, want)
			}
		}
		if count != file.count {
			t.Errorf("%s has %d vectors, want %d", file.name, count, file.count)
		}
	}
}

// mangledSymbols returns the distinct Swift symbols of the files, sorted.
func mangledSymbols(t testing.TB, nmFlags []string, files ...string) []string {
	args := slices.Concat([]string{"--just-symbol-name", "--no-sort", "--quiet"}, nmFlags, files)
	var names []string
	for name := range strings.FieldsSeq(testenv.Output(t, "llvm-nm", args...)) {
		if strings.HasPrefix(name, "__T") {
			name = name[1:]
		}
		if demangle.IsMangled(name) && !strings.Contains(name, "@") {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		t.Fatalf("no Swift symbols in %v", files)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func toolchainSymbols(t testing.TB) []string {
	files := testenv.ToolchainLibraries(t)
	for _, program := range []string{"sourcekit-lsp", "swift-package", "swift-format", "docc"} {
		files = append(files, testenv.ToolchainFile(t, program))
	}
	return mangledSymbols(t, []string{"--dynamic"}, files...)
}

func corpusSymbols(t testing.TB) []string {
	var files []string
	for _, entry := range testenv.Corpus(t) {
		files = append(files, entry.Path)
	}
	return mangledSymbols(t, []string{"--arch=all"}, files...)
}

// askOracle returns what swift-demangle prints for the names, given a line each.
func askOracle(t *testing.T, names []string, flags ...string) string {
	cmd := exec.Command(testenv.Tool(t, "swift-demangle"), flags...)
	cmd.Stdin = strings.NewReader(strings.Join(names, "\n") + "\n")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("swift-demangle %v: %v", flags, err)
	}
	return string(out)
}

// withoutSuffixes cuts the dotted suffix from each name, since swift-demangle 6.0
// misplaces the attributes of a name that has one.
func withoutSuffixes(names []string) []string {
	var d demangle.Demangler
	bare := slices.Clone(names)
	for i, name := range names {
		tree, _ := d.Parse(name)
		if suffix := tree.Find(demangle.Suffix); suffix != nil && suffix.Text[0] == '.' {
			bare[i] = strings.TrimSuffix(name, suffix.Text)
		}
		d.Reset()
	}
	return bare
}

// everyNth thins out names.
func everyNth(names []string, n int) []string {
	var some []string
	for group := range slices.Chunk(names, n) {
		some = append(some, group[0])
	}
	return some
}

// oracleIsWrong recognizes the known faults of swift-demangle 6.0 in its answer.
func oracleIsWrong(name, answer string) bool {
	quotesNewerName := strings.Contains(answer, "Propagated : $s") || strings.Contains(answer, ": async_Main]")
	losesEffects := strings.Contains(answer, "-> sending ")
	losesShape := strings.Contains(answer, "<null node pointer>")
	return answer == name || quotesNewerName || losesEffects || losesShape
}

func compareWithOracle(t *testing.T, names []string, opts demangle.Options, flags ...string) {
	answers := strings.Split(askOracle(t, names, flags...), "\n")
	excused, wrong := 0, 0
	for i, name := range names {
		got := textOrName(name, opts)
		switch {
		case got == answers[i]:
		case got != name && oracleIsWrong(name, answers[i]):
			excused++
		default:
			t.Errorf("%v %s\n got %s\nwant %s", flags, name, got, answers[i])
			if wrong++; wrong == 10 {
				t.FailNow()
			}
		}
	}
	t.Logf("%v: %d names, of which swift-demangle is too old or wrong for %d", flags, len(names), excused)
}

func compareTreesWithOracle(t *testing.T, names []string) {
	// The parent of an opaque type is an address in swift-demangle 6.0, and one kind has
	// been renamed since.
	trees := regexp.MustCompile(`OpaqueReturnTypeParent.*`).
		ReplaceAllString(askOracle(t, names, "-tree-only"), "OpaqueReturnTypeParent")
	trees = strings.ReplaceAll(trees, "kind=CompileTimeConst", "kind=CompileTimeLiteral")
	for _, answer := range strings.Split(trees, "Demangling for ")[1:] {
		name, want, _ := strings.Cut(answer, "\n")
		if strings.HasPrefix(want, "<<NULL>>") {
			continue
		}
		tree, _ := demangle.Parse(name)
		got, err := demangle.AppendTree(nil, tree)
		if err != nil || strings.TrimSpace(string(got)) != strings.TrimSpace(want) {
			t.Fatalf("%s: %v\n got %s\nwant %s", name, err, got, want)
		}
	}
}

func TestRealSymbols(t *testing.T) {
	for source, symbols := range map[string]func(testing.TB) []string{
		"toolchain": toolchainSymbols,
		"corpus":    corpusSymbols,
	} {
		t.Run(source, func(t *testing.T) {
			names := symbols(t)
			for _, name := range names {
				if strings.HasPrefix(strings.TrimPrefix(name, "_"), "$s") && textOrName(name, demangle.Options{}) == name {
					t.Errorf("%s stays mangled", name)
				}
			}

			names = withoutSuffixes(names)
			compareWithOracle(t, names, demangle.Options{})
			compareWithOracle(t, names, demangle.Options{Simplified: true, NoSugar: true}, "-simplified", "-no-sugar")

			some := everyNth(names, 16)
			compareTreesWithOracle(t, some)
			for flag, opts := range map[string]demangle.Options{
				"-no-sugar":                          {NoSugar: true},
				"-hiding-module=Foundation":          {HideModule: "Foundation"},
				"-display-stdlib-module=false":       {HideStdlibModule: true},
				"-display-objc-module=false":         {HideObjCModule: true},
				"-display-local-name-contexts=false": {HideLocalContexts: true},
				"-show-closure-signature=false":      {HideClosureSignature: true},
			} {
				compareWithOracle(t, some, opts, flag)
			}
		})
	}
}

// BenchmarkRealSymbols takes one name of swiftlint for each operation.
func BenchmarkRealSymbols(b *testing.B) {
	names := mangledSymbols(b, nil, testenv.CorpusFile(b, "swiftlint"))
	for _, job := range []string{"parse", "parse and print"} {
		b.Run(job, func(b *testing.B) {
			var d demangle.Demangler
			var text []byte
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				d.Reset()
				if tree, err := d.Parse(names[i%len(names)]); err == nil && job != "parse" {
					text, _ = demangle.Options{}.Append(text[:0], tree)
				}
			}
		})
	}
}
