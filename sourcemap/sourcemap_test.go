package sourcemap_test

import (
	"encoding/json"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sourcemap"
)

func ExampleMap_Frames() {
	img, err := image.Open("../examples/shop", image.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer img.Close()
	frames := sourcemap.New(img).Frames(img.Entry)
	for _, frame := range frames {
		fmt.Println(frame.Function, frame.File, frame.Line)
	}
	fmt.Println(len(frames), "frames, as it was built without -g")
	// Output: 0 frames, as it was built without -g
}

func open(t testing.TB, path string) *program.Program {
	t.Helper()
	p, err := program.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if problems := p.Problems(); len(problems) > 0 {
			t.Errorf("problems: %v", problems)
		}
		_ = p.Close()
	})
	return p
}

func code(img *image.Image) *image.Section {
	if img.Format == image.MachO {
		return img.Section("__text")
	}
	return img.Section(".text")
}

// describe drops what the tools spell differently: the folder, and the file of
// code that has no line.
func describe(p sourcemap.Position) string {
	if p.Line == 0 {
		return "no line"
	}
	return fmt.Sprintf("%s:%d:%d", filepath.Base(p.File), p.Line, p.Column)
}

func compareWithLLVM(t *testing.T, p *program.Program, step memory.Address) {
	img, text := p.Image, code(p.Image)
	var moved memory.Address // LLVM leaves an object's code at 0.
	if img.Kind == image.Object {
		moved = text.Address
	}
	if img.DebugFile() != nil {
		img = img.DebugFile()
	}
	args := []string{"--obj=" + img.Path, "--output-style=JSON", "--no-demangle"}
	for addr := text.Address; text.Contains(addr); addr += step {
		args = append(args, (addr - moved).String())
	}
	var answers []struct {
		Symbol []struct {
			FunctionName, FileName string
			Line, Column           int
		}
	}
	if err := json.Unmarshal([]byte(testenv.Output(t, "llvm-symbolizer", args...)), &answers); err != nil {
		t.Fatal(err)
	}
	inlined, wrong := 0, 0
	for i, answer := range answers {
		addr := text.Address + memory.Address(i)*step
		// LLVM names the outermost frame from the symbol table, so it goes unnamed here.
		var got, want []string
		for _, f := range answer.Symbol {
			want = append(want, describe(sourcemap.Position{File: f.FileName, Line: f.Line, Column: f.Column}), f.FunctionName)
		}
		frames := p.Source().Frames(addr)
		if len(frames) == 0 {
			frames = []sourcemap.Frame{{}}
		}
		for _, f := range frames {
			got = append(got, describe(f.Position), f.Function)
		}
		inlined += len(frames) - 1
		if !slices.Equal(got[:len(got)-1], want[:len(want)-1]) {
			if wrong++; wrong <= 3 {
				t.Errorf("at %s:\n got %q\nwant %q", addr, got, want)
			}
		}
	}
	t.Logf("%d addresses, %d inlined frames, %d wrong", len(answers), inlined, wrong)
	if inlined == 0 {
		t.Error("nothing was inlined")
	}
}

func TestFramesAgreeWithLLVM(t *testing.T) {
	const sample = "../image/testdata/sample.c"
	for _, flags := range [][]string{
		{"-target", "aarch64-linux-gnu", "-shared", "-nostdlib", "-fuse-ld=lld"},
		{"-target", "aarch64-linux-gnu", "-shared", "-nostdlib", "-fuse-ld=lld", "-Wl,--compress-debug-sections=zlib"},
		{"-target", "aarch64-linux-gnu", "-c", "-gdwarf-4"},
		{"-target", "x86_64-linux-gnu", "-c", "-Wa,--compress-debug-sections=zlib"},
		{"-target", "arm64-apple-macos13", "-c"},
		{"-target", "x86_64-apple-macos13", "-c", "-gdwarf-5"},
	} {
		t.Run(fmt.Sprint(flags), func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "sample")
			testenv.Output(t, "clang", append(flags, "-g", "-fPIC", sample, "-o", path)...)
			compareWithLLVM(t, open(t, path), 1)
		})
	}
	t.Run("zstd debug file", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "debug")
		testenv.Output(t, "llvm-objcopy", "--only-keep-debug", "--compress-debug-sections=zstd", shop(t, testenv.LinuxAMD64), path)
		compareWithLLVM(t, open(t, path), 12)
	})
	t.Run("dSYM", func(t *testing.T) { compareWithLLVM(t, open(t, shop(t, testenv.MacARM64)), 12) })
	t.Run("ExpoModulesCore", func(t *testing.T) {
		compareWithLLVM(t, open(t, testenv.CorpusFile(t, "ExpoModulesCore-release")), 100)
	})
}

func shop(t testing.TB, target testenv.Target) string {
	return testenv.Build(t, testenv.Fixture{Sources: []string{"../examples/shop.swift"}, Target: target, Debug: true, Optimize: true})
}

func TestLinesAgreeWithPositions(t *testing.T) {
	p := open(t, shop(t, testenv.LinuxAMD64))
	text := code(p.Image)
	start, end := text.Address+301, text.Address+memory.Address(text.Size)-301
	walked := map[memory.Address]sourcemap.Position{}
	for line := range p.Source().Lines(start, end) {
		for addr := line.Start; addr < line.End; addr++ {
			walked[addr] = line.Position
		}
	}
	for addr := start - 1; addr <= end; addr++ {
		want, _ := p.Source().Position(addr)
		if addr < start || addr == end {
			want = sourcemap.Position{}
		}
		if walked[addr] != want || len(walked) == 0 {
			t.Fatalf("at %s: got %v, want %v", addr, walked[addr], want)
		}
	}
}

func BenchmarkFrames(b *testing.B) {
	p := open(b, testenv.CorpusFile(b, "ExpoModulesCore-release"))
	text := code(p.Image)
	for i := uint64(0); b.Loop(); i += 4 {
		p.Source().Frames(text.Address + memory.Address(i%text.Size))
	}
}
