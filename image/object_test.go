package image_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

func compile(t testing.TB, triple, source string, flags ...string) string {
	t.Helper()
	object := filepath.Join(t.TempDir(), "compiled.o")
	testenv.Output(t, "clang", append([]string{"-target", triple, "-fPIC", "-c", source, "-o", object}, flags...)...)
	return object
}

var triples = []string{"x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-apple-macos13", "arm64-apple-macos13"}

func TestObjectPointers(t *testing.T) {
	for _, triple := range append(triples, "arm64e-apple-macos13") {
		t.Run(triple, func(t *testing.T) {
			checkSample(t, open(t, compile(t, triple, "testdata/sample.c", "-fdata-sections", "-ffunction-sections"), ""))
		})
	}
}

// TestObjectCode has LLVM disassemble the relocated code, and follows each address in it.
func TestObjectCode(t *testing.T) {
	for _, triple := range triples {
		t.Run(triple, func(t *testing.T) {
			img := open(t, compile(t, triple, "testdata/references.c", "-O1", "-ffunction-sections"), "")
			reached := map[memory.Pointer]bool{}
			for _, addr := range addressesInCode(t, img) {
				p, isImport := img.ImportAt(addr)
				if section := img.SectionAt(addr); section != nil && strings.HasSuffix(section.Name, "got") {
					p = must(img.Pointer(addr))
				} else if !isImport {
					p.Address = addr
				}
				reached[p] = true
			}
			for _, want := range []memory.Pointer{
				{Symbol: "imported_function"}, {Symbol: "imported"}, {Symbol: "neighbour", Address: 24},
				{Address: addressOf(t, img, "counts") + 16}, {Address: addressOf(t, img, "helper")},
			} {
				if !reached[want] {
					t.Errorf("nothing leads to %v, only to %v", want, reached)
				}
			}
			if functions := must(img.Functions()); len(functions) != 2 {
				t.Errorf("got functions %v", functions)
			}
		})
	}
}

func addressesInCode(t *testing.T, img *image.Image) (found []memory.Address) {
	text := img.SectionAt(addressOf(t, img, "helper"))
	raw, wrapped := filepath.Join(t.TempDir(), "raw"), filepath.Join(t.TempDir(), "wrapped")
	if err := os.WriteFile(raw, img.Contents(text), 0o600); err != nil {
		t.Fatal(err)
	}
	format := map[image.Arch]string{image.AMD64: "elf64-x86-64", image.ARM64: "elf64-littleaarch64"}[img.Arch]
	testenv.Output(t, "llvm-objcopy", "-I", "binary", "-O", format, raw, wrapped)
	pages := map[string]memory.Address{} // By register.
	for _, row := range table(t, "llvm-objdump", "-D", "-j", ".data", "--no-show-raw-insn", wrapped) {
		var page memory.Address
		for i, word := range row[min(2, len(row)):] {
			word = strings.Trim(word, "#,[]")
			number, isNumber := address(word)
			switch {
			case !isNumber || !strings.HasPrefix(word, "0x"):
				if i > 0 {
					page = pages[word]
				}
			case row[1] == "adrp":
				pages[strings.TrimSuffix(row[2], ",")] = number
			default:
				found = append(found, text.Address+page+number)
			}
		}
		found = append(found, text.Address+page) // An offset of 0 is not printed.
	}
	return found
}

func FuzzObject(f *testing.F) {
	for _, triple := range triples {
		f.Add(must(os.ReadFile(compile(f, triple, "testdata/references.c", "-O1", "-g"))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if img, err := image.Parse("fuzzed", data, image.Options{}); err == nil {
			image.Exercise(t, img)
		}
	})
}

func BenchmarkObject(b *testing.B) {
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.MacARM64} {
		sources := []string{"../dump/testdata/first_file.swift", "../dump/testdata/second_file.swift"}
		fixture := testenv.Fixture{Sources: sources, Target: target, Kind: testenv.Object}
		data := must(os.ReadFile(testenv.Build(b, fixture)))
		b.Run(target.String(), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				img := must(image.Parse("object", data, image.Options{}))
				must(img.Symbols())
				for _, s := range img.Sections {
					img.Contents(s)
				}
			}
		})
	}
}
