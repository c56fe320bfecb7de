package infer

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
)

func TestApplePrograms(t *testing.T) {
	for name, slow := range map[string]bool{
		"ExpoModulesCore-release": false, "Detox": false, "ExpoModulesCore-debug": true, "swiftlint": true,
	} {
		t.Run(name, func(t *testing.T) {
			if slow {
				testenv.Slow(t)
			}
			file := testenv.CorpusFile(t, name)
			measureSwift(t, file, debugMap(t, file))
		})
	}
}

// measureLinux links module App, given swiftc's other arguments.
func measureLinux(t *testing.T, args ...string) {
	file := filepath.Join(t.TempDir(), "App")
	testenv.Output(t, "swiftc", append(args, "-module-name", "App", "-o", file, "-use-ld=lld", "-Xlinker", "-Map="+file+".map")...)
	measureSwift(t, file, linkMap(t, file+".map"))
}

func TestLinuxPrograms(t *testing.T) {
	folder := t.TempDir()
	c := filepath.Join(folder, "checksum.o")
	testenv.Output(t, "clang", "-c", "-fPIC", "testdata/checksum.c", "-o", c)
	t.Run("two modules with C between", func(t *testing.T) {
		library := filepath.Join(folder, "libShapes.a")
		testenv.Output(t, "swiftc", "-O", "testdata/Shapes.swift", "-module-name", "Shapes", "-emit-module", "-emit-library", "-static", "-o", library)
		measureLinux(t, "-O", "testdata/main.swift", c, "-I", folder, "-L", folder, "-lShapes")
	})
	for _, level := range []string{"-O", "-Onone"} {
		t.Run("one module "+level, func(t *testing.T) {
			testenv.Slow(t)
			measureLinux(t, level, "testdata/main.swift", "testdata/Shapes.swift", c)
		})
	}
	t.Run("static Foundation", func(t *testing.T) {
		testenv.Slow(t)
		measureLinux(t, "-O", "-static-stdlib", "testdata/foundation.swift")
	})
}

func TestHaskellPrograms(t *testing.T) {
	for _, compiler := range []testenv.GHC{testenv.DefaultGHC, testenv.GHC910} {
		t.Run(compiler.String(), func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "App")
			testenv.Output(t, compiler.Path(t), "-O", "testdata/Main.hs", "-outputdir", filepath.Dir(file), "-o", file, "-optl-Wl,-Map="+file+".map")
			packages, modules := measureHaskell(t, file, linkMap(t, file+".map"))
			packages.check(t, "packages")
			if compiler == testenv.DefaultGHC {
				modules.check(t, "modules")
			} else if t.Log("modules:", &modules); modules.given == 0 || modules.right < 0.98*modules.given {
				t.Error("split sections leave few modules to be found, but those must be right")
			}
		})
	}
}

func TestObjectiveCClasses(t *testing.T) {
	whole := open(t, testenv.CorpusFile(t, "Detox"))
	claims := must(Code(open(t, strip(t, whole))))
	var classes score
	for _, f := range must(whole.Functions()) {
		for _, symbol := range must(whole.Table()).StartingAt(f.Address) {
			if class := names.ObjCClass(symbol.Name); class != "" && strings.Contains(symbol.Name, "[") {
				classes.add(f.Size, claimAt(claims, f.Address).Type, class)
			}
		}
	}
	classes.check(t, "methods and their blocks")
}

func TestEmitters(t *testing.T) {
	tests := []struct {
		Function
		want string
	}{
		{Function{"Swift", Shared}, "Lib"}, // Nothing comes before it.
		{Function{"Lib", Fixed}, "Lib"},
		{Function{"Swift", Declared}, "Lib"}, // A copy of an inlinable function.
		{Function{"Extensions", Declared}, "Extensions"},
		{Function{"Lib", Shared}, "Extensions"},
		{Function{"", Opening}, "App"},
		{Function{"App", Fixed}, "App"},
		{Function{"Lib", Declared}, "App"},
		{Function{"__C", Fixed}, "App"},
	}
	var functions []Function
	for _, test := range tests {
		functions = append(functions, test.Function)
	}
	for i, got := range Emitters(open(t, testenv.CorpusFile(t, "Detox")).Image, functions) {
		if got != tests[i].want {
			t.Errorf("function %d was emitted by %q, want %q", i, got, tests[i].want)
		}
	}
}

func TestModuleWithoutTypesIsNamedByFileID(t *testing.T) {
	file := testenv.Build(t, testenv.Fixture{Module: "Script", Strip: true, Text: map[string]string{
		"main.swift": `if CommandLine.argc > 1 { fatalError("no arguments") }`,
	}})
	claims := must(Code(open(t, file)))
	if len(claims) == 0 || claims[0].Owner.Module != "Script" || !claims[0].Inferred {
		t.Errorf("got %+v, want code that is inferred to be Script's", claims)
	}
}

func BenchmarkStrippedSwiftlint(b *testing.B) {
	file := strip(b, open(b, testenv.CorpusFile(b, "swiftlint")))
	for b.Loop() {
		p := must(program.Open(file, image.Options{}))
		must(Code(p))
		_ = p.Close()
	}
}
