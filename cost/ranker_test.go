package cost_test

import (
	"reflect"
	"regexp"
	"testing"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/sites"
)

func TestEarlierRankingsChangeNothing(t *testing.T) {
	p := opened.Program(t, "../examples/shop")
	ranker, err := cost.NewRanker(p)
	if err != nil {
		t.Fatal(err)
	}
	for _, opts := range []cost.Options{
		{Pattern: regexp.MustCompile("Cart")}, {Loops: true}, {Kinds: []sites.Kind{sites.Alloc}}, {Sites: true}, {By: cost.ByType},
	} {
		got, err := ranker.Rank(opts)
		if want, _ := cost.Rank(p, opts); err != nil || got.Searched == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v gave %+v and %v, but afresh %+v", opts, got, err, want)
		}
	}
}
