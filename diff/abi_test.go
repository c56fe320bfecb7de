package diff

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

func TestExportsFoldIntoTheirDeclaration(t *testing.T) {
	for symbol, want := range map[string]string{
		"$s1K2OCC1xSivsTj":                "K.OC.x",
		"$s1K2FCC1xSivpWvd":               "K.FC.x",
		"$s1K2FCCACycfCTq":                "K.FC.init()",
		"$s1K2FCCfD":                      "K.FC.deinit",
		"$s1K2REO1byACSicACmFWC":          "K.RE.b(_:)",
		"$s1K1PPAAE1dyyF":                 "K.P.d()",
		"$s1K1PTL":                        "K.P",
		"$s1A1K1PPTl":                     "K.P",
		"$s1K3ResVSQAAMc":                 "K.Res: Swift.Equatable",
		"$s1K3ResV2eeoiySbAC_ACtFZ":       "K.Res.==(_:_:)",
		"$s1K4free1xQrSi_tFQOMQ":          "K.free(x:)",
		"$s4main1fyyYaFTu":                "main.f()",
		"OBJC_METACLASS_$__TtC1K2OC":      "K.OC",
		"OBJC_IVAR_$_Widget.count":        "Widget.count",
		"base_GHCziBase_map_closure":      "GHC.Base.map",
		"_ZN3foo3barEv":                   "foo::bar()",
		"$s1K3UFIV1aSivpfi":               "",
		"$s1K1fyyxlFSi_Tg5":               "",
		"$sSiSgWOh":                       "",
		"__start_swift5_type_metadata":    "",
		"_swift_FORCE_LOAD_$_swiftOS_$_K": "",
	} {
		var got string
		for _, e := range (&exports{byName: map[string]memory.Address{symbol: 1}}).missingFrom(&exports{}) {
			got = e.subject
		}
		if got != want {
			t.Errorf("%s is a part of %q, want %q", symbol, got, want)
		}
	}
}

// frozenIn returns whether each struct and enum that an interface declares is frozen.
func frozenIn(t *testing.T, path, module string) map[string]bool {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head := regexp.MustCompile(`^( *)([^{]*?)\b(struct|enum|class|actor|extension) ([\w.]+).*\{$`)
	frozen, scopes, previous := map[string]bool{}, map[int]string{-2: module}, ""
	for line := range strings.Lines(string(text)) {
		if m := head.FindStringSubmatch(strings.TrimSuffix(line, "\n")); m != nil {
			name := scopes[len(m[1])-2] + "." + m[4]
			switch attributes := previous + m[2]; m[3] {
			case "extension":
				name = m[4]
			case "struct", "enum":
				frozen[name] = strings.Contains(attributes, "@frozen") || strings.Contains(attributes, "@_fixed_layout") || strings.Contains(attributes, "@objc")
			}
			scopes[len(m[1])] = name
		}
		if previous += line; !strings.HasPrefix(strings.TrimSpace(line), "@") || strings.ContainsAny(line, "{}") {
			previous = ""
		}
	}
	return frozen
}

// The oracle is what the compiler wrote in each library's interface.
func TestFrozenTypesAreThoseOfTheInterface(t *testing.T) {
	testenv.Slow(t)
	check := func(module, library, swiftinterface string) {
		frozen, counts := frozenIn(t, swiftinterface, module), map[bool]map[exposure]int{true: {}, false: {}}
		for _, l := range shapeAt(t, library).types {
			want, declared := frozen[l.name]
			if !declared {
				continue
			}
			if counts[want][l.exposure]++; l.exposure == fixed && !want || l.exposure == resilient && want {
				t.Errorf("%s: frozen is %t, but its exposure is %d", l.name, want, l.exposure)
			}
		}
		if counts[false][resilient] == 0 {
			t.Errorf("%s has no resilient type", module)
		}
		t.Logf("%s: of the frozen, %d told and %d not; of the resilient, %d told and %d not", module,
			counts[true][fixed], counts[true][maybeFrozen], counts[false][resilient], counts[false][maybeFrozen])
	}
	expo := testenv.CorpusFile(t, "ExpoModulesCore-release")
	check("ExpoModulesCore", expo, filepath.Join(filepath.Dir(expo), "Modules/ExpoModulesCore.swiftmodule/arm64-apple-ios.swiftinterface"))
	core := testenv.ToolchainFile(t, "libswiftCore.so")
	check("Swift", core, filepath.Join(filepath.Dir(core), "Swift.swiftmodule/x86_64-pc-linux-gnu.swiftinterface"))
}

// Nothing but its property descriptors shows how such a module was built.
func TestEvolutionOfALoneLargeStruct(t *testing.T) {
	text := map[string]string{"Kit.swift": "public struct Large { public let a: String; public private(set) var b: String; public var c: String }"}
	for want, flags := range map[exposure][]string{fixed: nil, maybeFrozen: {"-enable-library-evolution"}} {
		s := shapeAt(t, testenv.Build(t, testenv.Fixture{Text: text, Module: "Kit", Kind: testenv.Library, Flags: flags}))
		if got := s.types[0].exposure; got != want {
			t.Errorf("with %q the exposure is %d, want %d", flags, got, want)
		}
	}
}

func TestAnExecutableHasNoCallersToBreak(t *testing.T) {
	testenv.Slow(t)
	build := func(text string) testenv.Fixture {
		return testenv.Fixture{Text: map[string]string{"main.swift": text + "; print(S())"}, LinkFlags: []string{"--export-dynamic"}}
	}
	older, newer := build("public struct S { var a = 1 }; public func f() {}"), build("public struct S { var a = 1, b = 2 }")
	assertChanges(t, shapeChanges(t, older, newer), "App.S size_grew+", ABI, Layout)
}

func TestWeakTemplateInstancesAreNoExports(t *testing.T) {
	s := shapeAt(t, testenv.CorpusFile(t, "ExpoModulesCore-debug"))
	const instance = "double const& folly::dynamic::get<double>() const"
	isInstance := func(e export) bool { return e.spelled == instance }
	if slices.ContainsFunc(s.exports.missingFrom(&exports{}), isInstance) {
		t.Errorf("losing %s would count as a break", instance)
	}
	if s.exports.weak = nil; !slices.ContainsFunc(s.exports.missingFrom(&exports{}), isInstance) {
		t.Errorf("the file does not export %s", instance)
	}
}
