package image_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

func TestMachOSample(t *testing.T) {
	for _, classic := range []bool{false, true} {
		fixture := sample(testenv.MacUniversal)
		fixture.ClassicBinds = classic
		for arch, want := range map[string]image.Arch{"": image.ARM64, "aarch64": image.ARM64, "amd64": image.AMD64} {
			t.Run(fmt.Sprintf("classic=%t/arch=%s", classic, arch), func(t *testing.T) {
				img := open(t, testenv.Build(t, fixture), arch)
				if img.Arch != want || len(img.Slices) != 2 || img.Kind != image.Library || img.Platform != "macOS" || img.Stripped() {
					t.Errorf("got a %s for %s on %s, of %v", img.Kind, img.Arch, img.Platform, img.Slices)
				}
				checkSample(t, img)
			})
		}
	}
}

func TestCorpusAgreesWithLLVM(t *testing.T) {
	for _, entry := range testenv.Corpus(t) {
		for _, arch := range entry.Archs {
			t.Run(entry.Name+"/"+arch, func(t *testing.T) {
				t.Parallel()
				img := open(t, entry.Path, arch)
				objdump := func(flag string) [][]string {
					return table(t, "llvm-objdump", "--macho", "--arch="+arch, flag, entry.Path)
				}
				if img.Stripped() != entry.Stripped {
					t.Errorf("Stripped() = %t", img.Stripped())
				}
				checkMachOSymbols(t, img, objdump("--exports-trie"))
				checkFunctionStarts(t, img, objdump("--function-starts"))
				if entry.ChainedFixups {
					checkChainedFixups(t, img, objdump("--dyld-info"))
				} else {
					checkClassicFixups(t, img, objdump)
				}
			})
		}
	}
}

func bare(name string) string { return strings.TrimPrefix(name, "_") }

func checkMachOSymbols(t *testing.T, img *image.Image, trie [][]string) {
	defined, undefined := make(map[named]bool), make(map[string]bool)
	for _, row := range table(t, "llvm-nm", "-p", "--no-dyldinfo", "--arch="+img.Slice, img.Path) {
		if row[0] == "U" {
			undefined[bare(row[1])] = true
		} else if addr, ok := address(row[0]); ok && len(row) > 2 && strings.ContainsAny(row[1], "TtDdBbSs") && len(row[1]) == 1 {
			defined[named{bare(strings.Join(row[2:], " ")), addr}] = true
		}
	}
	exported := symbolSet(t, img, true)
	for _, row := range trie {
		if addr, ok := address(row[0]); ok && !slices.Contains(row, "[absolute]") {
			defined[named{bare(row[1]), addr}] = true
			if !exported[named{bare(row[1]), addr}] {
				t.Fatalf("%s is not exported", row[1])
			}
		}
	}
	sameSet(t, "symbols", symbolSet(t, img, false), defined)
	sameSet(t, "imports", importSet(img), undefined)
}

func checkFunctionStarts(t *testing.T, img *image.Image, rows [][]string) {
	got, want := make(map[memory.Address]bool), make(map[memory.Address]bool)
	for _, function := range must(img.Functions()) {
		got[function.Address] = true
	}
	for _, row := range rows {
		if addr, ok := address(row[0]); ok {
			want[addr] = true
		}
	}
	sameSet(t, "function starts", got, want)
}

// bound returns the pointer that LLVM's description of a bind stands for.
func bound(own map[string]memory.Address, library, name string, addend int64) memory.Pointer {
	if addr, ok := own[bare(name)]; ok && slices.Contains([]string{"weak", "this-image", "flat-namespace"}, library) {
		return memory.Pointer{Address: addr.Add(addend)}
	}
	return memory.Pointer{Symbol: bare(name), Address: memory.Address(addend)}
}

func exports(t *testing.T, img *image.Image) map[string]memory.Address {
	own := make(map[string]memory.Address)
	for symbol := range symbolSet(t, img, true) {
		own[symbol.name] = symbol.addr
	}
	return own
}

func checkChainedFixups(t *testing.T, img *image.Image, rows [][]string) {
	own, want := exports(t, img), make(map[memory.Address]memory.Pointer)
	libraries := make(map[string]string)
	for _, imported := range must(img.Imports()) {
		libraries[imported.Name] = imported.Library
	}
	for _, row := range rows { // segment section address word type [addend library] target
		if len(row) < 6 {
			continue
		}
		addr, _ := address(row[2])
		value, _ := address(row[5])
		switch row[4] {
		case "rebase":
			want[addr] = memory.Pointer{Address: value}
		case "bind":
			want[addr] = bound(own, row[6], row[7], int64(value))
			if library := libraries[bare(row[7])]; library != "" && row[6] != "weak" && !strings.Contains(library, row[6]) {
				t.Fatalf("%s comes from %s, want %s", row[7], library, row[6])
			}
		}
	}
	// Every other word of the writable data must come through unchanged.
	for _, s := range img.Segments {
		for offset := uint64(0); s.Writable && offset+memory.WordSize <= s.FileSize; offset += memory.WordSize {
			addr := s.Address + memory.Address(offset)
			if _, ok := want[addr]; !ok {
				want[addr] = memory.Pointer{Address: memory.Address(must(memory.Uint64(img, addr)))}
			}
		}
	}
	checkPointers(t, img, want)
}

func checkClassicFixups(t *testing.T, img *image.Image, objdump func(flag string) [][]string) {
	own, want := exports(t, img), make(map[memory.Address]memory.Pointer)
	each := func(flag string, pointer func(addr memory.Address, rest []string) memory.Pointer) {
		for _, row := range objdump(flag) { // segment section address ...
			if len(row) > 3 && strings.HasPrefix(row[2], "0x") {
				addr, _ := address(row[2])
				want[addr] = pointer(addr, row[3:])
			}
		}
	}
	addend := func(text string) (value int64) {
		must(fmt.Sscan(text, &value))
		return value
	}
	each("--rebase", func(addr memory.Address, _ []string) memory.Pointer {
		return memory.Pointer{Address: memory.Address(must(memory.Uint64(img, addr)))}
	})
	each("--weak-bind", func(_ memory.Address, rest []string) memory.Pointer {
		return bound(own, "weak", rest[2], addend(rest[1]))
	})
	each("--bind", func(_ memory.Address, rest []string) memory.Pointer {
		return bound(own, rest[2], rest[3], addend(rest[1]))
	})
	each("--lazy-bind", func(_ memory.Address, rest []string) memory.Pointer { return bound(own, rest[0], rest[1], 0) })
	checkPointers(t, img, want)
}

func BenchmarkSymbols(b *testing.B) {
	path := testenv.CorpusFile(b, "swiftlint")
	for b.Loop() {
		img := must(image.Open(path, image.Options{}))
		must(img.Symbols())
		if err := img.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkView(b *testing.B) {
	img := open(b, testenv.CorpusFile(b, "swiftlint"), "")
	for b.Loop() {
		must(img.View(img.Entry))
	}
}
