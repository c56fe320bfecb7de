package container

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"howett.net/plist"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
)

const machO = "\xcf\xfa\xed\xfe" // Enough to be found.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

// A tree gives the content of each path.
type tree map[string]string

func (files tree) write(t *testing.T) string {
	root := filepath.Join(t.TempDir(), "Mes téléchargements")
	for name, content := range files {
		path := filepath.Join(root, name)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(content), 0o600))
	}
	return root
}

// zipped adds the entries that the Finder would.
func (files tree) zipped() string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(w.Create(name)).Write([]byte(files[name])))
		must(must(w.Create("__MACOSX/" + name)).Write([]byte(machO)))
	}
	must(must(w.Create("._first")).Write([]byte(machO)))
	check(w.Close())
	return data.String()
}

func file(t *testing.T, content string) string {
	return filepath.Join(tree{"file": content}.write(t), "file")
}

func open(t *testing.T, path, arch string) *Container {
	c := must(Open(path, image.Options{Arch: arch}))
	t.Cleanup(func() { check(c.Close()) })
	return c
}

// outcome returns the names of what is selected, or the error.
func outcome(path, arch, name string) string {
	c, err := Open(path, image.Options{Arch: arch})
	if err != nil {
		return err.Error()
	}
	defer c.Close()
	members, err := c.Main()
	if name != "" {
		members, err = c.Named(name)
	}
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, m := range members {
		names = append(names, m.Name())
	}
	return strings.Join(names, " ")
}

func executable(name string, format int) string {
	return string(must(plist.Marshal(map[string]string{"CFBundleExecutable": name}, format)))
}

func xcframework() tree {
	library := func(id, platform, variant string, archs ...string) map[string]any {
		return map[string]any{"LibraryIdentifier": id, "SupportedPlatform": platform, "SupportedPlatformVariant": variant, "SupportedArchitectures": archs}
	}
	return tree{
		"K.xcframework/Info.plist": string(must(plist.Marshal(map[string]any{"AvailableLibraries": []any{
			library("../..", "ios", "", "arm64"), library("a-sim", "ios", "simulator", "arm64", "x86_64"),
			library("b-watch", "watchos", "", "arm64_32"), library("ios", "ios", "", "arm64"),
		}}, plist.XMLFormat))),
		"K.xcframework/a-sim/K.framework/K":   machO,
		"K.xcframework/b-watch/K.framework/K": machO,
		"K.xcframework/ios/K.framework/K":     machO,

		"K.xcframework/ios/dSYMs/K.framework.dSYM/Contents/Resources/DWARF/K": machO,
	}
}

func TestFoldersAndZipsChooseAlike(t *testing.T) {
	ipa := tree{
		"Payload/A.app/Info.plist": executable("Café", plist.BinaryFormat), "Payload/A.app/Cafe\u0301": machO, "Payload/A.app/A": machO,
		"Payload/A.app/PlugIns/W.appex/W": machO, "Payload/A.app/Watch/B.app/B": machO, "SwiftSupport/libswiftCore.dylib": machO,
	}
	for _, test := range []struct {
		files            tree
		arch, name, want string
	}{
		{ipa, "", "", "Payload/A.app/Cafe\u0301"},
		{ipa, "", "Café", "Payload/A.app/Cafe\u0301"},
		{ipa, "", "W.appex/", "Payload/A.app/PlugIns/W.appex/W"},
		{ipa, "", "appex", `no image named "appex"`},
		{tree{"out/A.ipa": ipa.zipped()}, "", "B", "out/A.ipa/Payload/A.app/Watch/B.app/B"},
		{xcframework(), "", "", "K.xcframework/ios/K.framework/K"},
		{xcframework(), "", "K", "K.xcframework/ios/K.framework/K"},
		{xcframework(), "amd64", "", "K.xcframework/a-sim/K.framework/K"},
		{xcframework(), "", "a-sim", "K.xcframework/a-sim/K.framework/K"},
		{xcframework(), "arm64e", "", "no library for arm64e"},
		{tree{"M.app/Contents/Info.plist": executable("X", plist.XMLFormat), "M.app/Contents/MacOS/X": machO, "M.app/Contents/MacOS/Y": machO}, "", "", "Contents/MacOS/X"},
		{tree{"F.framework/Versions/A/F": machO, "F.framework/F": "Versions/Current/F"}, "", "", "Versions/A/F"},
		{tree{"F.framework/Versions/A/F": machO, "F.framework/Versions/Current/F": machO, "F.framework/F": machO}, "", "", "Versions/A/F"},
		{tree{"A.xcarchive/Products/Applications/A.app/A": machO, "A.xcarchive/dSYMs/A.app.dSYM/Contents/Resources/DWARF/A": machO}, "", "", "A.app/A"},
		{tree{"A.app/Info.plist": "bplist00 damaged", "A.app/A": machO}, "", "", "A.app/A"},
		{tree{"A.app/Info.plist": executable("../x", plist.XMLFormat), "A.app/y.dylib": machO, "x": machO}, "", "", `"../x" is missing, a symbolic link or not a binary`},
		{tree{"a/x": machO, "b/x": machO}, "", "", "no one main binary"},
		{tree{"a/x": machO, "b/x": machO}, "", "x", `several of its images are named "x"`},
	} {
		for _, path := range []string{test.files.write(t), file(t, test.files.zipped())} {
			if got := outcome(path, test.arch, test.name); !strings.HasSuffix(got, test.want) {
				t.Errorf("%s, arch %q, name %q: got %q, want %q", filepath.Base(path), test.arch, test.name, got, test.want)
			}
		}
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	root := tree{"outside/A": machO, "A.app/data": "text"}.write(t)
	check(os.Symlink("../outside/A", filepath.Join(root, "A.app/A")))
	check(os.Symlink("../outside", filepath.Join(root, "A.app/Frameworks")))
	if got := outcome(filepath.Join(root, "A.app"), "", ""); !strings.Contains(got, "a symbolic link") {
		t.Errorf("got %q", got)
	}
}

func TestOddNamesCostNoFolder(t *testing.T) {
	zipped := tree{"A.app/A": machO, "A.app/caf\xe8": "text", "A.app/caf\xe9": "text"}.zipped()
	if got := outcome(file(t, zipped), "", ""); got != "A.app/A" {
		t.Errorf("got %q", got)
	}
}

func TestBadZipsAreRefused(t *testing.T) {
	claiming := func(header zip.FileHeader) string {
		var data bytes.Buffer
		w := zip.NewWriter(&data)
		content := machO + strings.Repeat("\x00", headSize)
		header.Name, header.CompressedSize64 = "x", uint64(len(content))
		must(must(w.CreateRaw(&header)).Write([]byte(content)))
		check(w.Close())
		return data.String()
	}
	nested := tree{"x": machO}.zipped()
	for range maxZipDepth {
		nested = tree{"x.zip": nested}.zipped()
	}
	for want, content := range map[string]string{
		"zip bomb":       claiming(zip.FileHeader{UncompressedSize64: 1 << 30}),
		"limit of 4 GiB": claiming(zip.FileHeader{UncompressedSize64: 1 << 40}),
		"checksum":       claiming(zip.FileHeader{UncompressedSize64: uint64(len(machO)) + headSize, CRC32: 1}),
		"password":       claiming(zip.FileHeader{Flags: 1}),
		"cut short":      nested[:100],
		"nested more":    nested,
	} {
		c, err := Open(file(t, content), image.Options{})
		if err == nil {
			_, err = c.All()[0].Open()
			check(c.Close())
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestArchivesAgreeWithLLVM(t *testing.T) {
	dir := tree{"f.c": "int f(void) { return 1; }"}.write(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	names := []string{"a.o", "a long näme with spaces.swift.o"}
	for _, arch := range []string{"arm64", "x86_64"} {
		for _, name := range names {
			testenv.Output(t, "clang", "-target", arch+"-apple-macos13", "-c", in("f.c"), "-o", in(name))
		}
		for _, format := range []string{"gnu", "bsd", "darwin"} {
			archive := in(arch + format + ".a")
			testenv.Output(t, "llvm-ar", "rcs", "--format="+format, archive, in(names[0]), in(names[1]))
			members := must(open(t, archive, "").Main())
			if len(members) != len(names) {
				t.Fatalf("%s: %d members", format, len(members))
			}
			for i, m := range members {
				if m.Object != names[i] || string(must(m.Open()).Data) != testenv.Output(t, "llvm-ar", "p", archive, names[i]) {
					t.Errorf("%s: %s differs from %s", format, m.Object, names[i])
				}
			}
		}
	}
	testenv.Output(t, "llvm-lipo", "-create", in("arm64darwin.a"), in("x86_64darwin.a"), "-output", in("fat.a"))
	fat := string(must(os.ReadFile(in("fat.a"))))
	members := must(open(t, file(t, tree{"lib/fat.a": fat}.zipped()), "x86_64").Named("fat.a(a.o)"))
	if len(members) != 1 || must(members[0].Open()).Arch != image.AMD64 {
		t.Errorf("got %v", members)
	}

	whole := must(os.ReadFile(in("arm64gnu.a")))
	cut := must(open(t, file(t, string(whole[:len(whole)-10])), "").Main())
	must(cut[0].Open())
	if _, err := cut[1].Open(); !strings.Contains(fmt.Sprint(err), "cut short") {
		t.Errorf("got %v", err)
	}
}

func TestRealBundles(t *testing.T) {
	for name, levels := range map[string]int{"Detox": 1, "DetoxRunnerApp": 1, "Testing": 1, "ExpoModulesCore-release": 3} {
		want := testenv.CorpusFile(t, name)
		bundle := want
		for range levels {
			bundle = filepath.Dir(bundle)
		}
		if got := must(must(open(t, bundle, "").Main())[0].Open()).Path; got != want {
			t.Errorf("%s: got %s", bundle, got)
		}
	}
}

func FuzzContainer(f *testing.F) {
	f.Add([]byte(xcframework().zipped()))
	f.Add([]byte(executable("A", plist.BinaryFormat)))
	f.Add(fmt.Appendf(nil, "%s%-48s%-10d`\nlong/\n%-48s%-10d`\nab%-48s%-10d`\nabcd", archiveMagic, "//", 6, "/0", 2, "#1/2", 4))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = parseInfo(data)
		files, _ := readArchive(data)
		if len(files) > len(data)/memberHeaderSize {
			t.Errorf("%d members in %d bytes", len(files), len(data))
		}
		if root, err := enterZip(Entry{path: "fuzz"}, data); err == nil {
			s := scanner{Container: &Container{}}
			s.folder(root, "", false)
			for _, m := range s.All() {
				_, _ = m.Open()
			}
		}
	})
}
