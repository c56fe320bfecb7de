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
	for _, compiler := range testenv.GHCs() {
		t.Run(compiler.String(), func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "App")
			testenv.Output(t, compiler.Path(t), "-O", "testdata/Main.hs", "-outputdir", filepath.Dir(file), "-o", file, "-optl-Wl,-Map="+file+".map")
			packages, modules := measureHaskell(t, file, linkMap(t, file+".map"))
			packages.check(t, "packages")
			modules.check(t, "modules")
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

func BenchmarkStrippedSwiftlint(b *testing.B) {
	file := strip(b, open(b, testenv.CorpusFile(b, "swiftlint")))
	for b.Loop() {
		p := must(program.Open(file, image.Options{}))
		must(Code(p))
		p.Close()
	}
}
