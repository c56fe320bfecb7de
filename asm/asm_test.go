package asm_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/program"
)

func list(t testing.TB, p *program.Program, q asm.Query) *asm.Report {
	t.Helper()
	listing, err := asm.Select(p, q)
	if err != nil {
		t.Fatal(err)
	}
	report, err := listing.Report()
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// facts lists all that a function's listing says, as "kind: text".
func facts(f *asm.Function) (facts []string) {
	for _, line := range f.Lines {
		for _, name := range line.Inlined {
			facts = append(facts, "inlined: "+name)
		}
		if line.Source != nil {
			facts = append(facts, "source: "+strings.TrimSpace(*line.Source))
		}
		for _, in := range line.Instructions {
			facts = append(facts, "operands: "+in.Operands, "label: "+in.Label)
			if in.Reference != nil {
				facts = append(facts, string(in.Reference.Kind)+": "+in.Reference.Text)
			}
		}
	}
	return facts
}

func TestListingsSayWhatTheSourceSays(t *testing.T) {
	wanted := map[string][]string{
		"App.short":    {"small_string: Hello"},
		"App.full":     {"small_string: fifteen letters"},
		"App.accented": {"small_string: crème brûlée"},
		"App.long":     {"string: a literal that is too long to be small"},
		"App.either":   {"string: the first of two long literals", "string: the second of two long literals"},
		"App.make":     {"operands: swift_allocObject"},
		"App.boxed":    {"symbol: demangling cache variable for type metadata for [App.Node?]"},
		"App.sum":      {"label: L1", "inlined: App.triple(Swift.Int) -> Swift.Int", "source: x * 3 // the inlined line"},
	}
	for _, target := range testenv.ThinTargets() {
		for _, kind := range []testenv.Kind{testenv.Library, testenv.Object} {
			t.Run(target.String()+map[testenv.Kind]string{testenv.Object: "-object"}[kind], func(t *testing.T) {
				if kind == testenv.Object || target == testenv.LinuxARM64 || target == testenv.MacAMD64 {
					testenv.Slow(t)
				}
				p := opened.Program(t, testenv.Build(t, testenv.Fixture{
					Sources: []string{"testdata/literals.swift"}, Target: target, Kind: kind, Optimize: true, Debug: true,
				}))
				for name, want := range wanted {
					r := list(t, p, asm.Query{Match: lookup.Name(name)})
					if len(r.Functions) != 1 {
						t.Fatalf("%s: %d functions; %v", name, len(r.Functions), r.Notes)
					}
					got := facts(r.Functions[0])
					for _, fact := range want {
						if !slices.Contains(got, fact) {
							t.Errorf("%s lacks %q in %q", name, fact, got)
						}
					}
					for _, fact := range got {
						if strings.Contains(fact, "string: ") && !slices.Contains(want, fact) {
							t.Errorf("%s has a %q that its source lacks", name, fact)
						}
					}
				}
			})
		}
	}
}

func TestSelectorStubs(t *testing.T) {
	p := opened.Program(t, testenv.CorpusFile(t, "ExpoModulesCore-release"))
	symbols, _ := p.Image.Symbols()
	stubs := 0
	for _, s := range symbols {
		if selector, ok := strings.CutPrefix(s.Name, "objc_msgSend$"); ok {
			stubs++
			if callee := p.Linkage().Callee(s.Address); callee.Symbol != "objc_msgSend" || callee.Selector != selector {
				t.Errorf("%s leads to %+v", s.Name, callee)
			}
		}
	}
	if stubs == 0 {
		t.Error("the linker named no stubs")
	}
}

func TestEachStopsAtAnError(t *testing.T) {
	listing, err := asm.Select(opened.Program(t, testenv.CorpusFile(t, "ExpoModulesCore-release")), asm.Query{})
	if err != nil {
		t.Fatal(err)
	}
	visits := 0
	err = listing.Each(func(*asm.Function) error {
		visits++
		return os.ErrClosed
	})
	if !errors.Is(err, os.ErrClosed) || visits != 1 {
		t.Errorf("%d visits, ending in %v", visits, err)
	}
}
