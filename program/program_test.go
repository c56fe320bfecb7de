package program_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
)

func Example() {
	p, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	table, err := p.Table()
	if err != nil {
		log.Fatal(err)
	}
	item := p.Swift().Types[0]
	symbol := table.Containing(item.Nominal.Accessor)[0]
	fmt.Println(symbol, symbol.Recovered())
	// Output: type metadata accessor for Shop.Item true
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func closeAfter(t *testing.T, closer interface{ Close() error }) {
	t.Cleanup(func() {
		if err := closer.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestNamesAreRecoveredOnlyWhereSymbolsAreGone(t *testing.T) {
	if got := must(opened.Program(t, "../examples/shop").Recovered()); len(got) > 0 {
		t.Errorf("recovered %v from an unstripped program", got)
	}
	library := opened.Program(t, testenv.ToolchainFile(t, "libswiftCore.so"))
	table, recovered := must(library.Table()), must(library.Recovered())
	if len(recovered) == 0 {
		t.Fatal("recovered nothing from a stripped library")
	}
	for _, s := range recovered {
		if first := table.StartingAt(s.Address)[0]; !first.Recovered() {
			t.Fatalf("%s has the address of %s", s, first)
		}
	}
}

func TestSymbolWithoutSizeReachesNoFurtherThanIsKnown(t *testing.T) {
	fixture := testenv.Fixture{
		Text:   map[string]string{"data.c": "long first[4] = {1}; static long second[4] = {2}; long *use(void) { return second; }"},
		Target: testenv.MacARM64, Kind: testenv.Library,
	}
	whole := must(opened.Program(t, testenv.Build(t, fixture)).Table())
	fixture.Strip = true
	stripped := must(opened.Program(t, testenv.Build(t, fixture)).Table())
	checked := 0
	for _, s := range whole.Symbols {
		if s.Name != "first" && s.Name != "second" {
			continue
		}
		checked++
		if got := whole.Containing(s.Address + 8); len(got) != 1 || got[0].Name != s.Name {
			t.Errorf("%s + 8 is in %v", s.Name, got)
		}
		if got := stripped.Containing(s.Address + 8); len(got) > 0 {
			t.Errorf("stripped, %s + 8 is in %v", s.Name, got)
		}
	}
	if checked != 2 {
		t.Errorf("found %d of the two arrays", checked)
	}
}
