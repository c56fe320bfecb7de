package source_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

func mangledType(mangled string) (*demangle.Node, error) {
	return new(demangle.Demangler).ParseType(mangled, nil)
}

func resolve(name string) (*demangle.Node, error) {
	mangled, ok := map[string]string{
		"Int": "Si", "String": "SS", "Bool": "Sb", "Sequence": "ST", "MainActor": "ScM", "InlineArray": "s11InlineArrayV",
		"Dictionary.Index": "SD5IndexV", "Box": "3App3BoxV", "Box.Inner": "3App3BoxV5InnerO", "Node": "3App4NodeC",
		"Dictionary": "SD", "👍": "3App004ypIhC", "P": "3App1PP", "Q": "3App1QP", "A": "x",
		"(Key in _1F)": "3App3Key3_1FLLV",
	}[strings.TrimPrefix(strings.TrimPrefix(name, "Swift."), "App.")]
	if !ok {
		return nil, fmt.Errorf("no type %s", name)
	}
	return mangledType(mangled)
}

func ExampleParseType() {
	tree, err := source.ParseType("[String: Node?]", resolve)
	fmt.Println(tree, err)
	// Output: [Swift.String : App.Node?] <nil>
}

// typeTexts pairs what a person might type with the type's mangled name.
var typeTexts = [][2]string{
	{"Box<Int>", "3App3BoxVySiG"},
	{"Box<Int>.Inner<String>", "3App3BoxV5InnerOySi_SSG"},
	{"[String:Int].Index", "SD5IndexVySSSi_G"},
	{"[[Node!]]", "SaySay3App4NodeCSgGG"},
	{"(Bool, x: Int)", "Sb_Si1xt"},
	{"((Int))", "Si"},
	{"/*/ a comment */ Int", "Si"},
	{"Void", "yt"},
	{"Any?", "ypSg"},
	{"AnyObject", "yXl"},
	{"AnyClass", "yXlXp"},
	{"P", "3App1P_p"},
	{"any P & Q", "3App1P_AA1Qp"},
	{"P & AnyObject", "3App1P_Xl"},
	{"Node & P", "3App1P_AA4NodeCXc"},
	{"any P.Type", "3App1P_pXp"},
	{"(any P).Type", "3App1P_pm"},
	{"any (P & Q).Type", "3App1P_AA1QpXp"},
	{"Int.Type.Type", "Simm"},
	{"App.`Node`", "3App4NodeC"},
	{"👍?", "3App004ypIhCSg"},
	{"weak Node?", "3App4NodeCSgXw"},
	{"unowned Node", "3App4NodeCXo"},
	{"unowned(unsafe) Node", "3App4NodeCXu"},
	{"A.Element", "7ElementQz"},
	{"A.Swift.Sequence.Element", "7ElementSTQz"},
	{"Builtin.Int64", "Bi64_"},
	{"[4 of Int]", "s11InlineArrayVy$3_SiG"},
	{"(_ x: Int) -> ()", "ySic"},
	{"(inout Int, String...) async throws -> Bool", "SbSiz_SSdtYaKc"},
	{"(@Sendable () throws(Node) -> Int)?", "SiyYb3App4NodeCYKcSg"},
	{"@MainActor () -> () -> Void", "yycyScMYcc"},
	{"@convention(c) (Int) -> Int", "S2iXC"},
}

func TestParseType(t *testing.T) {
	for _, pair := range typeTexts {
		want, err := mangledType(pair[1])
		if err != nil {
			t.Fatal(pair[1], err)
		}
		for _, text := range []string{pair[0], want.String(), (&source.Scope{Module: "App"}).Type(want)} {
			got, err := source.ParseType(text, resolve)
			if err != nil {
				t.Errorf("%s: %v", text, err)
				continue
			}
			// Source leaves out the protocol of an associated type.
			if metadata.Unwrap(got).Kind != metadata.Unwrap(want).Kind || got.String() != want.String() && text != "A.Element" {
				t.Errorf("%s is read as %s, want %s", text, got, want)
			}
		}
	}
}

func TestParsePrivateName(t *testing.T) {
	const text = "[App.(Key in _1F)]"
	if got, err := source.ParseType(text, resolve); err != nil || got.String() != text {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "column 1: expected a name, and found the end",
		"[👍: Nod]":                        "column 5: no type Nod",
		"Box<Int":                         `column 8: expected ">", and found the end`,
		"Int Int":                         `column 5: expected the end, and found "Int"`,
		"P & Int":                         "column 5: only protocols",
		"some P":                          "hides a type",
		"Box<99999999999999999999>":       "column 5: expected an integer",
		strings.Repeat("[", 1000):         "nests more than",
		"Int" + strings.Repeat("?", 1000): "nests more than",
		strings.Repeat(" ", 1<<20):        "longer than",
	} {
		_, err := source.ParseType(text, resolve)
		if _, ok := errors.AsType[*source.ParseError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseType(f *testing.F) {
	for _, pair := range typeTexts {
		f.Add(pair[0])
	}
	f.Add("(repeat each A, Pack{Int}, any Sequence<Self.Element == Int> & ~Copyable /* c */)")
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := source.ParseType(text, resolve)
		if err == nil && tree.String() == "" {
			t.Errorf("%q prints as nothing", text)
		}
		new(source.Scope).Type(tree)
	})
}
