package dump_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
)

// dumpDamaged runs all that reads Swift's metadata over an image that may be damaged.
func dumpDamaged(t *testing.T, data []byte) {
	img, err := image.Parse("damaged", data, image.Options{})
	if err != nil {
		return
	}
	p := program.New(img)
	if report, err := dump.Declarations(p, dump.Options{}); err == nil && strings.ContainsAny(text(t, report), "\x00\x1b\r") {
		t.Error("the dump holds a control character")
	}
	for _, name := range p.Swift().Names() {
		if name.Address == 0 || name.Tree.String() == "" {
			t.Errorf("an empty name at %s", name.Address)
		}
	}
}

// TestDamagedMetadata overwrites bytes of the sections that hold records and names.
func TestDamagedMetadata(t *testing.T) {
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.MacARM64} {
		img := opened.Program(t, testenv.Build(t, declarationsFixture(target))).Image
		var sections []*image.Section
		for _, s := range img.Sections {
			isMetadata := strings.Contains(s.Name, "swift") || strings.Contains(s.Name, "const")
			if s.FileSize > 0 && (isMetadata || s.Name == ".rodata" || s.Name == ".strtab") {
				sections = append(sections, s)
			}
		}
		random := rand.New(rand.NewPCG(1, uint64(target)))
		for range 300 {
			data := bytes.Clone(img.Data)
			for range 1 + random.IntN(40) {
				s := sections[random.IntN(len(sections))]
				data[s.Offset+random.Uint64N(s.FileSize)] ^= 1 << random.IntN(8)
			}
			dumpDamaged(t, data)
		}
	}
}

func FuzzDeclarations(f *testing.F) {
	for _, name := range []string{"shop", "shop-stripped"} {
		data, err := os.ReadFile("../examples/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(dumpDamaged)
}
