package image_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

// linkSample links the sample with lld, which has every packing of relocations.
func linkSample(t *testing.T, arch string, flags ...string) string {
	t.Helper()
	object, library := filepath.Join(t.TempDir(), "sample.o"), filepath.Join(t.TempDir(), "sample.so")
	testenv.Output(t, "clang", "-target", arch+"-linux-gnu", "-g", "-fPIC", "-c", "testdata/sample.c", "-o", object)
	testenv.Output(t, "ld.lld", append([]string{"-shared", "--eh-frame-hdr", object, "-o", library}, flags...)...)
	return library
}

func objcopy(t *testing.T, path string, flags ...string) string {
	t.Helper()
	changed := filepath.Join(t.TempDir(), "changed")
	testenv.Output(t, "llvm-objcopy", append(flags, path, changed)...)
	return changed
}

func TestELFSample(t *testing.T) {
	for _, arch := range []string{"x86_64", "aarch64"} {
		for _, flag := range []string{"-Bsymbolic", "-zrel", "--pack-dyn-relocs=none", "--pack-dyn-relocs=relr", "--pack-dyn-relocs=android"} {
			t.Run(arch+flag, func(t *testing.T) { checkSample(t, open(t, linkSample(t, arch, flag), arch)) })
		}
	}
}

func TestELFWithoutSectionHeaders(t *testing.T) {
	for _, hash := range []string{"gnu", "sysv"} {
		t.Run(hash, func(t *testing.T) {
			path := linkSample(t, "x86_64", "--hash-style="+hash, "--build-id=0xfeedbeef", "-soname=libs.so.1", "-rpath=$ORIGIN:/opt")
			whole, img := open(t, path, ""), open(t, objcopy(t, path, "--strip-sections"), "")
			if len(img.Sections) != 0 || !img.Stripped() || whole.Stripped() || img.InstallName != "libs.so.1" ||
				string(img.BuildID) != "\xfe\xed\xbe\xef" || !slices.Equal(img.RunPaths, []string{"$ORIGIN", "/opt"}) {
				t.Errorf("got %d sections, name %q, id %x, paths %q", len(img.Sections), img.InstallName, img.BuildID, img.RunPaths)
			}
			checkSample(t, img)
			sameSet(t, "exports", symbolSet(t, img, true), symbolSet(t, whole, true))
			sameSet(t, "imports", importSet(img), map[string]bool{"imported": true, "imported_function": true})
			if got, want := must(img.Functions()), must(whole.Functions()); len(got) != 2 || !slices.Equal(got, want) {
				t.Errorf("functions: got %v, want %v", got, want)
			}
		})
	}
}

func TestELFAgreesWithLLVM(t *testing.T) {
	for name, path := range map[string]string{
		"sourcekit-lsp": testenv.ToolchainFile(t, "sourcekit-lsp"),
		"libswiftCore":  testenv.ToolchainFile(t, "libswiftCore.so"),
		"amd64":         testenv.Build(t, testenv.Fixture{Sources: []string{"../examples/shop.swift"}}),
		"arm64":         testenv.Build(t, testenv.Fixture{Sources: []string{"../examples/shop.swift"}, Target: testenv.LinuxARM64}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			img := open(t, path, "")
			if isLibrary := strings.HasPrefix(name, "lib"); (img.Kind == image.Library) != isLibrary {
				t.Errorf("its kind is %s", img.Kind)
			}
			checkELFSymbols(t, img)
			checkRelocations(t, img)
			checkFrames(t, img)
		})
	}
}

func unversioned(name string) string {
	name, _, _ = strings.Cut(name, "@")
	return name
}

func checkELFSymbols(t *testing.T, img *image.Image) {
	defined, undefined := make(map[named]bool), make(map[string]bool)
	dynamic := false
	for _, row := range table(t, "llvm-readelf", "--syms", "--wide", img.Path) { // n: value size type binding visibility section name
		if row[0] == "Symbol" {
			dynamic = row[2] == "'.dynsym'"
		}
		if len(row) < 8 || row[0] == "Num:" {
			continue
		}
		addr, _ := address(row[1])
		name := unversioned(strings.Join(row[7:], " "))
		switch mapping, _, _ := strings.Cut(name, "."); {
		case row[6] == "UND" && dynamic:
			undefined[name] = true
		case row[6] == "UND", row[6] == "ABS", row[3] == "TLS", row[3] == "SECTION", mapping == "$x", mapping == "$d":
		default:
			defined[named{name, addr}] = true
		}
	}
	sameSet(t, "symbols", symbolSet(t, img, false), defined)
	sameSet(t, "imports", importSet(img), undefined)
	if !slices.ContainsFunc(must(img.Imports()), func(i image.Import) bool { return i.Library == "libc.so.6" }) {
		t.Error("no import comes from libc.so.6")
	}
}

func checkRelocations(t *testing.T, img *image.Image) {
	imports, want := importSet(img), make(map[memory.Address]memory.Pointer)
	for _, row := range table(t, "llvm-readelf", "-r", "--wide", img.Path) { // offset info type [value name +] addend
		addr, ok := address(row[0])
		if !ok || len(row) < 4 {
			continue
		}
		addend, _ := address(row[len(row)-1])
		switch strings.TrimPrefix(strings.TrimPrefix(row[2], "R_X86_64_"), "R_AARCH64_") {
		case "RELATIVE":
			want[addr] = memory.Pointer{Address: addend}
		case "64", "ABS64", "GLOB_DAT", "JUMP_SLOT":
			if value, _ := address(row[3]); !imports[unversioned(row[4])] {
				want[addr] = memory.Pointer{Address: value + addend}
			} else {
				want[addr] = memory.Pointer{Symbol: unversioned(row[4]), Address: addend}
			}
		}
	}
	checkPointers(t, img, want)
}

func checkFrames(t *testing.T, img *image.Image) {
	got, want := make(map[image.Function]bool), make(map[image.Function]bool)
	for _, function := range must(img.Functions()) {
		got[function] = true
	}
	for line := range strings.Lines(testenv.Output(t, "readelf", "--debug-dump=frames,no-follow-links", img.Path)) {
		if _, bounds, ok := strings.Cut(line, " pc="); ok {
			var start, end uint64
			if must(fmt.Sscanf(bounds, "%x..%x", &start, &end)); end > start {
				want[image.Function{Address: memory.Address(start), Size: end - start}] = true
			}
		}
	}
	sameSet(t, "functions", got, want)
}
