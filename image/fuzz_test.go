package image

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// exercise reads everything that is read on demand. Errors are expected, but however
// damaged the file is, its parts must tile it.
func exercise(t *testing.T, img *Image) {
	t.Helper()
	var tiled uint64
	for _, part := range img.Parts() {
		if part.FileSize > 0 && part.Offset != tiled {
			t.Errorf("%s starts at byte %d, want %d", part.Name, part.Offset, tiled)
		}
		tiled += part.FileSize
	}
	for _, part := range img.FatParts() {
		tiled += part.FileSize
	}
	if tiled != uint64(len(img.whole)) {
		t.Errorf("the parts hold %d of %d bytes", tiled, len(img.whole))
	}
	for _, table := range img.SymbolTables() {
		for range table.Entries {
		}
	}
	_, _ = img.Symbols()
	_, _ = img.Imports()
	_, _ = img.Functions()
	_ = img.Frames(func(Function, Frame) {})
	img.Stripped()
	for _, s := range img.Segments {
		for offset := range memory.Address(64) {
			_, _ = img.Pointer(s.Address + offset*memory.WordSize)
		}
	}
	for _, s := range img.Sections {
		img.Contents(s)
		_, _ = img.Pointer(s.Address)
	}
	img.DebugLink()
	for range img.Units() {
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withChain(1, 1<<51, 1<<62))
	f.Add(withBinds("\x11\x40_a\x00\x71\x00\x90\xb1\xc0\x02\x08\xd0\x01\x90\xd1\x00"))
	f.Add(withTable(cmdExportsTrie, []byte(exportsTable)))
	examples, _ := filepath.Glob("../examples/shop*")
	for _, path := range examples {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if img, err := Parse("fuzzed", data, Options{}); err == nil {
			exercise(t, img)
		}
	})
}

func FuzzELFStreams(f *testing.F) {
	f.Add([]byte("APS2\x02\x00\x02\x0b\x08\x08\x10\x08"))
	f.Add(pack([]uint32{13, 0}, "\x01zR\x00\x01\x78\x10\x01\x1b", []uint32{12, 21, 0x100, 0x20}))
	f.Add(pack([]uint32{1, 1, 0, 0, 1, 2, 3}))
	f.Fuzz(func(_ *testing.T, data []byte) {
		_ = unpackRelocations(data, uint64(len(data)), func(relocation) {})
		_, _ = readFrames(newFrameCursor(data, 0))
		gnuHashSymbolCount(data)
	})
}

// Exercise is exercise, for the tests outside the package.
var Exercise = exercise
