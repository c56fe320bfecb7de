package diff

import (
	"os"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

func TestDeclarations(t *testing.T) {
	older, newer := kit(testenv.Fixture{Strip: true}, true)
	assertChanges(t, shapeChanges(t, older, newer), `
		AddedType added
		Appended.new added
		Counted.hidden changed
		Defaulted.two() added added
		Demanding.two() added
		Extended.two() added
		Frozen.extra added
		FrozenInserted.new added
		Grows.d added
		Inserted.new added
		Internal.extra added
		Large.first added
		Object.extra added
		Opaque.more added
		Orphan changed
		Part.extra added
		Payload.b changed
		Plain: Kit.Marked added
		Recoded.some changed
		RemovedType removed
		Renamed.after added
		Renamed.before removed
		RetainsMore.y changed
		Retyped.hidden changed
		Shrinks.hidden removed
		Twin.y added
		Unmarked: Kit.Marked removed
		added() added
		hidden() removed
		removed() removed
		retyped(_:) changed
	`, Declaration)
}

func TestStrippingChangesNoShape(t *testing.T) {
	for _, evolution := range []bool{false, true} {
		full, _ := kit(testenv.Fixture{}, evolution)
		stripped, _ := kit(testenv.Fixture{Strip: true}, evolution)
		assertChanges(t, shapeChanges(t, full, stripped), "", ABI, Layout, Declaration)
		assertChanges(t, shapeChanges(t, stripped, full), "", ABI, Layout, Declaration)
	}
}

// Other file names give other discriminators, and here the other link order too.
func TestTheSameSourceHasTheSameShape(t *testing.T) {
	first, _ := kit(testenv.Fixture{}, false)
	second := first
	second.Sources, second.Text = nil, map[string]string{}
	second.Flags = []string{"-Xfrontend", "-g", "-Xfrontend", "-enable-anonymous-context-mangled-names"} // What -g passes.
	for i, name := range []string{"Z.swift", "A.swift"} {
		text, err := os.ReadFile(first.Sources[i])
		if err != nil {
			t.Fatal(err)
		}
		second.Text[name] = "// A comment.\n" + string(text)
	}
	assertChanges(t, shapeChanges(t, first, second), "", ABI, Layout, Declaration)
}

func TestObjectiveCShapes(t *testing.T) {
	older := testenv.Fixture{Sources: []string{"testdata/shapes/Classes.m"}, Target: testenv.MacARM64, Kind: testenv.Library}
	newer := older
	newer.CFlags = []string{"-DNEW"}
	assertChanges(t, shapeChanges(t, older, newer), `
		Gone export_removed+! removed
		gone_function export_removed+!
		Widget size_grew+ field_moved+
		Widget.extra added
		-[Widget added] added
		-[Widget removed] removed
		-[Widget retyped] changed
	`, ABI, Layout, Declaration)
}

func TestHaskellShapes(t *testing.T) {
	testenv.Slow(t)
	build := func(strip bool, flags ...string) *shape {
		return shapeAt(t, testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"testdata/shapes/Main.hs"}, Flags: flags, Strip: strip}))
	}
	older := build(false)
	assertChanges(t, compareShapes(older, build(false, "-DNEW")), `
		Main.Blue removed
		Main.Orange added
		Main.Green case_renumbered+
		Main.Point size_grew+ pointers_changed+ changed
	`, ABI, Layout, Declaration)
	assertChanges(t, compareShapes(older, build(true)), "", ABI, Layout, Declaration)
}

func TestTheCorpusHasItsOwnShape(t *testing.T) {
	testenv.Slow(t)
	for _, entry := range testenv.Corpus(t) {
		t.Run(entry.Name, func(t *testing.T) {
			assertChanges(t, compareShapes(shapeAt(t, entry.Path), shapeAt(t, entry.Path)), "", ABI, Layout, Declaration)
		})
	}
}

func BenchmarkReadShape(b *testing.B) {
	path := testenv.CorpusFile(b, "swiftlint")
	for b.Loop() {
		shapeAt(b, path)
	}
}
