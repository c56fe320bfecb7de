package convention_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A shape has a letter for each register: i for an integer's, f for a float's.
type shape struct {
	params, result          string
	context, sret, hasError bool
}

func letters(v convention.Value) (text string) {
	for _, p := range v.Parts {
		if p.Bank == convention.Float {
			text += "f"
		} else if p.Bank != convention.Context && p.Bank != convention.IndirectResult {
			text += "i"
		}
	}
	return text
}

func shapeOf(s *convention.Signature) shape {
	got := shape{result: letters(s.Result), sret: s.Result.IsIndirect, hasError: s.Throws, context: s.Throws}
	for _, p := range s.Params {
		got.params += letters(p)
	}
	if s.Self != nil {
		got.params += letters(*s.Self)
		got.context = got.context || !s.MayMutate
	}
	return got
}

func shapeInIR(result, params string) (want shape) {
	letter := func(typ string) string {
		switch strings.Fields(typ + " void")[0] {
		case "void":
			return ""
		case "float", "double":
			return "f"
		}
		return "i"
	}
	for typ := range strings.SplitSeq(strings.Trim(result, "{}"), ",") {
		want.result += letter(typ)
	}
	params = regexp.MustCompile(`<\{.*\}>`).ReplaceAllString(params, "")
	for param := range strings.SplitSeq(params, ",") {
		switch {
		case strings.Contains(param, "swiftself"):
			want.context = true
		case strings.Contains(param, "sret("):
			want.sret = true
		case strings.Contains(param, "swifterror"):
			want.hasError = true
		default:
			want.params += letter(param)
		}
	}
	return want
}

func TestSignaturesMatchTheCompiler(t *testing.T) {
	fixture := testenv.Fixture{Sources: []string{"testdata/signatures.swift"}, Kind: testenv.Library}
	engine := opened.Program(t, testenv.Build(t, fixture)).Layouts(program.Search{})
	defer engine.Close()
	fixture.Kind = testenv.IR
	ir, err := os.ReadFile(testenv.Build(t, fixture))
	if err != nil {
		t.Fatal(err)
	}
	placed := 0
	definition := regexp.MustCompile(`(?m)^define .*swift(?:tail)?cc (.*) @"(\$s[^"]*)"\((.*)\) #`)
	for _, m := range definition.FindAllStringSubmatch(string(ir), -1) {
		tree, err := demangle.Parse(m[2])
		if err != nil {
			t.Fatal(err)
		}
		s, err := convention.Of(engine.Engine, tree)
		isRefused := strings.Contains(tree.String(), "refused")
		switch {
		case isRefused && err == nil || !isRefused && err != nil && tree.Child(0).Kind == demangle.Function:
			t.Errorf("%s: the error is %v", tree, err)
		case err == nil:
			placed++
			got, want := shapeOf(s), shapeInIR(m[1], m[3])
			if s.Hidden != "" && strings.HasPrefix(want.params, got.params) {
				want.params = got.params
			}
			// A struct's setter is mutating, unless it says otherwise.
			if s.MayMutate && want.context && tree.Child(0).Kind == demangle.Setter {
				got.params, got.context = strings.TrimSuffix(got.params, letters(*s.Self)), true
			}
			if got != want {
				t.Errorf("%s: got %+v, want %+v", tree, got, want)
			}
		}
	}
	if placed < 30 {
		t.Errorf("only %d functions were placed", placed)
	}
}

func TestRefusedCSignatures(t *testing.T) {
	for text, want := range map[string]string{
		"Double":                  "not a function's type",
		"(String) -> Void":        "not a number or a pointer",
		"(Int?) -> Void":          "only numbers and pointers",
		"(inout Int) -> Void":     "only numbers and pointers",
		"() -> (Int, Int)":        "only numbers and pointers",
		"(Int) throws -> Void":    "does not throw",
		"(Double) async -> Float": "async",
	} {
		if _, err := convention.OfC(standardLibrary(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
