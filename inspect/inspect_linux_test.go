package inspect_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

func opened(t *testing.T, p *process.Process, err error) *process.Process {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func snapshot(t *testing.T, running *testenv.Running) *process.Process {
	t.Helper()
	p, err := process.Snapshot(running.PID, process.Options{})
	return opened(t, p, err)
}

func startValues(t *testing.T, strip bool) *testenv.Running {
	t.Helper()
	return testenv.Start(t, testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/values.swift"}, Strip: strip, Optimize: strip}), nil)
}

func read(p *process.Process, opts inspect.Options) (*inspect.Report, error) {
	query, err := inspect.Prepare(p, opts)
	if err != nil {
		return nil, err
	}
	return query.Run(p)
}

func mustRead(t *testing.T, p *process.Process, opts inspect.Options) *inspect.Report {
	t.Helper()
	r, err := read(p, opts)
	if err != nil {
		t.Fatalf("%+v: %v", opts, err)
	}
	return r
}

// brief spells a value on one line, without types or addresses.
func brief(v *value.Value) (text string) {
	switch {
	case v.Error != "":
		return "!"
	case v.Cycle:
		return "cycle"
	case v.Unknown != "":
		return "?"
	case v.Value != nil && v.Kind != value.Function:
		text = *v.Value
	}
	var parts []string
	for _, child := range v.Children {
		parts = append(parts, brief(child))
	}
	if v.Omitted > 0 {
		parts = append(parts, fmt.Sprint("+", v.Omitted))
	}
	if parts != nil || v.Value == nil {
		text += "(" + strings.Join(parts, " ") + ")"
	}
	return text
}

func TestGlobals(t *testing.T) {
	running := startValues(t, false)
	core, err := process.OpenCore(running.Core(t), process.CoreOptions{})
	for _, p := range []*process.Process{opened(t, core, err), snapshot(t, running)} {
		for expression, want := range map[string]string{
			"App.numbers": "(-3 18446744073709551615 1.0 0.1 1e+100 true -170141183460469231731687303715884105728)",
			"small":       "héllo", "literal": "a literal that is too long to be small", "part": "bab",
			"$s3App5pointAA5PointVvp.y": "-2.0", "secret": "(99)", "nested": "Optional(nil)",
			"tree": "fork(leaf(1) leaf(2))", "tree.right.leaf": "2",
			`ages["Bob"]`: "41", "bySuit[spades].x": "1.5", "none": "()", "primes": "(7)",
			"many": "(0 1 2 3 4 5 6 7 +992)", "many[999]": "999", "window": "(10 11 12)",
			"shapes": "((1.5 -2.0) (1 2 3 4))", "anything[0].b": "two", "anything[1]": "Swift.Int",
			"anything[2].item": "(spades)", "anything[4]": "nil", "failure.code": "404",
			"pet": "(4 Rex)", "counter": "(7)", "blobs": "( 0102ff 1415161718191a1b1c1d1e1f202122232425)",
			"stamp": "(E621E1F8-C36C-495A-93FC-0C247A3E6E5F 1970-01-02T00:00:00.25Z)", "bodies[0]": strings.Repeat("ab", 100),
			"add": "(5 five)", "keep.0": "((1.5 -2.0))", "count": "(41)",
			"ann":                  "(Ann (10 20 30) (Bob (10 20 30) cycle cycle) nil)",
			"card.owner.scores[2]": "30", "ann.friend.boss.name": "Ann", "orphan.boss": "nil",
			"App.Config.shared.item": "12", "Config.untouched": "?",
			"damaged": "(1 (!) ! ! 2)",
		} {
			r, err := read(p, inspect.Options{Expression: expression, Limits: value.Limits{Elements: 8}})
			if err != nil {
				t.Errorf("%s: %v", expression, err)
			} else if got := brief(r.Value); got != want {
				t.Errorf("%s is %s, want %s", expression, got, want)
			}
		}
		if r, err := read(p, inspect.Options{Expression: "bodies", Limits: value.Limits{Text: 4096}}); err != nil || r.Children[0].Omitted != 36 {
			t.Errorf("a Data of 100 bytes in an array does not stop at 64: %+v, %v", r, err)
		}
		for expression, want := range map[string]string{
			"small":   "Swift.String small [{ascii false} {nfc false} {count 6} {capacity 15}]",
			"literal": "Swift.String literal [{ascii true} {nfc true} {count 38} {capacity 0}]",
			"native":  "Swift.String native [{ascii true} {nfc true} {count 40} {capacity ",
			"ann":     "App.Person  [{strong 2} {unowned 1} {weak 1}]",
			"pet":     "App.Dog ", "anything[2]": "App.Box<[App.Suit]>", "anything[3]": "() -> Swift.Int",
		} {
			r := mustRead(t, p, inspect.Options{Expression: expression})
			if got := fmt.Sprint(r.Type, " ", r.Storage, " ", r.Facts); !strings.HasPrefix(got, want) {
				t.Errorf("%s is %s, want %s", expression, got, want)
			}
		}
		for _, expression := range []string{"nothing", "ann.nothing", "many[1000]", "orphan.boss.name", `ages["Cy"]`} {
			_, err := read(p, inspect.Options{Expression: expression})
			if _, ok := errors.AsType[*value.MissingError](err); !ok {
				t.Errorf("%s: got %v, want it to be missing", expression, err)
			}
		}
	}
}

func TestStrippedProgram(t *testing.T) {
	p := snapshot(t, startValues(t, true))
	if got := brief(mustRead(t, p, inspect.Options{Type: "Animal", Expression: ".name"}).Value); got != "(Rex)" {
		t.Errorf("the names of the animals are %s", got)
	}
	for class, want := range map[string]int{"Person": 3, "Box": 2, "Box<Int>": 1} {
		if got := len(mustRead(t, p, inspect.Options{Type: class}).Children); got != want {
			t.Errorf("%d instances of %s, want %d", got, class, want)
		}
	}
	dog := mustRead(t, p, inspect.Options{Type: "Dog"}).Children[0]
	if got := brief(mustRead(t, p, inspect.Options{Expression: dog.Children[1].Address.String(), As: "String"}).Value); got != "Rex" {
		t.Errorf("the String at the address of its name is %s", got)
	}
	raw := mustRead(t, p, inspect.Options{Expression: dog.Address.String(), Raw: true})
	var text strings.Builder
	_ = render.Text(&text, func(w *render.Writer) { render.Words(w, raw.Dump) })
	if !regexp.MustCompile(`(?s)App.Dog, 40 bytes.*strong 1.*\+16 +0+4 +legs +4.*name +small string "Rex"`).MatchString(text.String()) {
		t.Errorf("its words are\n%s", &text)
	}
}

func TestReportsOutliveTheProcess(t *testing.T) {
	p, err := process.Attach(startValues(t, false).PID, process.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tree, ann := mustRead(t, p, inspect.Options{Expression: "tree"}), mustRead(t, p, inspect.Options{Expression: "ann"})
	raw := mustRead(t, p, inspect.Options{Expression: "ann", Raw: true})
	_ = p.Close()
	var text strings.Builder
	_ = render.Text(&text, func(w *render.Writer) {
		render.Value(w, tree.Value)
		render.ValueDOT(w, ann.Value)
		render.WordsDOT(w, raw.Dump)
	})
	for _, want := range []string{"left: App.Tree = .leaf", "n2:r5c2:e -> n1:title", "boss (weak)", "(side table)"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}

// Memory read as the wrong type is as hostile as any.
func TestWrongTypes(t *testing.T) {
	p := snapshot(t, startValues(t, false))
	first, damaged := mustRead(t, p, inspect.Options{Expression: "numbers"}).Address, 0
	const as = "(String, Substring, [String], ArraySlice<Any>, [Int: Any], Any, any Error, Tree, Person, () -> Int)"
	limits := value.Limits{Depth: 4, Elements: 20, Text: 100}
	for i := range int64(40) {
		if mustRead(t, p, inspect.Options{Expression: first.Add(8 * i).String(), As: as, Raw: i%3 == 0, Limits: limits}).IsDamaged() {
			damaged++
		}
	}
	if damaged == 0 {
		t.Error("no value was reported as damaged")
	}
}

func TestInspector(t *testing.T) {
	inspector, err := inspect.Open(snapshot(t, startValues(t, false)))
	if err != nil {
		t.Fatal(err)
	}
	for expression, want := range map[string]string{
		"tree":   `.fork(left: .leaf(1), right: .leaf(2))`,
		"bySuit": `[.spades: (x: 1.5, y: -2.0)]`,
		"none":   `[:]`,
		"pet":    `legs: 4, name: "Rex"`,
		"many":   `[0, 1, 2, 3, 4, 5, 6, 7, 8, ...]`,
	} {
		r, err := inspector.Read(inspect.Options{Expression: expression, Limits: value.Limits{Values: 10}})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := r.SwiftLine(80); got != want {
			t.Errorf("%s is %s, want %s", expression, got, want)
		}
		if expression == "pet" && (r.Declaration != "App.Dog" || inspector.Preview(r.Address) != want) {
			t.Errorf("pet has the class %q and the preview %s", r.Declaration, inspector.Preview(r.Address))
		}
	}
}
