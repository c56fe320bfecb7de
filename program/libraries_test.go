package program_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
)

func TestLibrariesAgreeWithTheLoader(t *testing.T) {
	path := testenv.ToolchainFile(t, "sourcekit-lsp")
	var got, want []string
	for word := range strings.FieldsSeq(testenv.Output(t, "ldd", path)) {
		if strings.HasPrefix(word, "/") {
			want = append(want, must(filepath.EvalSymlinks(word)))
		}
	}
	libraries := must(opened.Program(t, path).Libraries(program.Search{}))
	closeAfter(t, libraries)
	for _, library := range libraries {
		if library.Program == nil {
			t.Fatalf("%s: %v", library.Name, library.Err)
		}
		got = append(got, library.Program.Image.Path)
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("libraries (-ldd +got):\n%s", diff)
	}
}

// A tree is a folder of empty binaries that differ in what they ask the loader for.
type tree struct {
	*testing.T
	root string
}

func newTree(t *testing.T) tree { return tree{t, must(filepath.EvalSymlinks(t.TempDir()))} }

func (t tree) path(name string) string {
	path := filepath.Join(t.root, name)
	t.check(os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

func (t tree) check(err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func (t tree) link(name, triple, linker string, flags ...string) string {
	source, object := t.path("empty.c"), t.path("empty.o")
	t.check(os.WriteFile(source, []byte("int main(void) { return 0; }"), 0o600))
	testenv.Output(t, "clang", "-target", triple, "-fPIC", "-c", source, "-o", object)
	testenv.Output(t, linker, append(flags, object, "-o", t.path(name))...)
	return t.path(name)
}

func (t tree) elf(name string, flags ...string) string {
	return t.link(name, "aarch64-linux-gnu", "ld.lld", append(flags, "-shared", "-soname="+filepath.Base(name))...)
}

func (t tree) machO(name string, flags ...string) string {
	return t.link(name, "arm64-apple-macos13", "ld64.lld", append(flags, "-arch", "arm64", "-platform_version", "macos", "13.0", "13.0")...)
}

// expect compares where each library is found, or why it is not.
func (t tree) expect(path string, search program.Search, want ...string) {
	t.Helper()
	libraries := must(opened.Program(t.T, path).Libraries(search))
	closeAfter(t.T, libraries)
	var got []string
	for _, library := range libraries {
		if library.Program == nil {
			got = append(got, library.Name+": "+library.Err.Error())
		} else {
			got = append(got, must(filepath.Rel(t.root, library.Program.Image.Path)))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("libraries (-want +got):\n%s", diff)
	}
}

func TestOnlyRPATHIsInherited(t *testing.T) {
	files := newTree(t)
	outer := files.elf("lib/outer.so", files.elf("lib/inner.so"))
	rpath := files.elf("bin/rpath", outer, "-rpath=$ORIGIN/../lib", "--disable-new-dtags")
	runpath := files.elf("bin/runpath", outer, "-rpath=${ORIGIN}/../lib", "--enable-new-dtags")
	files.expect(rpath, program.Search{}, "lib/outer.so", "lib/inner.so")
	files.expect(runpath, program.Search{}, "lib/outer.so", "inner.so: not found")
	files.expect(runpath, program.Search{Folders: []string{files.path("lib")}}, "lib/outer.so", "lib/inner.so")
}

func TestOnlyALibraryFindsItsNeighbours(t *testing.T) {
	files := newTree(t)
	outer := files.elf("outer.so", files.elf("inner.so"))
	files.expect(outer, program.Search{}, "inner.so")
	executable := files.link("main", "aarch64-linux-gnu", "ld.lld", outer, "--entry=main")
	files.expect(executable, program.Search{}, "outer.so: not found")
}

func TestSysrootHasItsOwnLinksAndConfiguration(t *testing.T) {
	files := newTree(t)
	linked := files.elf("root/store/linked.so")
	files.check(os.Symlink("/store/linked.so", files.path("root/usr/lib/linked.so")))
	files.check(os.WriteFile(files.path("root/etc/ld.so.conf"), []byte("include /etc/ld.so.conf*\r\n"), 0o600))
	files.check(os.WriteFile(files.path("root/etc/ld.so.conf.extra"), []byte("/wrong\n/opt # A comment.\n"), 0o600))
	files.link("root/wrong/configured.so", "x86_64-linux-gnu", "ld.lld", "-shared")
	main := files.elf("main", linked, files.elf("root/opt/configured.so"))
	files.expect(main, program.Search{Sysroot: files.path("root")}, "root/store/linked.so", "root/opt/configured.so")
}

func TestMachOSearch(t *testing.T) {
	files := newTree(t)
	library := func(path, name string, flags ...string) string {
		return files.machO(path, append(flags, "-dylib", "-install_name", name)...)
	}
	inner := library("App/Frameworks/Inner.framework/Versions/A/Inner", "@rpath/Inner.framework/Inner")
	helper := library("App/Frameworks/Outer.framework/helper.dylib", "@loader_path/helper.dylib")
	outer := library("App/Frameworks/Outer.framework/Outer", "@rpath/Outer.framework/Versions/A/Outer", inner, helper)
	system := library("sdk/usr/lib/libSystem.B.dylib", "/usr/lib/libSystem.B.dylib")
	main := files.machO("App/MacOS/App", outer, system, "-rpath", "@executable_path/../Frameworks")

	private := []string{"App/Frameworks/Inner.framework/Versions/A/Inner", "App/Frameworks/Outer.framework/helper.dylib"}
	files.expect(outer, program.Search{}, private...)
	files.expect(main, program.Search{Sysroot: files.path("sdk")},
		append([]string{"App/Frameworks/Outer.framework/Outer", "sdk/usr/lib/libSystem.B.dylib"}, private...)...)
	files.expect(main, program.Search{},
		append([]string{"App/Frameworks/Outer.framework/Outer", "/usr/lib/libSystem.B.dylib: " + program.ErrSharedCache.Error()}, private...)...)
}
