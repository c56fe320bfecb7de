package objc_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"slices"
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
