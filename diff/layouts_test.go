package diff

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
)

// kit returns the old and the new version of the library in testdata/shapes, built as base says.
func kit(base testenv.Fixture, evolution bool) (older, newer testenv.Fixture) {
	base.Module, base.Kind = "Kit", testenv.Library
	base.Sources = []string{"testdata/shapes/Kit.swift", "testdata/shapes/Other.swift"}
	if evolution {
		base.Flags = []string{"-enable-library-evolution"}
	}
	older, newer = base, base
	newer.Flags = slices.Concat(base.Flags, []string{"-DNEW"})
	return older, newer
}

func shapeAt(t testing.TB, path string) *shape {
	t.Helper()
	s, err := readShape([]*program.Program{opened.Program(t, path)}, program.Search{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func shapeChanges(t *testing.T, older, newer testenv.Fixture) []Change {
	t.Helper()
	return compareShapes(shapeAt(t, testenv.Build(t, older)), shapeAt(t, testenv.Build(t, newer)))
}

// assertChanges checks the changes of some aspects. Each line of want is a subject, then a kind
// for each change to it, marked with + for a regression and ! for a break.
func assertChanges(t *testing.T, changes []Change, want string, aspects ...Aspect) {
	t.Helper()
	kinds := map[string]string{}
	for _, c := range changes {
		if slices.Contains(aspects, c.Aspect) {
			kinds[c.Subject] += " " + c.Kind + map[bool]string{true: "+"}[c.Regression] + map[bool]string{true: "!"}[c.Breaks]
		}
	}
	missing := strings.FieldsFunc(want, func(r rune) bool { return r == '\n' || r == '\t' })
	var unexpected []string
	for subject, text := range kinds {
		line := strings.TrimPrefix(subject, "Kit.") + text
		if i := slices.Index(missing, line); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else {
			unexpected = append(unexpected, line)
		}
	}
	if slices.Sort(unexpected); len(missing)+len(unexpected) > 0 {
		t.Errorf("missing:\n%s\nunexpected:\n%s", strings.Join(missing, "\n"), strings.Join(unexpected, "\n"))
	}
}

const eitherWay = `
	Demanding requirement_added+!
	Frozen size_grew+! field_moved+!
	FrozenInserted case_renumbered+!
	Internal size_grew+ field_moved+
	Part size_grew+! field_moved+!
	Payload cases_changed!
	Plain.settable export_removed+!
	Recoded case_recoded+!
	RemovedType export_removed+!
	Twin size_grew+
	Unmarked: Kit.Marked export_removed+!
	Whole size_grew+! field_moved+!
	hidden() export_removed+!
	removed() export_removed+!
	retyped(_:) export_removed+!
`

const withoutEvolution = eitherWay + `
	Counted no_longer_trivial+!
	Defaulted requirement_added+!
	Generic field_moved+!
	Grows size_grew+! boxed+!
	HoldsResilient size_grew+!
	Inserted case_renumbered+!
	Large size_grew+! field_moved+!
	Object size_grew+! field_moved+! vtable_slot_moved+!
	Opaque size_grew+!
	Orphan size_shrank! superclass_removed+!
	Reordered vtable_slot_moved+!
	RetainsMore retains_changed+ fields_changed!
	Retyped fields_changed!
	Shrinks size_shrank! field_moved+!
	Swapped field_moved+!
	Turned witness_slot_moved+!
`

const withEvolution = eitherWay + `
	Counted no_longer_trivial+
	Generic field_moved+
	Grows size_grew+ boxed+
	HoldsResilient size_grew+
	Inserted case_renumbered+
	Large size_grew+ field_moved+
	Object size_grew+ field_moved+ vtable_slot_moved+
	Opaque size_grew+
	Orphan size_shrank superclass_removed+!
	Reordered vtable_slot_moved+
	RetainsMore retains_changed+
	Shrinks size_shrank field_moved+
	Swapped field_moved+
	Thawed no_longer_frozen+!
	Turned witness_slot_moved+
`

func TestLayoutsAndABI(t *testing.T) {
	builds := []struct {
		testenv.Fixture
		slow bool
	}{
		{testenv.Fixture{}, false},
		{testenv.Fixture{Strip: true}, false},
		{testenv.Fixture{Optimize: true}, true},
		{testenv.Fixture{Target: testenv.MacARM64}, true},
		{testenv.Fixture{Target: testenv.MacARM64, Optimize: true, Strip: true}, true},
	}
	for _, build := range builds {
		for evolution, want := range map[bool]string{false: withoutEvolution, true: withEvolution} {
			t.Run(fmt.Sprintf("%v,optimize=%t,strip=%t,evolution=%t", build.Target, build.Optimize, build.Strip, evolution), func(t *testing.T) {
				if build.slow {
					testenv.Slow(t)
				}
				older, newer := kit(build.Fixture, evolution)
				assertChanges(t, shapeChanges(t, older, newer), want, ABI, Layout)
			})
		}
	}
}

// Going back from the new library to the old undoes each change.
func TestChangesInReverse(t *testing.T) {
	for evolution, want := range map[bool]Change{
		false: {Subject: "Kit.Demanding", Kind: "requirement_removed"}, true: {Subject: "Kit.Thawed", Kind: "now_frozen"},
	} {
		older, newer := kit(testenv.Fixture{}, evolution)
		if !slices.ContainsFunc(shapeChanges(t, newer, older), func(c Change) bool {
			return c.Subject == want.Subject && c.Kind == want.Kind && c.Breaks
		}) {
			t.Errorf("%s has no %s that breaks callers", want.Subject, want.Kind)
		}
	}
}

// The oracle: a client that was linked against the old library, run against the new.
func TestBreaksAreThoseOfARealClient(t *testing.T) {
	testenv.Slow(t)
	for _, evolution := range []bool{false, true} {
		t.Run(fmt.Sprint("evolution=", evolution), func(t *testing.T) {
			older, newer := kit(testenv.Fixture{}, evolution)
			client := testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/shapes/Client.swift"}, Libraries: []testenv.Fixture{older}})
			works := func(library testenv.Fixture, subject string) bool {
				cmd := exec.CommandContext(t.Context(), client, subject)
				cmd.Dir = t.TempDir()
				cmd.Env = append(os.Environ(), "SWIFT_BACKTRACE=enable=no", "LD_LIBRARY_PATH="+filepath.Dir(testenv.Build(t, library)))
				return cmd.Run() == nil
			}
			breaks := map[string]bool{}
			for _, c := range shapeChanges(t, older, newer) {
				breaks[c.Subject] = breaks[c.Subject] || c.Breaks
			}
			subjects := strings.Split(strings.TrimSpace(testenv.Output(t, client)), "\n")
			for _, subject := range subjects {
				if !works(older, subject) {
					t.Errorf("%s does not work with the old library", subject)
				} else if broke := !works(newer, subject); broke != breaks["Kit."+subject] {
					t.Errorf("%s: the client broke: %t; reported: %t", subject, broke, !broke)
				}
			}
			t.Logf("%d uses", len(subjects))
		})
	}
}

func TestLayoutTexts(t *testing.T) {
	older, newer := kit(testenv.Fixture{}, false)
	var got []string
	for _, c := range shapeChanges(t, older, newer) {
		got = append(got, c.Subject+" "+c.Text)
	}
	for _, want := range []string{
		"Kit.Grows grew from 24 to 32 bytes",
		"Kit.Object instances grew from 24 to 32 bytes",
		"Kit.Twin grew from 8 to 16 bytes",
		"Kit.Swapped moved a from offset 0 to 8, b from offset 8 to 0",
		"Kit.Generic moved a from position 0 to 1, b from position 1 to 0",
		"Kit.Inserted renumbered b from case 1 to 2",
		"Kit.Reordered moved one() from slot 8 to 9, two() from slot 9 to 8",
		"Kit.Plain.settable lost the export `Kit.Plain.settable.modify : Swift.Int` and 1 more",
		"Kit.retyped(_:) function changed from `func retyped(_: Int) -> Int` to `func retyped(_: Int32) -> Int`",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, strings.Join(got, "\n"))
		}
	}
}
