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
		r := &Report{Totals: []Count{{Name: totalSize, Old: 1000, New: c.size}}, Changes: []Change{{Aspect: Size, Regression: true}}}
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
