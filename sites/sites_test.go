package sites_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

func open(t testing.TB, path string) (*program.Program, *sites.Finder, []image.Function) {
	t.Helper()
	p, err := program.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	finder, err := sites.NewFinder(p)
	if err != nil {
		t.Fatal(err)
	}
	functions, err := p.Functions()
	if err != nil {
		t.Fatal(err)
	}
	return p, finder, functions
}

// byFunction gathers the sites of each top-level function of the fixture, with those
// of its closures and of its parts after an await.
func byFunction(t *testing.T, fixture testenv.Fixture) map[string][]sites.Site {
	_, finder, _ := open(t, testenv.Build(t, fixture))
	fixture.Strip = false
	named, _, functions := open(t, testenv.Build(t, fixture))
	table, err := named.Table()
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]sites.Site{}
	for _, fn := range functions {
		for _, symbol := range table.StartingAt(fn.Address) {
			if rest, ok := strings.CutPrefix(symbol.Name, "$s3App"); ok && !finder.IsHelper(fn) {
				var length int
				_, _ = fmt.Sscanf(rest, "%d", &length) // A name without one matches nothing.
				name := strings.TrimLeft(rest, "0123456789")
				name = name[:min(length, len(name))]
				found[name] = append(found[name], finder.Sites(fn)...)
			}
		}
	}
	return found
}

// expected follows from the source of testdata/costs.swift.
var expected = []struct {
	function string
	kind     sites.Kind
	text     string // The start of the site's.
	loops    int
}{
	{"makeObject", sites.Alloc, "allocates App.Node, 32 bytes", 0},
	{"makeGeneric", sites.Alloc, "allocates App.Cell<Swift.Int>", 0},
	{"makeGeneric", sites.Metadata, "looks up the metadata of App.Cell<Swift.Int>", 0},
	{"makeUnspecialised", sites.Alloc, "allocates App.Cell<A>", 0},
	{"makeArray", sites.Alloc, "allocates an array buffer for [Swift.Int]", 0},
	{"makeClosure", sites.Alloc, "allocates a closure context for (App.Node, Swift.Int), 32 bytes", 0},
	{"makeExistential", sites.Alloc, "allocates an existential box for App.Wide, 48 bytes", 0},
	{"mutateExistential", sites.Alloc, "allocates an existential box for any App.Resizable, if it is shared", 0},
	{"boxGeneric", sites.Alloc, "allocates an existential box for A", 0},
	{"makeError", sites.Alloc, "allocates an error box for App.Failure", 0},
	{"makeIndirect", sites.Alloc, "allocates a box for (Swift.Int, App.Tree), 32 bytes", 0},
	{"callMethod", sites.VTableCall, "vtable call, slot 7: Node.visit()", 0},
	{"callWitness", sites.WitnessCall, "witness call, slot 1", 0},
	{"callGeneric", sites.WitnessCall, "witness call, slot 1", 0},
	{"callClosure", sites.ClosureCall, "closure call", 0},
	{"callModify", sites.VTableCall, "vtable call, slot 2: Node.value.modify", 0},
	{"callModify", sites.ClosureCall, "resumes a coroutine", 0},
	{"callAsync", sites.VTableCall, "vtable call, slot 8: Node.load()", 0},
	{"callAsyncClosure", sites.ClosureCall, "closure call", 0},
	{"callC", sites.UnknownCall, "indirect call", 0},
	{"copyGeneric", sites.ValueWitness, "value witness call: initializeWithCopy of A", 0},
	{"copyPayload", sites.Retain, "retains a string's or collection's storage", 0},
	{"castProtocol", sites.Cast, "casts to App.Drawable", 0},
	{"access", sites.Exclusivity, "checks exclusive access", 0},
	{"nestedLoops", sites.VTableCall, "vtable call, slot 7: Node.visit()", 2},
	{"nestedLoops", sites.ClosureCall, "closure call", 1},
	{"jumpTable", sites.VTableCall, "vtable call, slot 3: Node.next.getter", 0},
}

func TestFixture(t *testing.T) {
	for _, target := range testenv.ThinTargets() {
		for _, optimize := range []bool{true, false} {
			for _, strip := range []bool{false, true} {
				t.Run(fmt.Sprintf("%v,optimize=%v,strip=%v", target, optimize, strip), func(t *testing.T) {
					if target != testenv.LinuxAMD64 && target != testenv.MacARM64 {
						testenv.Slow(t)
					}
					checkFixture(t, byFunction(t, testenv.Fixture{
						Sources: []string{"testdata/costs.swift"}, Target: target, Kind: testenv.Library, Optimize: optimize, Strip: strip,
					}), strip)
				})
			}
		}
	}
}

func checkFixture(t *testing.T, found map[string][]sites.Site, isStripped bool) {
	for _, want := range expected {
		if !slices.ContainsFunc(found[want.function], func(s sites.Site) bool {
			return s.Kind == want.kind && strings.HasPrefix(s.Text, want.text) && s.LoopDepth == want.loops
		}) {
			t.Errorf("%s: no %q in %d loops among %+v", want.function, want.text, want.loops, found[want.function])
		}
	}
	for function, all := range found {
		for _, s := range all {
			// A jump table and an async function's return are no calls.
			if s.Kind == sites.UnknownCall && function != "callC" {
				t.Errorf("%s: an unknown call at %v", function, s.Address)
			}
			if s.Kind == sites.ClosureCall && function == "callAsync" {
				t.Errorf("%s: %q at %v", function, s.Text, s.Address)
			}
			if s.Kind == sites.WitnessCall && !isStripped && function != "mutateExistential" && s.Member != "Drawable.draw()" {
				t.Errorf("%s: a witness call of %q", function, s.Member)
			}
		}
	}
	if !slices.ContainsFunc(found["copyPayload"], func(s sites.Site) bool { return s.Via != "" }) {
		t.Error("copyPayload: its outlined copy is not folded in")
	}
}

// At -O, all that is left of these is a call of a specialisation, and a load from a buffer.
func TestArrays(t *testing.T) {
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.MacARM64} {
		found := byFunction(t, testenv.Fixture{Sources: []string{"testdata/costs.swift"}, Target: target, Kind: testenv.Library, Optimize: true})
		for function, want := range map[string]string{
			"mapArray":     "allocates an array buffer for [Swift.Float], if it is full or shared",
			"visitElement": "vtable call, slot 7: Node.visit()",
		} {
			if !slices.ContainsFunc(found[function], func(s sites.Site) bool { return s.Text == want }) {
				t.Errorf("%v: %s has no %q among %+v", target, function, want, found[function])
			}
		}
	}
}

func TestStaticRuntime(t *testing.T) {
	testenv.Slow(t)
	fixture := testenv.Fixture{
		Sources: []string{"testdata/costs.swift"}, Text: map[string]string{"main.swift": "print(makeObject())"}, StaticStdlib: true,
	}
	if _, finder, _ := open(t, testenv.Build(t, fixture)); finder.Blind() != "" {
		t.Errorf("with symbols: %s", finder.Blind())
	}
	if found := byFunction(t, fixture)["makeObject"]; len(found) != 1 || found[0].Type != "App.Node" {
		t.Errorf("makeObject: %+v", found)
	}
	fixture.Strip = true
	if _, finder, _ := open(t, testenv.Build(t, fixture)); finder.Blind() == "" {
		t.Error("a stripped static runtime is not reported")
	}
}

func TestRealProgram(t *testing.T) {
	_, finder, functions := open(t, testenv.CorpusFile(t, "ExpoModulesCore-release"))
	count, typed, selectors := map[sites.Kind]int{}, 0, 0
	for _, fn := range functions {
		if finder.IsHelper(fn) {
			continue
		}
		for _, s := range finder.Sites(fn) {
			if count[s.Kind]++; s.Kind == sites.Alloc && s.Type != "" {
				typed++
			} else if s.Kind == sites.ObjCSend && s.Member != "" {
				selectors++
			}
		}
	}
	t.Logf("%v; %d allocations typed, %d selectors", count, typed, selectors)
	const swiftKinds = 13
	if len(count) != swiftKinds {
		t.Errorf("sites of %d kinds, want all %d", len(count), swiftKinds)
	}
	if 10*selectors < 9*count[sites.ObjCSend] {
		t.Errorf("%d of %d sends have a selector", selectors, count[sites.ObjCSend])
	}
}

func BenchmarkSwiftlint(b *testing.B) {
	path := testenv.CorpusFile(b, "swiftlint")
	for b.Loop() {
		_, finder, functions := open(b, path)
		for _, fn := range functions {
			if !finder.IsHelper(fn) {
				finder.Sites(fn)
			}
		}
	}
}
