package diff_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/diff"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

// A release that has kept its symbols is larger, and costs no more to run.
func ExampleBuilds() {
	before, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer before.Close()
	after, err := program.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer after.Close()

	gates := []diff.Gate{{Aspect: diff.Layout}, {Aspect: diff.Size, Allowance: 2, Percent: true}}
	report, err := diff.Builds(before, after, diff.Options{Gates: gates})
	if err != nil {
		log.Panic(err)
	}
	for _, verdict := range report.Verdicts {
		fmt.Println(verdict.Aspect, verdict.Outcome)
	}
	// Output:
	// layout passed
	// size tripped
}
