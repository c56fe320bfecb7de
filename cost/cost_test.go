package cost_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/sites"
)

var regressions = testenv.Fixture{Sources: []string{"testdata/regressions.swift"}, Kind: testenv.Library, Optimize: true, Debug: true}

func rank(t *testing.T, fixture testenv.Fixture, opts cost.Options) *cost.Report {
	t.Helper()
	report, err := cost.Rank(opened.Program(t, testenv.Build(t, fixture)), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestManualHasEveryKind(t *testing.T) {
	manual, err := os.ReadFile("../docs/cost.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range cost.Kinds() {
		why, remedy := strings.TrimSuffix(kind.Why, "."), strings.TrimSuffix(kind.Remedy, ".")
		row := fmt.Sprintf("| `%s` | %d | %s | %s |", kind.Name, kind.Weight, why, remedy)
		if kind.Name != sites.Thunk && !strings.Contains(string(manual), row) {
			t.Errorf("docs/cost.md lacks %s", row)
		}
	}
}

func TestGrowthCountsOnce(t *testing.T) {
	fixture := testenv.Fixture{Sources: []string{"../sites/testdata/costs.swift"}, Kind: testenv.Library, Optimize: true}
	var holders []string
	for _, f := range rank(t, fixture, cost.Options{Kinds: []sites.Kind{sites.Alloc}, Sites: true}).Functions {
		if slices.ContainsFunc(f.Sites, func(s cost.Site) bool { return s.Type != nil && *s.Type == "[Swift.Float]" }) {
			holders = append(holders, f.Brief)
		}
	}
	if !slices.Equal(holders, []string{"mapArray(_:)"}) {
		t.Errorf("the array of Float is allocated by %q, want mapArray alone", holders)
	}
}

func TestRegressionsShow(t *testing.T) {
	for _, pair := range []struct {
		before, after string
		kind          sites.Kind
		loops         bool
	}{
		{"wrapSmall", "wrapGrown", sites.Alloc, false},
		{"specialised", "generic<A where A: App.Shape>", sites.WitnessCall, false},
		{"addToStructs", "addToObjects", sites.Exclusivity, true},
		{"specialised", "castToProtocol", sites.Cast, false},
		{"arrayOnce", "arrayEachTime", sites.Alloc, true},
	} {
		for name, want := range map[string]bool{pair.before: false, pair.after: true} {
			pattern := regexp.MustCompile(`^App\.` + name + `\(`)
			report := rank(t, regressions, cost.Options{Pattern: pattern, Kinds: []sites.Kind{pair.kind}, Loops: pair.loops})
			if report.Searched != 1 || report.Total.Count > 0 != want {
				t.Errorf("%s: %d sites of %s in %d functions", name, report.Total.Count, pair.kind, report.Searched)
			}
		}
	}
}

func TestLoopsRankHigher(t *testing.T) {
	report := rank(t, regressions, cost.Options{Pattern: regexp.MustCompile(`^App\.array`), Kinds: []sites.Kind{sites.Alloc}})
	if f := report.Functions; len(f) != 2 || !strings.Contains(f[0].Display, "EachTime") || f[0].Score != cost.LoopFactor*f[1].Score {
		t.Errorf("got %+v", f)
	}
}

func TestEveryGroupingAddsUp(t *testing.T) {
	want := rank(t, regressions, cost.Options{}).Total
	for _, by := range []cost.Grouping{cost.ByFunction, cost.ByLine, cost.ByType, cost.ByModule} {
		report := rank(t, regressions, cost.Options{By: by, Limit: 1})
		score := report.Rest.Score
		for _, f := range report.Functions {
			score += f.Score
		}
		for _, g := range report.Groups {
			score += g.Score
		}
		if report.Total != want || score != want.Score || score == 0 {
			t.Errorf("by %s: the rows score %d and the total is %+v, want %+v", by, score, report.Total, want)
		}
	}
}

func TestLinesAreThoseOfTheSource(t *testing.T) {
	source, err := os.ReadFile(regressions.Sources[0])
	if err != nil {
		t.Fatal(err)
	}
	first := rank(t, regressions, cost.Options{By: cost.ByLine, Kinds: []sites.Kind{sites.Alloc}}).Groups[0]
	if first.Source == nil || !strings.Contains(strings.Split(string(source), "\n")[first.Source.Line-1], "use([i, n])") {
		t.Errorf("the worst line is %s", first.Name)
	}
	if _, err := cost.Rank(opened.Program(t, "../examples/shop"), cost.Options{By: cost.ByLine}); !errors.Is(err, cost.ErrNoLines) {
		t.Errorf("without DWARF, got %v", err)
	}
}

func TestStrippingChangesNoAllocation(t *testing.T) {
	stripped := regressions
	stripped.Strip = true
	opts := cost.Options{Pattern: regexp.MustCompile(`^App\.`), Kinds: []sites.Kind{sites.Alloc, sites.Cast, sites.Exclusivity}}
	if got, want := rank(t, stripped, opts).Total.Score, rank(t, regressions, opts).Total.Score; got != want {
		t.Errorf("stripped, it scores %d, want %d", got, want)
	}
}

func TestStaticRuntime(t *testing.T) {
	testenv.Slow(t)
	fixture := testenv.Fixture{Sources: []string{"../examples/shop.swift"}, StaticStdlib: true}
	if n, known := rank(t, fixture, cost.Options{Modules: []string{"App"}}).Total.Costs.Of(sites.Alloc); n == 0 || !known {
		t.Errorf("with symbols, %d allocations", n)
	}
	fixture.Strip = true
	report := rank(t, fixture, cost.Options{})
	counts, err := json.Marshal(report.Total.Costs)
	if err != nil || report.Blind == "" || !strings.Contains(string(counts), `"alloc":null`) {
		t.Errorf("stripped, the counts are %s, blind for the reason %q; %v", counts, report.Blind, err)
	}
}

func BenchmarkRank(b *testing.B) {
	for name, path := range map[string]string{
		"swift-package": testenv.ToolchainFile(b, "swift-package"),
		"swiftlint":     testenv.CorpusFile(b, "swiftlint"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := cost.Rank(opened.Program(b, path), cost.Options{Limit: 20}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
