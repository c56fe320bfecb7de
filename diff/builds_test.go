package diff_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/diff"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
)

func costsSource(t *testing.T) string {
	t.Helper()
	source, err := os.ReadFile("testdata/costs.swift")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// costsPair returns the two builds of testdata/costs.swift. Their source files have
// different names, and so do their private symbols.
func costsPair(t *testing.T, target testenv.Target) (older, newer testenv.Fixture) {
	t.Helper()
	older = testenv.Fixture{Text: map[string]string{"old.swift": costsSource(t)}, Target: target, Kind: testenv.Library, Optimize: true, Debug: true}
	newer = older
	newer.Text, newer.Flags = map[string]string{"new.swift": costsSource(t)}, []string{"-D", "NEW"}
	return older, newer
}

func diffFiles(t *testing.T, older, newer string, gates ...string) *diff.Report {
	t.Helper()
	parsed, err := diff.ParseGates(gates)
	if err != nil {
		t.Fatal(err)
	}
	r, err := diff.Builds(opened.Program(t, older), opened.Program(t, newer), diff.Options{Gates: parsed})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func diffFixtures(t *testing.T, older, newer testenv.Fixture, gates ...string) *diff.Report {
	t.Helper()
	return diffFiles(t, testenv.Build(t, older), testenv.Build(t, newer), gates...)
}

func changeTo(t *testing.T, r *diff.Report, aspect diff.Aspect, subject string) diff.Change {
	t.Helper()
	i := slices.IndexFunc(r.Changes, func(c diff.Change) bool { return c.Aspect == aspect && strings.HasPrefix(c.Subject, subject) })
	if i < 0 {
		t.Errorf("no change in %s to %s", aspect, subject)
		return diff.Change{}
	}
	return r.Changes[i]
}

func costRegressions(r *diff.Report) (subjects []string) {
	for _, c := range r.Changes {
		if c.Aspect == diff.Cost && c.Regression {
			name, _, _ := strings.Cut(c.Subject, "(")
			subjects = append(subjects, name)
		}
	}
	slices.Sort(subjects)
	return subjects
}

func TestCosts(t *testing.T) {
	regressions := []struct{ function, count, text, line string }{
		{"App.Counter.checksInLoop", "exclusivity", "in loops 0 → 1", "// the check"},
		{"App.allocatesInLoop", "alloc", "alloc in loops 0 → 1", "// the array"},
		{"App.boxesEnum", "alloc", "box for App.Token", "func boxesEnum"},
		{"App.casts", "cast", "App.Shape", "// the cast"},
		{"App.changesSignature", "witness_call", "witness_call 0 → 1", "any Shape"},
		{"App.loopsOverNewHelper", "alloc", "alloc 0 → 1 in loops", "func loopsOverNewHelper"},
		{"App.losesSpecialisation", "witness_call", "calls App.doubled<A where A: App.Shape>(A) -> Swift.Int unspecialised", "func losesSpecialisation"},
	}
	lines := strings.Split(costsSource(t), "\n")
	for _, target := range testenv.ThinTargets() {
		t.Run(target.String(), func(t *testing.T) {
			if target != testenv.LinuxAMD64 {
				testenv.Slow(t)
			}
			older, newer := costsPair(t, target)
			r := diffFixtures(t, older, newer)
			var want []string
			for _, w := range regressions {
				want = append(want, w.function)
				c := changeTo(t, r, diff.Cost, w.function)
				if len(c.Counts) == 0 || c.Counts[0].Name != w.count || !strings.Contains(c.Text, w.text) {
					t.Errorf("%s: %q, want %s first, and %q", w.function, c.Text, w.count, w.text)
				}
				if c.Source == nil || !strings.HasSuffix(c.Source.File, "new.swift") || !strings.Contains(lines[c.Source.Line-1], w.line) {
					t.Errorf("%s is at %v, want the line with %q", w.function, c.Source, w.line)
				}
			}
			if got := costRegressions(r); !slices.Equal(got, want) {
				t.Errorf("the regressions are %q, want %q", got, want)
			}
			for function, kind := range map[string]string{
				"App.inlines": "cost_moved", "App.outlines": "cost_moved", "App.improves": "cost_shrank",
				"App.added": "function_added", "App.renamedBefore": "function_removed", "App.tripled": "function_added",
			} {
				if c := changeTo(t, r, diff.Cost, function); c.Kind != kind {
					t.Errorf("%s: %s (%s), want %s", function, c.Kind, c.Text, kind)
				}
			}
			for _, c := range r.Changes {
				if strings.Contains(c.Subject, "hidden") || c.Aspect == diff.Cost && strings.Contains(c.Subject, "renumbersClosures") {
					t.Errorf("a name alone made a change: %s %s", c.Subject, c.Text)
				}
			}
		})
	}
}

func TestGatesOnBuilds(t *testing.T) {
	older, newer := costsPair(t, testenv.LinuxAMD64)
	for gate, want := range map[string]diff.Outcome{
		"abi": diff.Tripped, "abi=100": diff.Passed, "layout": diff.Tripped, "layout=100": diff.Passed,
		"cost": diff.Tripped, "cost=6": diff.Tripped, "cost=100": diff.Passed, "cost=5%": diff.Tripped, "cost=900%": diff.Passed,
		"size": diff.Tripped, "size=0.5%": diff.Tripped, "size=50%": diff.Passed, "size=100": diff.Tripped, "size=1MiB": diff.Passed,
	} {
		if got := diffFixtures(t, older, newer, gate).Verdicts[0]; got.Outcome != want {
			t.Errorf("%s %s: %s; want %s", gate, got.Outcome, got.Reason, want)
		}
	}
	if got := diffFixtures(t, newer, older, "size").Verdicts[0]; got.Outcome != diff.Passed {
		t.Errorf("a file that shrank: %+v", got)
	}
}

func TestAnArraysGrowthCountsOnce(t *testing.T) {
	build := func(body string) testenv.Fixture {
		text := "public func fill(_ all: inout [Double], _ n: Int) { for i in 0..<n { " + body + " } }"
		return testenv.Fixture{Text: map[string]string{"App.swift": text}, Kind: testenv.Library, Optimize: true}
	}
	r := diffFixtures(t, build("_ = i"), build("all.append(Double(i))"))
	c := changeTo(t, r, diff.Cost, "App.fill(")
	// One makes the array unique before the loop, and the other makes room in it.
	if !c.Regression || c.Counts[0].Name != "alloc" || c.Counts[0].New > 2 || !strings.Contains(c.Text, "an array buffer for [Swift.Double]") {
		t.Errorf("%+v", c)
	}
}

func TestSizesAreThoseOfTheFiles(t *testing.T) {
	older, newer := costsPair(t, testenv.LinuxAMD64)
	r := diffFixtures(t, older, newer)
	var growth, byModule int64
	for sign, path := range map[int64]string{-1: r.Old, 1: r.New} {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		growth += sign * info.Size()
	}
	for _, c := range r.Changes {
		if strings.HasPrefix(c.Kind, "module_") || strings.HasPrefix(c.Kind, "other_") {
			byModule += *c.New - *c.Old
		}
	}
	if r.Totals[0].Growth() != growth || byModule != growth {
		t.Errorf("the total grew by %d and the modules by %d, but the file by %d", r.Totals[0].Growth(), byModule, growth)
	}
	if c := changeTo(t, r, diff.Size, "App.added("); c.Kind != "function_grew" || *c.Old != 0 {
		t.Errorf("a new function: %s %s", c.Kind, c.Text)
	}
}

func TestStrippedBuildsAreComparedInSum(t *testing.T) {
	older, _ := costsPair(t, testenv.LinuxAMD64)
	stripped := older
	stripped.Strip = true
	r := diffFixtures(t, stripped, older, "abi", "layout", "cost", "size")
	for _, v := range r.Verdicts {
		if (v.Outcome == diff.Tripped) != (v.Aspect == diff.Size) {
			t.Errorf("keeping the symbols: %+v", v)
		}
	}
}

func TestSameSourceUnderOtherNames(t *testing.T) {
	older, newer := costsPair(t, testenv.LinuxAMD64)
	// An executable also holds its module, with the paths of the sources.
	program := testenv.Fixture{Text: map[string]string{"a.swift": "print(1)"}, Optimize: true, Debug: true}
	moved := program
	moved.Text = map[string]string{strings.Repeat("a longer name ", 10) + ".swift": "print(1)"}
	r := diffFixtures(t, program, moved, "abi", "layout", "cost", "size")
	if r.Totals[0].Growth() == 0 {
		t.Error("the name left no trace in the size, so this proves nothing")
	}
	if len(r.Changes) > 0 || r.Has(diff.Tripped) || r.Has(diff.Unchecked) {
		t.Errorf("changes %+v, gates %+v", r.Changes, r.Verdicts)
	}

	want := costRegressions(diffFixtures(t, older, newer))
	older.Module = "Was"
	r = diffFixtures(t, older, newer)
	if got := costRegressions(r); !slices.Equal(got, want) {
		t.Errorf("with the module renamed, the regressions are %q, want %q", got, want)
	}
	changeTo(t, r, diff.Layout, "App.Token")
	for _, c := range r.Changes {
		if strings.Contains(c.Subject, "Square") && c.Aspect != diff.ABI && c.Aspect != diff.Size {
			t.Errorf("with the module renamed: %s %s", c.Subject, c.Text)
		}
	}
}

func TestBytesOutsideSectionsCount(t *testing.T) {
	data, err := os.ReadFile("../examples/shop")
	if err != nil {
		t.Fatal(err)
	}
	padded := filepath.Join(t.TempDir(), "shop")
	if err := os.WriteFile(padded, append(data, make([]byte, 100)...), 0o644); err != nil {
		t.Fatal(err)
	}
	if r := diffFiles(t, "../examples/shop", padded, "size=99"); !r.Has(diff.Tripped) {
		t.Errorf("100 more bytes: %+v", r.Verdicts)
	}
}

func TestHaskellCosts(t *testing.T) {
	testenv.Slow(t)
	build := func(body string) string {
		return testenv.BuildHaskell(t, testenv.Haskell{Flags: []string{"-O"}, Text: map[string]string{
			"Lib.hs":  "module Lib where\n{-# NOINLINE pair #-}\npair :: Int -> Maybe Int\npair n = " + body + "\n",
			"Main.hs": "import Lib\nmain :: IO ()\nmain = print (pair 1)\n",
		}})
	}
	r := diffFiles(t, build("Just n"), build("Just (n * n + 1)"))
	if got := costRegressions(r); !slices.Equal(got, []string{"Lib.pair"}) {
		t.Errorf("the regressions are %q, want the new thunk's function", got)
	}
}

func TestAReportOutlivesItsPrograms(t *testing.T) {
	var programs []*program.Program
	for _, text := range []string{"int kept(void) { return 1; } int gone(void) { return 2; }", "int kept(void) { return 1; }"} {
		path := testenv.Build(t, testenv.Fixture{Text: map[string]string{"kit.c": text}, Kind: testenv.Library})
		p, err := program.Open(path, image.Options{})
		if err != nil {
			t.Fatal(err)
		}
		programs = append(programs, p)
	}
	r, err := diff.Builds(programs[0], programs[1], diff.Options{})
	if err := errors.Join(err, programs[0].Close(), programs[1].Close()); err != nil {
		t.Fatal(err)
	}
	if c := changeTo(t, r, diff.ABI, "gone"); !c.Breaks {
		t.Errorf("%+v", c)
	}
}
