package image_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
)

func linkedMachO(f *testing.F, target testenv.Target, classicBinds bool) []byte {
	fixture := testenv.Fixture{Sources: []string{"testdata/sample.c"}, Target: target, Kind: testenv.Library, ClassicBinds: classicBinds}
	return must(os.ReadFile(testenv.Build(f, fixture)))
}

// fuzzRange overwrites two runs of bytes within one part of a sound file. Most of
// a linked Mach-O file is padding, on which free mutation would be wasted.
func fuzzRange(f *testing.F, files [][]byte, part func(file []byte) []byte) {
	for i := range files {
		f.Add(uint8(i), uint16(16), []byte{0xff, 0xff, 0xff, 0xff}, uint16(40), []byte{0})
	}
	f.Fuzz(func(t *testing.T, file uint8, at1 uint16, run1 []byte, at2 uint16, run2 []byte) {
		data := bytes.Clone(files[int(file)%len(files)])
		damaged := part(data)
		copy(damaged[int(at1)%len(damaged):], run1)
		copy(damaged[int(at2)%len(damaged):], run2)
		if img, err := image.Parse("fuzzed", data, image.Options{}); err == nil {
			image.Exercise(t, img)
		}
	})
}

func FuzzMachOHeaders(f *testing.F) {
	files := [][]byte{linkedMachO(f, testenv.MacARM64, false), linkedMachO(f, testenv.MacAMD64, true), linkedMachO(f, testenv.MacUniversal, false)}
	fuzzRange(f, files, func(file []byte) []byte { return file[:2048] })
}

func FuzzMachOFixups(f *testing.F) {
	files := [][]byte{linkedMachO(f, testenv.MacARM64, false), linkedMachO(f, testenv.MacAMD64, true)}
	fuzzRange(f, files, func(file []byte) []byte {
		segments := must(image.Parse("sound", file, image.Options{})).Segments
		return file[segments[len(segments)-1].Offset:] // __LINKEDIT
	})
}
