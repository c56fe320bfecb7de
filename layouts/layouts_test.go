package layouts_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/layouts"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/metadata"
)

func ExampleDescribe() {
	p, err := program.Open("../examples/shop-stripped", image.Options{})
	if err != nil {
		panic(err)
	}
	defer p.Close()
	report, err := layouts.Describe(p, layouts.Options{Types: []string{"Item", "(Bool, Item?)"}})
	if err != nil {
		panic(err)
	}
	for _, l := range report.Layouts {
		fmt.Println(l.Type, *l.Size, l.Reordered.Order, l.Reordered.Size)
	}
	// Output:
	// Shop.Item 32 [name cents isGift] 25
	// (Swift.Bool, Shop.Item?) 40 [1 0] 33
}

func describe(t testing.TB, p *program.Program, types ...string) *layouts.Report {
	t.Helper()
	report, err := layouts.Describe(p, layouts.Options{Types: types})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func fixture(t *testing.T) (path string, p *program.Program) {
	t.Helper()
	path = testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/main.swift", "testdata/other.swift"}})
	return path, opened.Program(t, path)
}

// The fixture prints each type's figures, and the bytes of some enum values.
func TestAgreesWithTheProgram(t *testing.T) {
	path, p := fixture(t)
	output := testenv.Output(t, path)
	for line := range strings.Lines(output) {
		words := strings.Split(strings.TrimSpace(line), "|")
		l := describe(t, p, words[0]).Layouts[0]
		if l.Size == nil {
			t.Errorf("%s has no size: %s", words[0], l.Unknown)
			continue
		}
		if len(words) == 2 {
			if got := fmt.Sprint(*l.Size, *l.Stride, *l.Alignment); got != words[1] {
				t.Errorf("%s has %s, want %s", words[0], got, words[1])
			}
			continue
		}
		var marked []string
		for _, c := range l.Enum.Cases {
			if holds(strings.Fields(words[2]), c.Pattern) && (!c.Otherwise || c.Name == words[1]) {
				marked = append(marked, c.Name)
			}
		}
		if !slices.Equal(marked, []string{words[1]}) {
			t.Errorf("the bytes of %s.%s fit the patterns of %q", words[0], words[1], marked)
		}
	}
}

func holds(bytes []string, pattern []layouts.Bits) bool {
	for _, run := range pattern {
		for i := range run.Width {
			b, _ := strconv.ParseUint(bytes[run.Offset+(run.Bit+i)/8], 10, 8)
			if b>>((run.Bit+i)%8)&1 != run.Value>>i&1 {
				return false
			}
		}
	}
	return true
}

func TestDispatch(t *testing.T) {
	_, p := fixture(t)
	report := describe(t, p, "Dog", "Puppy", "Rock", "Walker")
	dog, puppy, rock := report.Layouts[0], report.Layouts[1], report.Layouts[2]
	var got []string
	for _, slot := range dog.VTable {
		got = append(got, fmt.Sprint(slot.Name, " ", slot.IntroducedBy, " ", slot.ImplementedBy, " ", slot.OverriddenBy))
	}
	for _, entry := range report.Layouts[3].WitnessTables[0].Entries {
		got = append(got, fmt.Sprint(*entry.Offset, " ", entry.Name))
	}
	want := []string{
		"speak() App.Animal App.Dog [App.Puppy]", "rest(hours:) App.Animal App.Animal []",
		"walk(_:) App.Animal App.Animal []", "init() App.Animal App.Dog [App.Puppy]", "fetch() App.Dog App.Dog []",
		"8 Self: App.Named", "16 Self.Step: Equatable", "24 Step", "32 walk(_:)",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if *dog.CouldBeFinal || !*puppy.CouldBeFinal || rock.CouldBeFinal != nil {
		t.Errorf("could be final: Dog %v, Puppy %v, Rock %v", *dog.CouldBeFinal, *puppy.CouldBeFinal, rock.CouldBeFinal)
	}
	if legs, tricks := dog.Fields[0], dog.Fields[1]; legs.InheritedFrom != "App.Animal" || *legs.Offset != 16 || *tricks.Offset != 24 {
		t.Errorf("Dog's fields are %+v and %+v", legs, tricks)
	}
}

func TestRankedLayoutsAreInFull(t *testing.T) {
	_, p := fixture(t)
	tables := 0
	for _, ranked := range describe(t, p).Layouts {
		named := describe(t, p, ranked.Name).Layouts[0]
		if diff := cmp.Diff(named.WitnessTables, ranked.WitnessTables); diff != "" {
			t.Errorf("%s (-named +ranked):\n%s", ranked.Name, diff)
		}
		tables += len(named.WitnessTables)
	}
	if tables == 0 {
		t.Error("the fixture has no conformances")
	}
}

// Each slot's offset must lead, in the table that the compiler wrote, to its address.
func TestSlotOffsets(t *testing.T) {
	_, p := fixture(t)
	report := describe(t, p, "Puppy", "Animal")
	check := func(table memory.Address, slot *layouts.Slot) {
		if stored, err := p.Image.Pointer(table.Add(int64(*slot.Offset))); err != nil || stored.Address != *slot.Address {
			t.Errorf("%s is at %v, but its slot holds %v (%v)", slot.Name, slot.Address, stored.Address, err)
		}
	}
	types := p.Swift().Types
	puppy := types[slices.IndexFunc(types, func(c *metadata.Context) bool { return c.Name == "Puppy" })]
	for _, slot := range report.Layouts[0].VTable {
		check(p.Swift().Metadata(puppy), slot)
	}
	walker := report.Layouts[1].WitnessTables[1]
	if step := walker.Entries[2]; step.Type != "Swift.Int" {
		t.Errorf("Step is %+v", step)
	}
	p = opened.Program(t, "../examples/shop")
	priced := describe(t, p, "Item").Layouts[0].WitnessTables[0]
	check(*priced.Address, priced.Entries[0])
}

func TestNames(t *testing.T) {
	_, p := fixture(t)
	report := describe(t, p, "Key", "Key#1", "App.Key#2", "Inner", "Aminal", "Strnig", "Box")
	want := []*layouts.NameError{
		{Name: "Key", Ambiguous: true, Candidates: []string{"App.Key#1", "App.Key#2"}},
		{Name: "Inner", Ambiguous: true, Candidates: []string{"App.Box.Inner", "App.Rock.Inner"}},
		{Name: "Aminal", Candidates: []string{"App.Animal"}},
		{Name: "Strnig", Candidates: []string{"Swift.String"}},
	}
	report.Unresolved[3].Candidates = report.Unresolved[3].Candidates[:1] // the libraries have more
	if diff := cmp.Diff(want, report.Unresolved); diff != "" {
		t.Error(diff)
	}
	if first, second := *report.Layouts[0].Size, *report.Layouts[1].Size; first+second != 1+2 {
		t.Errorf("the two Keys have sizes %d and %d", first, second)
	}
	if box := report.Layouts[2]; !box.Generic || box.Size != nil || box.Unknown == "" || *box.Fields[0].Offset != 0 {
		t.Errorf("Box is %+v", box)
	}
}

func TestEveryNameAsksForItsType(t *testing.T) {
	p := opened.Program(t, testenv.ToolchainFile(t, "sourcekit-lsp"))
	all, err := layouts.Describe(p, layouts.Options{Brief: true})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, l := range all.Layouts {
		names = append(names, l.Name)
	}
	again, err := layouts.Describe(p, layouts.Options{Types: names, Brief: true})
	if err != nil || len(again.Unresolved) > 0 {
		t.Fatal(err, again)
	}
	for i, l := range again.Layouts {
		if want := all.Layouts[i]; l.Name != want.Name || !cmp.Equal(l.Footprint(), want.Footprint()) {
			t.Errorf("%s gives %s, of another size or name", want.Name, l.Name)
		}
	}
}

func TestRefusesLegacyPrograms(t *testing.T) {
	_, err := layouts.Describe(opened.Program(t, testenv.CorpusFile(t, "aperture-swift4")), layouts.Options{})
	if !errors.Is(err, layouts.ErrLegacy) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkAllAsJSON(b *testing.B) {
	path := testenv.ToolchainFile(b, "sourcekit-lsp")
	for b.Loop() {
		if err := render.JSON(io.Discard, describe(b, opened.Program(b, path))); err != nil {
			b.Fatal(err)
		}
	}
}
