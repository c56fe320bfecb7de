package demangle_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
)

// samples covers what swift-demangle 6.0 cannot vouch for, and seeds the fuzzers.
var samples = []struct{ name, want string }{
	{"$s4main1fyyYaFTQ0_", "(1) await resume partial function for main.f() async -> ()"},
	{"$s4main1fyyFTwb", "back deployment thunk for main.f() -> ()"},
	{"$s4main1fyyAA1EOYKF", "main.f() throws(main.E) -> ()"},
	{"$s4main1fQryF", "main.f() -> some"},
	{"$s2Fx004ypIhCMn", "nominal type descriptor for Fx.👍"},
	{"$s4main9FirstWordV0cB0Vs5ErrorAAMc", "protocol conformance descriptor for main.FirstWord.WordFirst : Swift.Error in main"},
	{"$s4main1SV2eeoiySbAC_ACtFZ", "static main.S.== infix(main.S, main.S) -> Swift.Bool"},
	{"$s4main1AV1BOySi_SSGD", "main.A<Swift.Int>.B<Swift.String>"},
	{"$s4main1fyyxSQRzlFSi_Tg5", "generic specialization <Swift.Int> of main.f<A where A: Swift.Equatable>(A) -> ()"},
	{"$sSiIegd_SiIegr_TR", "reabstraction thunk helper from @escaping @callee_guaranteed () -> (@unowned Swift.Int) to @escaping @callee_guaranteed () -> (@out Swift.Int)"},
	{"_T04main1fySi1x_tF", "main.f(x: Swift.Int) -> ()"},
	{"@__swiftmacro_4main1fyyF1mfMf_", "freestanding macro expansion #1 of m in main.f() -> ()"},

	{"$e4main1fyyF", "main.f() -> ()"},
	{"async_Main", "async main entry point"},
	{"_async_MainTY0_", "(1) suspend resume partial function for async main entry point"},
	{"$sSaySSGMd", "demangling cache variable for type metadata for [Swift.String]"},
	{"$sSaySSGMR", "mangled name reference for type metadata for [Swift.String]"},
	{"$s4main1fyyFTA.7", `partial apply forwarder for main.f() -> () with unmangled suffix ".7"`},
	{"$s4main1fyyFTv_.\x01\"", `outlined variable #0 of main.f() -> () with unmangled suffix ".\x01\""`},
	{"$s4main1fSiyYaYTF", "main.f() async -> sending Swift.Int"},
	{"$s$2_SiXSAD", "[3 of Swift.Int]"},
	{"$sSiBWD", "Builtin.Borrow<Swift.Int>"},
	{"$s4main1CCfZ", "main.C.__isolated_deallocating_deinit"},
	{"$s4main1SV1xSivpfF", "property wrapped field init accessor of main.S.x : Swift.Int"},
	{"$s4main1SV1xSivb", "main.S.x.borrow : Swift.Int"},
	{"$s4main1SV1xSivz", "main.S.x.mutate : Swift.Int"},
	{"$s4main1SVWOB", "outlined init with take of main.S"},
	{"$s4main1fyyFSiTkmu", "key path unapplied method main.f() -> () : Swift.Int"},
	{"$s4main1fyyFSiTkMA", "key path applied method main.f() -> () : Swift.Int"},
	{"$s4main1fyyxlFSi_Tt0t1g5", "generic specialization <Swift.Int> of main.f<A>(A) -> ()"},
	{"$s4main1fyyx1ARj_zlF", "main.f<A where A.A: ~Swift.Copyable>(A) -> ()"},
	{"$s4main1fyyFSiTf3pSi7d_n", "function signature specialization <Arg[0] = [Constant Propagated Struct : Swift.Int][Constant Propagated Integer : 7], Arg[1] = Dead> of main.f() -> ()"},
	{"$s4main1fyyF9$s1m1gyyFTf1cC0_n", "function signature specialization <Arg[0] = [Closure Propagated : m.g() -> (), Argument Types : [], Arg[1] = [Same As Argument 0]> of main.f() -> ()"},
	{"$sl4main1P_px1ARts_XPXG", "existential shape for <A> any main.P<Self.A == A>"},
}

func TestSamples(t *testing.T) {
	for _, s := range samples {
		if got, err := demangle.ToString(s.name, demangle.Options{}); got != s.want || err != nil {
			t.Errorf("%s: %v\n got %s\nwant %s", s.name, err, got, s.want)
		}
	}
}

func TestErrorsGiveCauseAndPosition(t *testing.T) {
	for _, c := range []struct {
		name     string
		cause    demangle.Cause
		position int
	}{
		{"", demangle.ErrNotMangled, 0},
		{"main", demangle.ErrNotMangled, 0},
		{"$s", demangle.ErrSyntax, 2},
		{"$sTB", demangle.ErrSyntax, 2},
		{"$s4main9f", demangle.ErrSyntax, 7},
		{"$s4mainAB", demangle.ErrSyntax, 7},
		{"$s4main0B0", demangle.ErrSyntax, 7},
		{"$s99999999999999999999a", demangle.ErrSyntax, 2},
		{"$s003zzZ", demangle.ErrSyntax, 2},
		{"$sSi\x01abcd", demangle.ErrUnresolved, 4},
	} {
		_, err := demangle.Parse(c.name)
		got, ok := errors.AsType[*demangle.Error](err)
		if !ok || !errors.Is(err, c.cause) || got.Position != c.position {
			t.Errorf("%q: got %v, want %v at byte %d", c.name, err, c.cause, c.position)
		}
	}
}

func TestTreesLastUntilResetAndErrorsLonger(t *testing.T) {
	var d demangle.Demangler
	_, first := d.Parse("$s4main9f")
	message := first.Error()
	var trees []*demangle.Node
	for range 100 {
		for _, s := range samples {
			tree, _ := d.Parse(s.name)
			trees = append(trees, tree)
		}
	}
	for i, tree := range trees {
		if want := samples[i%len(samples)].want; tree.String() != want {
			t.Fatalf("tree %d is now %s, want %s", i, tree, want)
		}
	}
	d.Reset()
	if _, err := d.Parse("$sTB"); err == nil || first.Error() != message {
		t.Errorf("an error changed from %q to %q", message, first)
	}
}

func TestNoAllocationPerName(t *testing.T) {
	var d demangle.Demangler
	var text []byte
	for _, name := range []string{samples[0].name, samples[4].name, samples[5].name, samples[9].name, "$sTB", "main"} {
		allocations := testing.AllocsPerRun(1000, func() {
			d.Reset()
			if tree, err := d.Parse(name); err == nil {
				text, _ = demangle.Options{}.Append(text[:0], tree)
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

// doubling returns a name whose type has two references to the one before, times over.
func doubling(times int) string {
	name := "$s1m1PV" + "ACyS2iG"
	for i := 3; i < 3+times; i++ {
		name += "ACyA2" + string(rune('A'+i)) + "G"
	}
	return name
}

func TestLimits(t *testing.T) {
	long := "9000" + strings.Repeat("w", 9000)
	for what, c := range map[string]struct {
		name  string
		cause demangle.Cause
	}{
		"long name":        {"$s" + strings.Repeat("y", demangle.MaxNameLength), demangle.ErrTooLarge},
		"deep type":        {"$sSi" + strings.Repeat("Sg", 100_000), demangle.ErrTooDeep},
		"deep context":     {"$s1m" + strings.Repeat("1aV", 100_000), demangle.ErrTooDeep},
		"deep binding":     {"$s1m" + strings.Repeat("1aV", 5000) + "y" + strings.Repeat("_", 4999) + "G", demangle.ErrTooDeep},
		"exponential text": {doubling(22), demangle.ErrTooLarge},
		"repeated nodes":   {"$s" + strings.Repeat("S2048i", 100_000), demangle.ErrTooLarge},
		"repeated words":   {"$s" + long + "0" + strings.Repeat("a", 100_000) + "A0", demangle.ErrTooLarge},
		"repeated text":    {"$s" + long + "A2048A", demangle.ErrTooLarge},
		"repeated copies":  {"$s9000" + strings.Repeat("p", 9000) + strings.Repeat("AAoi", 100_000), demangle.ErrTooLarge},
	} {
		if _, err := demangle.ToString(c.name, demangle.Options{}); !errors.Is(err, c.cause) {
			t.Errorf("%s: got %v, want %v", what, err, c.cause)
		}
	}
	if _, err := demangle.ToString("$sSi"+strings.Repeat("Sg", 500), demangle.Options{}); err != nil {
		t.Errorf("within the limits: %v", err)
	}
}

func tree(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}

func TestSharedTreeThatPrintsNothingIsBounded(t *testing.T) {
	n := tree(demangle.TypeList)
	for range 100 {
		n = tree(demangle.TypeList, n, n)
	}
	if text, err := (demangle.Options{}).Append([]byte("kept"), n); !errors.Is(err, demangle.ErrTooLarge) || string(text) != "kept" {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := demangle.AppendTree(nil, n); !errors.Is(err, demangle.ErrTooLarge) {
		t.Errorf("AppendTree: got %v", err)
	}
}

// Every kind, and some that do not exist, is printed with children of the wrong shape.
func TestMalformedTreesGiveErrors(t *testing.T) {
	for kind := range demangle.Kind(500) {
		cycle := tree(kind, nil)
		cycle.Children[0] = cycle
		fillers := []*demangle.Node{nil, tree(demangle.Type), tree(kind), {Kind: demangle.Index, Index: 1 << 63}, cycle}
		for _, filler := range fillers {
			for n := tree(kind); len(n.Children) < 6; n.Children = append(n.Children, filler) {
				for _, opts := range []demangle.Options{{}, {Simplified: true}} {
					if text, err := opts.Append(nil, n); err != nil && len(text) > 0 {
						t.Fatalf("%v: both %q and %v", kind, text, err)
					}
				}
			}
		}
	}
	for _, n := range []*demangle.Node{nil, tree(0), tree(60000), tree(demangle.Structure), tree(demangle.Getter, nil)} {
		if got, want := n.String(), "<malformed parse tree>"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestKindNames(t *testing.T) {
	for kind, want := range map[demangle.Kind]string{
		0: "Kind(0)", demangle.AccessibleFunctionRecord: "AccessibleFunctionRecord",
		demangle.Module: "Module", demangle.WillSet: "WillSet", 60000: "Kind(60000)",
	} {
		if kind.String() != want {
			t.Errorf("got %s, want %s", kind, want)
		}
	}
}

// FuzzParse checks that a reused Demangler agrees with a new one, which it would not if
// one name could damage the trees that all names share.
func FuzzParse(f *testing.F) {
	for _, s := range samples {
		f.Add(s.name)
	}
	var reused demangle.Demangler
	f.Fuzz(func(t *testing.T, name string) {
		reused.Reset()
		again, errAgain := reused.Parse(name)
		fresh, err := demangle.Parse(name)
		if (err == nil) != (errAgain == nil) || (err == nil) != (fresh != nil) || fresh.String() != again.String() {
			t.Fatalf("got %v, %v and then %v, %v", fresh, err, again, errAgain)
		}
		if text := textOrName(name, demangle.Options{Simplified: true}); len(text) > demangle.MaxOutput {
			t.Fatalf("%d bytes of text", len(text))
		}
		if _, err := demangle.AppendTree(nil, fresh); fresh != nil && errors.Is(err, demangle.ErrMalformed) {
			t.Fatal("the tree has a hole")
		}
	})
}
