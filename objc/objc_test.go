package objc_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/objc"
)

func ExampleProperty_Traits() {
	traits := objc.Property{Name: "title", Attributes: `T@"NSString",C,N,V_title`}.Traits()
	fmt.Println(traits.Type, traits.Ownership, traits.Setter)
	// Output: @"NSString" copy setTitle:
}

func fixture(t testing.TB) string {
	t.Helper()
	return testenv.Build(t, testenv.Fixture{
		Sources: []string{"../dump/testdata/shapes.m"}, Target: testenv.MacARM64, Kind: testenv.Library, ClassicBinds: true,
	})
}

func TestMembersAgreeWithLLVM(t *testing.T) {
	img, err := image.Open(fixture(t), image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	var got, want []string
	for addr, name := range objc.Read(img).Names() {
		if objc.IsMethodName(name) && img.SectionAt(addr).Code {
			got = append(got, name)
		}
	}
	listing := testenv.Output(t, "llvm-objdump", "--macho", "--objc-meta-data", img.Path)
	for _, match := range regexp.MustCompile(`imp .*([-+]\[.*\])`).FindAllStringSubmatch(listing, -1) {
		want = append(want, match[1])
	}
	slices.Sort(got)
	slices.Sort(want)
	if len(want) == 0 || !slices.Equal(got, slices.Compact(want)) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

// TestCorpusAgreesWithLLVM compares every method, ivar and property of a real
// framework. llvm-objdump can follow classic binds only.
func TestCorpusAgreesWithLLVM(t *testing.T) {
	img, err := image.Open(testenv.CorpusFile(t, "Detox"), image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	got, want := map[string]bool{}, map[string]bool{}
	add := func(m objc.Members) {
		for _, method := range slices.Concat(m.Methods, m.ClassMethods) {
			got["method "+method.Selector] = true
		}
		for _, property := range slices.Concat(m.Properties, m.ClassProperties) {
			got["property "+property.Name+" "+property.Attributes] = true
		}
	}
	catalog := objc.Read(img)
	for _, class := range catalog.Classes {
		add(class.Members)
		for _, ivar := range class.Ivars {
			got[fmt.Sprintf("ivar %s %d %d", ivar.Name, ivar.Offset, ivar.Size)] = true
		}
	}
	for _, category := range catalog.Categories {
		members := category.Members
		members.ClassProperties = nil // which llvm-objdump does not list
		add(members)
	}
	// llvm-objdump lists neither a protocol's optional methods nor its properties.
	listed := maps.Clone(got)
	for _, protocol := range catalog.Protocols {
		add(protocol.Members)
	}

	listing := testenv.Output(t, "llvm-objdump", "--macho", "--objc-meta-data", "--arch=arm64", img.Path)
	each := func(pattern string) [][]string { return regexp.MustCompile(pattern).FindAllStringSubmatch(listing, -1) }
	for _, m := range each(`name 0x\w+ (?:\(0x\w+\) )?(\S+)\n\s+types `) {
		want["method "+m[1]] = true
	}
	for _, m := range each(`name 0x\w+ (\S+)\n\s+attributes 0x\w+ (.*)`) {
		want["property "+m[1]+" "+m[2]] = true
	}
	for _, m := range each(`offset 0x\w+ (\d+)\n\s+name 0x\w+ (\S+)\n.*\n.*\n\s+size (\d+)`) {
		offset, _ := strconv.ParseUint(m[1], 10, 64) // it reads 64 bits where there are 32
		want[fmt.Sprintf("ivar %s %d %s", m[2], uint32(offset), m[3])] = true
	}
	for member := range want {
		if !got[member] {
			t.Errorf("no %s", member)
		}
	}
	for member := range listed {
		if !want[member] {
			t.Errorf("llvm-objdump has no %s", member)
		}
	}
	if len(want) == 0 {
		t.Error("nothing was compared")
	}
}

// FuzzRead overwrites a word of the records, which is how a false count, a cycle
// or a wild pointer comes about.
func FuzzRead(f *testing.F) {
	sound, err := os.ReadFile(fixture(f))
	if err != nil {
		f.Fatal(err)
	}
	img, err := image.Parse("sound", sound, image.Options{})
	if err != nil {
		f.Fatal(err)
	}
	// The fixture's addresses are its offsets in the file.
	start, last := uint64(img.Section("__objc_const").Address), img.Section("__objc_data")
	size := uint64(last.Address) + last.Size - start
	for offset := uint64(0); offset < size; offset += 8 {
		f.Add(offset, uint64(0xffffffff_00000018))
		f.Add(offset, uint64(last.Address))
	}
	f.Fuzz(func(t *testing.T, offset, word uint64) {
		data := slices.Clone(sound)
		binary.LittleEndian.PutUint64(data[start+offset%size:], word)
		img, err := image.Parse("damaged", data, image.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if c := objc.Read(img); len(c.Classes) != 2 && len(c.Problems) == 0 {
			t.Errorf("%d classes, and no problem", len(c.Classes))
		}
	})
}
