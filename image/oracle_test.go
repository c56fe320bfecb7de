package image_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

// open opens an image that must turn out to be undamaged.
func open(t testing.TB, path, arch string) *image.Image {
	t.Helper()
	img, err := image.Open(path, image.Options{Arch: arch})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if problems := img.Problems(); len(problems) > 0 {
			t.Errorf("problems: %v", problems)
		}
		if err := img.Close(); err != nil {
			t.Error(err)
		}
	})
	return img
}

// table runs an LLVM tool, and returns the words of each line that has any.
func table(t *testing.T, tool string, args ...string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(testenv.Output(t, tool, args...)) {
		if words := strings.Fields(line); len(words) > 0 {
			rows = append(rows, words)
		}
	}
	return rows
}

func address(text string) (memory.Address, bool) {
	value, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	return memory.Address(value), err == nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sameSet reports the first few differences between two large sets.
func sameSet[K comparable](t *testing.T, what string, got, want map[K]bool) {
	t.Helper()
	only := func(a, b map[K]bool) []K {
		keys := slices.DeleteFunc(slices.Collect(maps.Keys(a)), func(k K) bool { return b[k] })
		return keys[:min(len(keys), 5)]
	}
	if extra, missing := only(got, want), only(want, got); len(extra)+len(missing) > 0 {
		t.Errorf("%s: got %d, want %d; extra %v; missing %v", what, len(got), len(want), extra, missing)
	}
}

type named struct {
	name string
	addr memory.Address
}

func symbolSet(t *testing.T, img *image.Image, exportedOnly bool) map[named]bool {
	t.Helper()
	set := make(map[named]bool)
	for _, s := range must(img.Symbols()) {
		if set[named{s.Name, s.Address}] {
			t.Fatalf("%s is listed twice", s.Name)
		}
		if s.Exported || !exportedOnly {
			set[named{s.Name, s.Address}] = true
		}
	}
	return set
}

func importSet(img *image.Image) map[string]bool {
	set := make(map[string]bool)
	for _, imported := range must(img.Imports()) {
		set[imported.Name] = true
	}
	return set
}

func checkPointers(t *testing.T, img *image.Image, want map[memory.Address]memory.Pointer) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("the oracle lists no pointers")
	}
	for addr, pointer := range want {
		if got, err := img.Pointer(addr); err != nil || got != pointer {
			t.Fatalf("pointer at %s: got %v, %v; want %v", addr, got, err, pointer)
		}
	}
}

// sample is a C library with one of each kind of pointer.
func sample(target testenv.Target, linkFlags ...string) testenv.Fixture {
	return testenv.Fixture{
		Sources: []string{filepath.Join("testdata", "sample.c")}, Module: "Sample",
		Target: target, Kind: testenv.Library, LinkFlags: linkFlags,
	}
}

func addressOf(t *testing.T, img *image.Image, name string) memory.Address {
	t.Helper()
	for _, s := range must(img.Symbols()) {
		if s.Name == name {
			return s.Address
		}
	}
	t.Fatalf("no symbol is called %s", name)
	return 0
}

// checkSample compares the sample's pointers with what its source says.
func checkSample(t *testing.T, img *image.Image) {
	t.Helper()
	at := func(name string) memory.Address { return addressOf(t, img, name) }
	checkPointers(t, img, map[memory.Address]memory.Pointer{
		at("to_own"):        {Address: at("own") + 8},
		at("to_weak"):       {Address: at("overridable")},
		at("to_import"):     {Symbol: "imported"},
		at("into_import"):   {Symbol: "imported", Address: 16},
		at("far_in_import"): {Symbol: "imported", Address: 80000},
		at("to_function"):   {Symbol: "imported_function"},
		at("not_a_pointer"): {Address: 0x8010000000000001},
		at("zeroed") + 8:    {},
	})
	for i, want := range []string{"one", "two", "three"} {
		pointer := must(img.Pointer(at("texts").Add(int64(i) * memory.WordSize)))
		if got, err := memory.CString(img, pointer.Address); got != want {
			t.Errorf("texts[%d] is %q, %v", i, got, err)
		}
	}
}
