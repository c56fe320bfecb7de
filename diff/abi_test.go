package diff

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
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
		for _, e := range (&exports{byName: map[string]location{symbol: {}}}).missingFrom(&exports{}) {
			got = e.subject
		}
		if got != want {
			t.Errorf("%s is a part of %q, want %q", symbol, got, want)
		}
	}
}

// The compiler's interface, and the code of a copy that lies far from it, check each other.
func TestFrozenTypesAreThoseOfTheInterface(t *testing.T) {
	testenv.Slow(t)
	for module, library := range map[string]string{
		"ExpoModulesCore": testenv.CorpusFile(t, "ExpoModulesCore-release"), "Swift": testenv.ToolchainFile(t, "libswiftCore.so"),
	} {
		frozen := frozenTypes(readInterface(opened.Program(t, library).Image, module), module)
		for where, path := range map[string]string{"alone": copyBeside(t, library, ""), "beside its interface": library} {
			counts := map[bool]map[exposure]int{true: {}, false: {}}
			for _, l := range shapeAt(t, path).types {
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
			t.Logf("%s, %s: of the frozen, %d told and %d not; of the resilient, %d told and %d not", module, where,
				counts[true][fixed], counts[true][maybeFrozen], counts[false][resilient], counts[false][maybeFrozen])
		}
	}
}

// copyBeside copies a library to a new folder, with the given interface of Kit unless that is "".
func copyBeside(t *testing.T, library, swiftinterface string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, filepath.Base(library))
	data, err := os.ReadFile(library)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err == nil && swiftinterface != "" {
		err = os.WriteFile(filepath.Join(dir, "Kit.swiftinterface"), []byte(swiftinterface), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnInterfaceSettlesWhatTheBinaryCannot(t *testing.T) {
	older, newer := kit(testenv.Fixture{}, true)
	for swiftinterface, want := range map[string]bool{
		"":                        false,
		"public struct Large {\n": false,
		"@frozen\r\n@available(*, deprecated)\r\npublic struct Large : Swift.Sendable {\r\n": true,
		"public enum Outer {\n  @frozen public struct Large {\n":                             false,
	} {
		at := func(f testenv.Fixture) *shape { return shapeAt(t, copyBeside(t, testenv.Build(t, f), swiftinterface)) }
		isBreak := func(c Change) bool { return c.Subject == "Kit.Large" && c.Breaks }
		if got := slices.ContainsFunc(compareShapes(at(older), at(newer)), isBreak); got != want {
			t.Errorf("beside %q, the growth of Large is a break: %t", swiftinterface, got)
		}
	}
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
