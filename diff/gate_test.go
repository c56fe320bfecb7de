package diff

import "testing"

func TestParseGates(t *testing.T) {
	for word, want := range map[string]Gate{
		"abi": {Aspect: ABI}, "layout=3": {Layout, 3, false}, "cost=10": {Cost, 10, false}, "cost=5%": {Cost, 5, true},
		"size=0.5%": {Size, 0.5, true}, "size=4096": {Size, 4096, false}, "size=1.5KiB": {Size, 1536, false}, "size=2 MB": {Size, 2e6, false},
	} {
		if got, err := ParseGates([]string{word}); err != nil || got[0] != want {
			t.Errorf("%q gives %v, %v; want %v", word, got, err, want)
		}
	}
	for _, word := range []string{
		"", "speed", "declaration", "size=", "size=-1", "size=NaN", "size=Inf%", "size=1e3", "size=2%%", "size=1.2.3%", "size=1.5",
		"size=3 pages", "cost=1KiB", "abi=1%",
	} {
		if got, err := ParseGates([]string{word}); err == nil {
			t.Errorf("%q gives %v", word, got)
		}
	}
	if _, err := ParseGates([]string{"size", "size=1%"}); err == nil {
		t.Error("one gate may have two allowances")
	}
}

func TestGateAtItsLimit(t *testing.T) {
	for _, c := range []struct {
		size   int64
		unseen string
		want   Outcome
	}{{1020, "", Passed}, {1021, "", Tripped}, {1020, "damage", Unchecked}, {1021, "damage", Tripped}} {
		r := &Report{Totals: []Count{{Name: totalSize, Old: 1000, New: c.size}}, Changes: []Change{{Aspect: Size, Kind: fileGrew}}}
		for _, gate := range []Gate{{Size, 2, true}, {Size, 20, false}} {
			if got := gate.judge(r, c.unseen); got.Outcome != c.want {
				t.Errorf("%v on %+v: %+v", gate, c, got)
			}
		}
	}
}

func TestGatesSeeWhatTheLimitCuts(t *testing.T) {
	r := newReport("", "")
	r.Changes = []Change{{Aspect: Declaration}, {Aspect: Layout, Regression: true}, {Aspect: Layout, Regression: true, Breaks: true}, {Aspect: Layout}}
	r.finish(Options{Limit: 1, Gates: []Gate{{Aspect: Layout, Allowance: 1}}}, nil)
	if !r.Has(Tripped) || len(r.Changes) != 2 || !r.Changes[0].Breaks || r.Rest[0] != (Rest{Layout, 2, 1}) {
		t.Errorf("%+v", r)
	}
}

func TestGrowthIsARegressionOnlyBeyondABudget(t *testing.T) {
	for gates, want := range map[string]bool{"abi": false, "size=20%": false, "size=5%": true} {
		r := newReport("", "")
		r.Totals, r.Changes = []Count{{Name: totalSize, Old: 100, New: 110}}, []Change{sizeChange(fileLevel, "the file", 100, 110)}
		parsed, _ := ParseGates([]string{gates})
		if r.finish(Options{Gates: parsed}, nil); r.Changes[0].Regression != want {
			t.Errorf("with %s: %+v", gates, r.Changes[0])
		}
	}
}

func TestSizesComeLastAndByLevel(t *testing.T) {
	r := newReport("", "")
	r.Changes = []Change{
		sizeChange(otherLevel, "[padding]", 0, 900), sizeChange(typeLevel, "App.Small", 0, 1), sizeChange(typeLevel, "App.Large", 0, 2),
		sizeChange(moduleLevel, "App", 0, 1), {Aspect: Declaration, Subject: "App.f()"},
	}
	r.finish(Options{Limit: 4}, nil)
	var got string
	for _, c := range r.Changes {
		got += c.Subject + " "
	}
	if got != "App.f() App App.Large [padding] " || r.Rest[0] != (Rest{Size, 1, 0}) {
		t.Errorf("%s, and %+v", got, r.Rest)
	}
}

func TestAShareOfNoScoreIsUnchecked(t *testing.T) {
	r := &Report{Changes: []Change{{Aspect: Cost, Regression: true, weight: 1, worse: 1}}}
	for gate, want := range map[Gate]Outcome{{Cost, 5, true}: Unchecked, {Cost, 0, true}: Tripped, {Cost, 0, false}: Tripped} {
		if got := gate.judge(r, "only indirect calls are counted"); got.Outcome != want {
			t.Errorf("%v: %+v, want %s", gate, got, want)
		}
	}
}
