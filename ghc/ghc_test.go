package ghc_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
)

func ExampleSplitUnit() {
	fmt.Println(ghc.SplitUnit("base64-bytestring-1.2.1.0-5Tt3"))
	// Output: base64-bytestring 1.2.1.0
}

func shapes(t testing.TB, compiler testenv.GHC, flags ...string) string {
	return testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"testdata/Shapes.hs"}, GHC: compiler, Flags: append(flags, "-O"), Strip: true})
}

func TestPandocsConstructorsAreThoseOfItsSymbols(t *testing.T) {
	img := opened.Image(t, testenv.Tool(t, "pandoc"))
	symbols, err := img.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, s := range symbols {
		if strings.HasSuffix(s.Name, "_con_info") {
			want = append(want, fmt.Sprint(s.Name, s.Address))
		}
	}
	for _, c := range ghc.Read(img).Constructors() {
		got = append(got, fmt.Sprint(zcode.Mangle(c.Package, c.Module, c.Name.Name, zcode.ConstructorInfo), c.Table.Info))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || len(got) < 5000 {
		t.Errorf("the %d tables found differ from the %d symbols", len(got), len(want))
	}
}

// checkRuntime compares with what the program itself says, with its .comment hidden.
func checkRuntime(t *testing.T, path string) {
	t.Helper()
	img := opened.Image(t, path)
	if comment := img.Section(".comment"); comment != nil {
		comment.Name = ""
	}
	c, said := ghc.Read(img), testenv.Output(t, path, "+RTS", "--info")
	if c == nil || c.Runtime == nil {
		t.Fatalf("%s: no runtime in %+v", path, c)
	}
	if !strings.Contains(said, fmt.Sprintf(`("GHC version", %q)`, c.Version)) || c.Runtime.Threaded != strings.Contains(said, `"rts_thr`) {
		t.Errorf("%s: got %s, %v; it says %s", path, c.Version, c.Runtime, said)
	}
}

func TestRuntimesOfRealPrograms(t *testing.T) {
	checkRuntime(t, testenv.Tool(t, "pandoc"))
	checkRuntime(t, testenv.Tool(t, "shellcheck"))
	if c := ghc.Read(opened.Image(t, "../examples/shop-stripped")); c != nil {
		t.Errorf("a Swift program has %+v", c)
	}
}

func TestDeclarationsMatchTheSource(t *testing.T) {
	want := []string{
		"Cons [a List a] -> List a: tag 0, 2 boxed, 0 unboxed",
		"Dot [] -> Shape a: tag 0, 0 boxed, 0 unboxed",
		"Circle [Double] -> Shape a: tag 1, 0 boxed, 1 unboxed",
		"Label [a [[Char]] Int] -> Shape a: tag 2, 2 boxed, 1 unboxed",
		":+: [Shape a Shape a] -> Shape a: tag 3, 2 boxed, 0 unboxed",
		"Number [Int] -> Term Int: tag 0, 1 boxed, 0 unboxed",
		"Pair [Term a Term b] -> Term (a, b): tag 1, 2 boxed, 0 unboxed",
	}
	for _, compiler := range testenv.GHCs() {
		for _, flag := range []string{"-dynamic", "-threaded"} {
			t.Run(compiler.String()+flag, func(t *testing.T) {
				path := shapes(t, compiler, flag)
				checkRuntime(t, path)
				var got []string
				for _, d := range ghc.Read(opened.Image(t, path)).Declarations() {
					if unboxed, _ := d.Unboxed(); d.Package == "main" {
						got = append(got, fmt.Sprintf("%s %v -> %v: tag %d, %d boxed, %d unboxed", d.Name.Name, d.Fields, d.Result, d.Table.Tag(), d.Table.Pointers(), unboxed))
					}
				}
				if !slices.Equal(got, want) {
					t.Errorf("got:\n%s", strings.Join(got, "\n"))
				}
			})
		}
	}
}

// FuzzDeclarations overwrites a part of a real program.
func FuzzDeclarations(f *testing.F) {
	data, err := os.ReadFile(shapes(f, testenv.DefaultGHC, "-dynamic"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(uint(len(data)/2), []byte{0xff, 0xff})
	f.Fuzz(func(t *testing.T, at uint, patch []byte) {
		damaged := slices.Clone(data)
		copy(damaged[at%uint(len(data)):], patch)
		img, err := image.Parse("damaged", damaged, image.Options{})
		if err != nil {
			return
		}
		if c := ghc.Read(img); c != nil {
			for _, d := range c.Declarations() {
				if d.Result != nil && d.Result.String() == "" {
					t.Errorf("%v builds a type without a name", d)
				}
			}
		}
	})
}
