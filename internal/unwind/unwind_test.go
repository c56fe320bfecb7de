package unwind

import (
	"testing"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

// The walk itself runs in the tests of package trace, on good stacks and bad.

// The compiler's own frame entries are the oracle for what is inferred from its code.
func TestInferenceAgreesWithFrameEntries(t *testing.T) {
	for _, name := range []string{"libswiftCore.so", "libswift_Concurrency.so", "libdispatch.so"} {
		img, err := image.Open(testenv.ToolchainFile(t, name), image.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer img.Close()
		described := spans{base: img.Base}
		if err := img.Frames(described.addFrame); err != nil {
			t.Fatal(err)
		}
		described.sort()
		functions, _ := img.Functions()
		var calls, wrong int
		for _, f := range functions {
			at := spans{base: img.Base}
			infer(code.Bytes(img, f), f.Address, at.addFrame)
			at.sort()
			for _, call := range at.list {
				calls++
				if want, _ := described.at(call.start); call.rule != want {
					if wrong++; wrong <= 3 {
						t.Logf("%s: the call at %#x has rule %#x, want %#x", name, call.start, call.rule, want)
					}
				}
			}
		}
		if t.Logf("%s: %d of %d calls differ", name, wrong, calls); calls < 500 || wrong > calls/1000 {
			t.Fail()
		}
	}
}

func FuzzInfer(f *testing.F) {
	f.Add([]byte("\x55\x48\x89\xe5\x48\x83\xec\x10\xe8\x00\x00\x00\x00\xff\xe0\xe8\x00\x00\x00\x00\xc9\xc3"))
	f.Fuzz(func(t *testing.T, text []byte) {
		infer(text, 0, func(call image.Function, _ image.Frame) {
			if call.End() > memory.Address(len(text)) {
				t.Errorf("a call ends at %s, outside the function", call.End())
			}
		})
	})
}
