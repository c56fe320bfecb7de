package records_test

import (
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/size/internal/records"
)

func BenchmarkClaims(b *testing.B) {
	p := opened.Program(b, testenv.CorpusFile(b, "swiftlint"))
	records.Claims(p) // what the program keeps is read once, for every analysis
	for b.Loop() {
		records.Claims(p)
	}
}
