package size_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size"
)

const shop = "../examples/shop"

func app(t testing.TB, target testenv.Target, kind testenv.Kind) string {
	t.Helper()
	return testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/app.swift"}, Target: target, Kind: kind, Optimize: true})
}

func measure(t *testing.T, path string, by ...size.Key) *size.Report {
	t.Helper()
	r, err := size.Measure(opened.Program(t, path), size.Options{By: by, Advice: true})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func fileSize(t *testing.T, path string) uint64 {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return uint64(info.Size())
}

func rowNamed(rows []*size.Row, name string) *size.Row {
	if i := slices.IndexFunc(rows, func(r *size.Row) bool { return r.Name == name }); i >= 0 {
		return rows[i]
	}
	return &size.Row{}
}

// checkSums checks that rows add up to a total at every level.
func checkSums(t testing.TB, rows []*size.Row, total size.Bytes) {
	t.Helper()
	var sum size.Bytes
	for _, row := range rows {
		sum.File, sum.Memory, sum.Inferred = sum.File+row.File, sum.Memory+row.Memory, sum.Inferred+row.Inferred
		if row.Name == "" || row.Inferred > row.File {
			t.Errorf("row %+v", row)
		}
		if len(row.Rows) > 0 {
			checkSums(t, row.Rows, row.Bytes)
		}
	}
	if sum != total {
		t.Errorf("rows add up to %+v, want %+v", sum, total)
	}
}

func checkWhole(t *testing.T, path string) {
	t.Helper()
	p := opened.Program(t, path)
	for _, opts := range []size.Options{{By: size.Keys()}, {By: []size.Key{size.ByKind, size.ByModule}, Limit: 2}} {
		r, err := size.Measure(p, opts)
		if err != nil {
			t.Fatal(err)
		}
		if want := fileSize(t, path); r.Total.File != want {
			t.Errorf("%s: the total is %d, want %d", path, r.Total.File, want)
		}
		checkSums(t, r.Rows, r.Total)
	}
}

func TestRowsAddUpToTheFile(t *testing.T) {
	for _, path := range []string{
		shop, shop + "-stripped", testenv.CorpusFile(t, "macos-trash"), testenv.CorpusFile(t, "DetoxRunnerApp"),
		app(t, testenv.MacARM64, testenv.Library), app(t, testenv.LinuxAMD64, testenv.Object),
	} {
		checkWhole(t, path)
	}
}

func TestRowsAddUpForRealPrograms(t *testing.T) {
	testenv.Slow(t)
	for _, entry := range testenv.Corpus(t) {
		checkWhole(t, entry.Path)
	}
	checkWhole(t, testenv.ToolchainFile(t, "sourcekit-lsp"))
	checkWhole(t, testenv.Tool(t, "shellcheck"))
	checkWhole(t, app(t, testenv.MacAMD64, testenv.Object))
}

func TestSectionsAgreeWithLLVM(t *testing.T) {
	for _, path := range []string{shop, app(t, testenv.MacARM64, testenv.Library)} {
		got := map[string]uint64{}
		for _, row := range measure(t, path, size.BySection).Rows {
			got[row.Name[strings.IndexByte(row.Name, ',')+1:]] += max(row.File, row.Memory)
		}
		want := map[string]uint64{}
		for line := range strings.Lines(testenv.Output(t, "llvm-size", "-A", path)) {
			if f := strings.Fields(line); len(f) == 3 && f[0] != "section" {
				n, _ := strconv.ParseUint(f[1], 10, 64)
				want[f[0]] += n
			}
		}
		for name, n := range want {
			if got[name] != n {
				t.Errorf("%s: %s has %d bytes, want %d", path, name, got[name], n)
			}
		}
		if len(want) < 10 {
			t.Errorf("llvm-size listed %d sections", len(want))
		}
	}
}

func TestFunctionsAgreeWithLLVM(t *testing.T) {
	for _, path := range []string{shop, app(t, testenv.LinuxAMD64, testenv.Object)} {
		var symbols []string
		sizes, uses := map[string]uint64{}, map[string]int{}
		lines := slices.Collect(strings.Lines(testenv.Output(t, "llvm-nm", "--print-size", "--defined-only", path)))
		for _, line := range lines {
			uses[line[:len("0000000000000000 0000000000000000")]]++
		}
		for _, line := range lines {
			f := strings.Fields(line)
			if strings.EqualFold(f[2], "t") && strings.HasPrefix(f[3], "$s") && uses[f[0]+" "+f[1]] == 1 {
				sizes[f[3]], _ = strconv.ParseUint(f[1], 16, 64)
				symbols = append(symbols, f[3])
			}
		}
		want := map[string]uint64{}
		for i, name := range strings.Split(strings.TrimSpace(testenv.Output(t, "swift-demangle", append([]string{"-compact"}, symbols...)...)), "\n") {
			want[name] += sizes[symbols[i]]
		}
		rows := measure(t, path, size.ByFunction).Rows
		for name, n := range want {
			if got := rowNamed(rows, name); got.File != n || got.Inferred != 0 {
				t.Errorf("%s has %+v, want %d bytes", name, got.Bytes, n)
			}
		}
		if len(want) < 10 {
			t.Errorf("llvm-nm listed %d functions", len(want))
		}
	}
}

func TestTypesHaveTheirKinds(t *testing.T) {
	r := measure(t, app(t, testenv.MacARM64, testenv.Library), size.ByModule, size.ByType, size.ByKind)
	box := rowNamed(rowNamed(r.Rows, "App").Rows, "App.Box")
	for _, kind := range []string{size.KindCode, size.KindMetadata, size.KindReflection, size.KindWitnessTable} {
		if rowNamed(box.Rows, kind).File == 0 {
			t.Errorf("App.Box has no %s", kind)
		}
	}
}

func TestASpecialisationIsTheModulesThatCompiledIt(t *testing.T) {
	checked := false
	for _, module := range measure(t, app(t, testenv.MacARM64, testenv.Library), size.ByModule, size.ByKind).Rows {
		if slices.ContainsFunc(module.Rows, func(kind *size.Row) bool { return kind.Name == "generic specialisations" }) {
			if checked = true; module.Name != "App" {
				t.Errorf("%s owns specialisations", module.Name)
			}
		}
	}
	if !checked {
		t.Error("there are no specialisations")
	}
}

func TestAdvice(t *testing.T) {
	advice := measure(t, app(t, testenv.MacARM64, testenv.Library)).Advice
	if !slices.ContainsFunc(advice.Specialisations.Largest, func(i size.Item) bool {
		return strings.HasPrefix(i.Name, "App.describe<A>") && i.Copies >= 2
	}) {
		t.Errorf("specialisations: %+v", advice.Specialisations)
	}
	var conformances []string
	for _, item := range advice.Conformances.Largest {
		conformances = append(conformances, item.Name)
	}
	slices.Sort(conformances[1:])
	if want := []string{"App.Box: Codable", "App.Box: Equatable", "App.Box: Hashable"}; !slices.Equal(conformances, want) {
		t.Errorf("conformances: %q, want %q", conformances, want)
	}
}

func TestStrippingSavesWhatWasPromised(t *testing.T) {
	for path, flag := range map[string]string{shop: "--strip-all", testenv.CorpusFile(t, "swiftlint"): "-x"} {
		stripped := filepath.Join(t.TempDir(), "stripped")
		testenv.Output(t, "llvm-strip", flag, "-o", stripped, path)
		saved, advice := float64(fileSize(t, path)-fileSize(t, stripped)), measure(t, path).Advice
		if promised := float64(advice.Symbols + advice.DebugInfo); promised < 0.95*saved || promised > 1.05*saved {
			t.Errorf("%s: promised %.0f bytes, and llvm-strip saved %.0f", path, promised, saved)
		}
	}
	if advice := measure(t, shop+"-stripped").Advice; advice.Symbols+advice.DebugInfo > 0 {
		t.Errorf("a stripped file has %+v", advice)
	}
}

func TestCAndDuplicateStrings(t *testing.T) {
	const text = "a message that is held twice"
	path := testenv.Build(t, testenv.Fixture{Kind: testenv.Object, Text: map[string]string{
		"two.c": `const char first[] = "` + text + `", second[] = "` + text + `";
			int nested(void) __asm__("_ZN4llvm5Twine3strEv"); int nested(void) { return 1; }`,
	}})
	r := measure(t, path, size.ByModule, size.ByType)
	if want := []size.Item{{Name: text, File: uint64(len(text) + 1), Copies: 2}}; !slices.Equal(r.Advice.DuplicateStrings.Largest, want) {
		t.Errorf("got %+v, want %+v", r.Advice.DuplicateStrings.Largest, want)
	}
	if rowNamed(r.Rows, "C").Memory != 2*uint64(len(text)+1) || rowNamed(rowNamed(r.Rows, "llvm (C++)").Rows, "llvm::Twine").File == 0 {
		t.Errorf("the rows of C and C++ are wrong, among %d", len(r.Rows))
	}
}

func TestHaskellModules(t *testing.T) {
	testenv.Slow(t)
	path := testenv.BuildHaskell(t, testenv.Haskell{Flags: []string{"-O"}, Text: map[string]string{
		"Main.hs": "import qualified Data.Map as M\nmain = getLine >>= \\s -> print (M.fromList (zip s [1 :: Int ..]))\n",
	}})
	checkWhole(t, path)
	r := measure(t, path)
	if row := rowNamed(r.Rows, "Data.Map.Internal"); !strings.HasPrefix(row.Package, "containers-") || rowNamed(r.Rows, "Main").Package != "main" {
		t.Errorf("got %+v", row)
	}
	if r.Code.Attributed < r.Code.File*9/10 {
		t.Errorf("the code's coverage is %+v", r.Code)
	}
}

func measureContainer(t *testing.T, path string) *size.Report {
	t.Helper()
	c, err := container.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	r, err := size.MeasureContainer(c, program.OpenMember, size.Options{By: []size.Key{size.ByImage, size.ByModule}})
	if err != nil {
		t.Fatal(err)
	}
	checkSums(t, r.Rows, r.Total)
	return r
}

func TestStaticArchive(t *testing.T) {
	object, archive := app(t, testenv.LinuxAMD64, testenv.Object), filepath.Join(t.TempDir(), "lib.a")
	testenv.Output(t, "llvm-ar", "rc", archive, object)
	r := measureContainer(t, archive)
	if r.Total.File != fileSize(t, archive) || rowNamed(r.Rows, filepath.Base(object)).File != fileSize(t, object) {
		t.Errorf("the total is %d, and the first row %+v", r.Total.File, r.Rows[0])
	}
}

func TestZipFile(t *testing.T) {
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	files := map[string][]byte{"a/shop": read(shop), "a/b/small": read(shop + "-stripped"), "a/broken": []byte("\x7fELF cut short"), "a/é.png": make([]byte, 999)}
	out, err := os.Create(filepath.Join(t.TempDir(), "app.zip"))
	if err != nil {
		t.Fatal(err)
	}
	zipped := zip.NewWriter(out)
	for name, data := range files {
		w, _ := zipped.Create(name) // Close reports errors.
		_, _ = w.Write(data)
	}
	if zipped.Close() != nil || out.Close() != nil {
		t.Fatal("the zip file could not be written")
	}
	r := measureContainer(t, out.Name())
	for name, data := range files {
		if got := rowNamed(r.Rows, strings.Replace(name, "a/é.png", "[resources]", 1)).File; got != uint64(len(data)) {
			t.Errorf("%s has %d bytes, want %d", name, got, len(data))
		}
	}
	if len(r.Rows) != len(files) || len(r.Problems) != 1 {
		t.Errorf("%d rows, and the problems %q", len(r.Rows), r.Problems)
	}
}

func FuzzMeasure(f *testing.F) {
	for _, path := range []string{
		shop, shop + "-stripped", app(f, testenv.MacARM64, testenv.Library), app(f, testenv.LinuxAMD64, testenv.Object),
	} {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
		f.Add(data[:len(data)/2])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		img, err := image.Parse("fuzz", data, image.Options{})
		if err != nil {
			return
		}
		r, err := size.Measure(program.New(img), size.Options{By: size.Keys(), Advice: true})
		if err != nil || r.Total.File != uint64(len(data)) {
			t.Fatalf("got %+v, %v for %d bytes", r, err, len(data))
		}
		checkSums(t, r.Rows, r.Total)
	})
}

func BenchmarkMeasure(b *testing.B) {
	path := testenv.CorpusFile(b, "swiftlint")
	for b.Loop() {
		p, err := program.Open(path, image.Options{})
		if err != nil {
			b.Fatal(err)
		}
		if _, err := size.Measure(p, size.Options{Advice: true}); err != nil {
			b.Fatal(err)
		}
		_ = p.Close()
	}
}
