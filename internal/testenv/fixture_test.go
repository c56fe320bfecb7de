package testenv

import (
	"debug/elf"
	"debug/macho"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var greeter = map[string]string{"main.swift": `
actor Counter { var count = 0 }
@inline(never) func greet(_ name: String) { print("hello", name, [1, 2].map { $0 * 2 }) }
greet("world")
`}

const (
	greeting    = "hello world [2, 4]\n"
	greetSymbol = "$s3App5greetyySSF"
)

// expect checks that text holds each of the wanted strings.
func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestBuildsEachTargetAndKind(t *testing.T) {
	formats := map[Target]string{
		LinuxAMD64: "elf64-x86-64", LinuxARM64: "elf64-littleaarch64",
		MacARM64: "mach-o arm64", MacAMD64: "mach-o 64-bit x86-64",
	}
	for _, target := range ThinTargets() {
		t.Run(target.String(), func(t *testing.T) {
			t.Parallel()
			for _, kind := range []Kind{Executable, Library, Object} {
				path := Build(t, Fixture{Text: greeter, Target: target, Kind: kind})
				expect(t, Output(t, "llvm-objdump", "--syms", path), formats[target], greetSymbol)
			}
			ir, err := os.ReadFile(Build(t, Fixture{Text: greeter, Target: target, Kind: IR, Optimize: true}))
			must(t, err)
			expect(t, string(ir), `target triple = "`+targets[target].arch, "swiftcc")
		})
	}
}

func TestStripKeepsAddresses(t *testing.T) {
	for _, target := range ThinTargets() {
		t.Run(target.String(), func(t *testing.T) {
			t.Parallel()
			full := Build(t, Fixture{Text: greeter, Target: target})
			stripped := Build(t, Fixture{Text: greeter, Target: target, Strip: true})
			data, err := os.ReadFile(stripped)
			must(t, err)
			if strings.Contains(string(data), "5greet") {
				t.Error("the stripped file still names greet")
			}
			code := func(path string) string {
				dump := Output(t, "llvm-objdump", "--full-contents", "-j", ".text", "-j", "__text", path)
				return strings.Replace(dump, path, "", 1)
			}
			if code(full) != code(stripped) {
				t.Error("stripping moved or changed the code")
			}
		})
	}
}

func TestStaticStdlibRuns(t *testing.T) {
	path := Build(t, Fixture{Text: greeter, Optimize: true, StaticStdlib: true})
	expect(t, Output(t, path), greeting)
	file, err := elf.Open(path)
	must(t, err)
	defer file.Close()
	needed, err := file.ImportedLibraries()
	must(t, err)
	if strings.Contains(strings.Join(needed, " "), "swift") {
		t.Errorf("it loads %v", needed)
	}
}

func TestAArch64Runs(t *testing.T) {
	Slow(t)
	path := Build(t, Fixture{Text: greeter, Target: LinuxARM64})
	expect(t, Output(t, "qemu-aarch64", "-L", AArch64Sysroot(t), path), greeting)
}

func TestLibrariesAndC(t *testing.T) {
	f := Fixture{
		Text: map[string]string{
			"main.swift":   "import Kit\nprint(triple(Int(seven())))",
			bridgingHeader: "int seven(void);",
			"seven.c":      "int seven(void) { return SEVEN; }",
		},
		CFlags: []string{"-DSEVEN=7"},
		Libraries: []Fixture{{
			Module: "Kit",
			Text:   map[string]string{"kit.swift": "public func triple(_ n: Int) -> Int { n * 3 }"},
		}},
	}
	expect(t, Output(t, Build(t, f)), "21")
	f.Target = MacARM64
	expect(t, Output(t, "llvm-objdump", "--macho", "--dylibs-used", Build(t, f)), "@rpath/libKit.dylib")
}

func TestObjectiveC(t *testing.T) {
	f := Fixture{Target: MacARM64, Kind: Library, Text: map[string]string{
		"view.swift": "import ObjectiveC\npublic class View: NSObject { @objc public func draw(at x: Int) {} }",
		"shape.m":    "#import <objc/NSObject.h>\n@interface Shape : NSObject\n@property int sides;\n@end\n@implementation Shape\n@end",
	}}
	expect(t, Output(t, "llvm-objdump", "--macho", "--private-headers", Build(t, f)), "LC_DYLD_CHAINED_FIXUPS")
	f.ClassicBinds = true
	expect(t, Output(t, "llvm-objdump", "--macho", "--private-headers", "--objc-meta-data", Build(t, f)),
		"LC_DYLD_INFO_ONLY", "drawAt:", "setSides:", "_OBJC_CLASS_$_NSObject")
}

func TestUniversalWithDebugInformation(t *testing.T) {
	path := Build(t, Fixture{Text: greeter, Target: MacUniversal, Debug: true, Strip: true})
	for _, path := range []string{path, path + ".dSYM/Contents/Resources/DWARF/App"} {
		fat, err := macho.OpenFat(path)
		must(t, err)
		if len(fat.Arches) != 2 {
			t.Errorf("%s has %d slices, want 2", path, len(fat.Arches))
		}
		must(t, fat.Close())
	}
	expect(t, Output(t, "llvm-dwarfdump", "--name=greet", path+".dSYM"), greetSymbol, "main.swift")
}

func TestChangedSourceIsRebuilt(t *testing.T) {
	source := filepath.Join(t.TempDir(), "main.c")
	for _, word := range []string{"before", "after"} {
		must(t, os.WriteFile(source, []byte("#include <stdio.h>\nint main() { puts(\""+word+"\"); }"), 0o644))
		expect(t, Output(t, Build(t, Fixture{Sources: []string{source}})), word)
	}
}

func TestCompileErrorIsReported(t *testing.T) {
	Build(t, Fixture{Text: greeter})
	_, err := Fixture{Text: map[string]string{"main.swift": "nonsense()"}}.build()
	if err == nil {
		t.Fatal("nonsense compiled")
	}
	expect(t, err.Error(), "main.swift:1:1", "cannot find 'nonsense'")
}

func TestLibraryWithDebugInformation(t *testing.T) {
	path := Build(t, Fixture{Module: "Kit", Kind: Library, Debug: true, Text: map[string]string{
		"one.swift": "public func one() {}",
		"two.swift": "public func two() {}",
	}})
	expect(t, Output(t, "llvm-dwarfdump", "--name=one", "--name=two", path), "one.swift", "two.swift")
}
