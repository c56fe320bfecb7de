package image

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/crc32"

	"github.com/bonnet/bonnet/memory"
)

// ID spells the build id as crash logs and debuginfod do. It is empty if there is none.
func (img *Image) ID() string {
	if id := img.BuildID; img.Format == MachO && len(id) == uuidSize {
		return fmt.Sprintf("%X-%X-%X-%X-%X", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	}
	return hex.EncodeToString(img.BuildID)
}

// DebugLink returns the file name and checksum that .gnu_debuglink records. The
// name is empty if there is none.
func (img *Image) DebugLink() (name string, crc uint32) {
	s := img.Section(".gnu_debuglink")
	if s == nil {
		return "", 0
	}
	data := img.Contents(s)
	name = paddedString(clip(data, 0, maxPath))
	crc, ok := decode[uint32](tail(data, uint64(memory.Address(len(name)+1).Align(4))))
	if !ok {
		img.problemf(".gnu_debuglink is cut short")
		return "", 0
	}
	return name, crc
}

// UseDebugFile adds the symbols and DWARF of debug, which must stay open for as long
// as the image. If the two are not from one build, the error shows how they differ.
// It must be called before the image is otherwise used.
func (img *Image) UseDebugFile(debug *Image) error {
	if err := memory.Guard(func() error { return img.checkSameBuild(debug) }); err != nil {
		return err
	}
	img.debug = debug
	return nil
}

func (img *Image) checkSameBuild(debug *Image) error {
	kind := "build id"
	if img.Format == MachO {
		kind = "UUID"
	}
	switch link, want := img.DebugLink(); {
	case len(img.BuildID) > 0 && len(debug.BuildID) == 0:
		return fmt.Errorf("it has no %s, and the program's is %s", kind, img.ID())
	case len(img.BuildID) > 0 && !bytes.Equal(img.BuildID, debug.BuildID):
		return fmt.Errorf("its %s is %s, and the program's is %s", kind, debug.ID(), img.ID())
	case len(img.BuildID) > 0:
	case link == "":
		return fmt.Errorf("the program has no %s or debug link to match it by", kind)
	default:
		if got := crc32.ChecksumIEEE(debug.Data); got != want {
			return fmt.Errorf("its CRC is %08x, and the program's debug link asks for %08x", got, want)
		}
	}
	return nil
}

// DebugFile returns the debug file in use, or nil.
func (img *Image) DebugFile() *Image { return img.debug }

// readSymbols adds the debug file's symbols, unless the image has lost none.
func (img *Image) readSymbols() []Symbol {
	own := img.tables.readSymbols()
	// Xcode can strip Swift's symbols alone, which only the count shows.
	if img.debug == nil || !img.tables.stripped() && img.debug.tables.countSymbols() <= img.tables.countSymbols() {
		return own
	}
	kept := img.debug.tables.readSymbols()
	set := newSymbolSet(len(own) + len(kept))
	for _, symbol := range own {
		set.add(symbol)
	}
	for _, symbol := range kept {
		symbol.Exported = false // Only the image knows what it still exports.
		set.add(symbol)
	}
	return set.symbols
}
