package stg_test

import (
	"testing"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/internal/testenv"
)

func BenchmarkCostOfPandoc(b *testing.B) {
	path := testenv.Tool(b, "pandoc")
	for b.Loop() {
		p, _ := open(b, path)
		if _, err := cost.Rank(p, cost.Options{Limit: 20}); err != nil {
			b.Fatal(err)
		}
	}
}
