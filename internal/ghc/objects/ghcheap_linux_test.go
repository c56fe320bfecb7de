package objects_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/objects"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
)

func TestClosuresAgreeWithGHCHeap(t *testing.T) {
	for _, ghc := range testenv.GHCs() {
		t.Run(ghc.String(), func(t *testing.T) {
			program := testenv.Start(t, testenv.BuildHaskell(t, testenv.Haskell{
				Sources: []string{"testdata/Described.hs"}, GHC: ghc, Flags: []string{"-O", "-rtsopts"}, Strip: true,
			}), []string{"GHCRTS=-A64m"})
			if len(program.Lines) < 80 {
				t.Fatalf("ghc-heap described only %d closures", len(program.Lines))
			}
			p, err := process.Snapshot(program.PID, process.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer p.Close()
			rt, err := closure.New(p)
			if err != nil {
				t.Fatal(err)
			}
			language, err := objects.Find(rt)
			if err != nil {
				t.Fatal(err)
			}
			g, err := graph.Link(language, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range program.Lines {
				compareWithGHCHeap(t, g, strings.Fields(line))
			}
		})
	}
}

// compareWithGHCHeap takes a closure's address, size, kind and pointers.
func compareWithGHCHeap(t *testing.T, g *graph.Graph, want []string) {
	address, err := strconv.ParseUint(want[0], 0, 64)
	if err != nil {
		t.Fatal(err)
	}
	object := g.At(address)
	if object == graph.None {
		t.Errorf("found no closure for %s", want)
		return
	}
	got := []string{want[0], strconv.FormatUint(g.Size(object), 10), g.Type(object).Name}
	for _, edge := range g.Edges(object) {
		got = append(got, fmt.Sprintf("%#x", g.Address(edge.To)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
