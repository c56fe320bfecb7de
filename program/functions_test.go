package program_test

import (
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
)

// The sizes of an unstripped build's symbols say what the bounds should be.
func TestBoundsOfStrippedFunctions(t *testing.T) {
	shop := testenv.Fixture{Sources: []string{"../examples/shop.swift"}, Module: "Shop", Optimize: true}
	static, arm := shop, shop
	static.StaticStdlib, arm.Target = true, testenv.LinuxARM64
	for name, fixture := range map[string]testenv.Fixture{"x86-64": shop, "arm64": arm, "static": static} {
		t.Run(name, func(t *testing.T) {
			if name != "x86-64" {
				testenv.Slow(t)
			}
			path, stripped := testenv.Build(t, fixture), filepath.Join(t.TempDir(), name)
			testenv.Output(t, "llvm-strip", "-o", stripped, path)
			compareBounds(t, openBare(t, path), openBare(t, stripped))
		})
	}
}

func openBare(t *testing.T, path string) *program.Program {
	img, err := image.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p := program.New(img)
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func compareBounds(t *testing.T, whole, stripped *program.Program) {
	functions, err := stripped.Functions()
	if err != nil {
		t.Fatal(err)
	}
	truth, _ := whole.Table()
	table, _ := stripped.Table()
	var checked, named int
	var wrong []image.Function
	for i, f := range functions {
		last := f.End() - 1
		around, inferred, _ := table.Bounds(last)
		if inferred && around != f || i > 0 && functions[i-1].End() > f.Address {
			t.Errorf("%v is %v when found alone, or overlaps the one before", f, around)
		}
		// Some helpers never had a symbol, and the C start-up code records no sizes.
		symbols := truth.Containing(f.Address)
		if !inferred || len(symbols) == 0 || symbols[0].Size == 0 {
			continue
		}
		want := image.Function{Address: symbols[0].Address, Size: symbols[0].Size}
		if checked++; f != want {
			wrong = append(wrong, f)
		}
		if found := table.Containing(last); len(found) > 0 {
			if named++; found[0].Address != want.Address || last >= want.End() {
				t.Errorf("%s is said to be in %s", last, found[0])
			}
		}
	}
	t.Logf("%d of %d inferred functions are wrong; %d have a name up to their end", len(wrong), checked, named)
	if named == 0 || len(wrong)*100 > checked {
		t.Errorf("too many are wrong, such as %v", wrong[:min(len(wrong), 12)])
	}
}
