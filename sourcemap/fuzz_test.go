package sourcemap_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/sourcemap"
)

const inlinedC = `
static int square(int x) { return x * x; }
int sum(int n) { int total = 0; while (n--) total += square(n) ^ total; return total; }
`

// FuzzDWARF overwrites a run of bytes in one section of debug information.
func FuzzDWARF(f *testing.F) {
	path := testenv.Build(f, testenv.Fixture{
		Text: map[string]string{"sum.c": inlinedC}, Kind: testenv.Library,
		Debug: true, CFlags: []string{"-O1", "-gdwarf-aranges"},
	})
	sound, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	var sections []*image.Section
	for _, s := range open(f, path).Image.Sections {
		if strings.HasPrefix(s.Name, ".debug_") && s.FileSize > 0 {
			f.Add(uint8(len(sections)), uint16(8), []byte{0xff, 0xff, 0xff, 0xff})
			sections = append(sections, s)
		}
	}
	f.Fuzz(func(t *testing.T, section uint8, at uint16, run []byte) {
		data, s := bytes.Clone(sound), sections[int(section)%len(sections)]
		copy(data[s.Offset+uint64(at)%s.FileSize:s.Offset+s.FileSize], run)
		img, err := image.Parse("damaged", data, image.Options{})
		if err != nil {
			t.Fatal(err)
		}
		m, text := sourcemap.New(img), code(img)
		start, end := text.Address, text.Address+memory.Address(text.Size)
		for line := range m.Lines(start, end) {
			if line.Start < start || line.End > end {
				t.Fatalf("%v is outside the range that was asked for", line)
			}
			m.Frames(line.Start)
		}
		m.Inlinings("square")
	})
}
