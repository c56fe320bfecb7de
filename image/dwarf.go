package image

import (
	"debug/dwarf"
	"errors"

	"github.com/bonnet/bonnet/memory"
)

// ErrNoDWARF says that an image holds no debug information.
var ErrNoDWARF = errors.New("the file has no DWARF")

// HasDWARF reports whether the image holds debug information, without reading it.
func (img *Image) HasDWARF() bool {
	for _, name := range []string{".debug_info", ".zdebug_info", "__debug_info"} {
		if s := img.Section(name); s != nil && s.FileSize > 0 {
			return img.Kind != Object // An object's means nothing until it is relocated.
		}
	}
	return false
}

// DWARF returns the image's debug information, or [ErrNoDWARF]. The result is
// shared, and borrows the sections that are not compressed.
func (img *Image) DWARF() (*dwarf.Data, error) { return img.dwarf() }

func (img *Image) readDWARF() (data *dwarf.Data, err error) {
	if !img.HasDWARF() {
		return nil, ErrNoDWARF
	}
	err = memory.Guard(func() (err error) {
		section := func(name string) []byte {
			contents, sectionErr := img.tables.debugSection(name)
			err = errors.Join(err, sectionErr)
			return contents
		}
		abbrev, info, line, ranges, str := section("abbrev"), section("info"), section("line"), section("ranges"), section("str")
		if err != nil {
			return err
		}
		if data, err = dwarf.New(abbrev, nil, nil, info, line, nil, ranges, str); err != nil {
			return err
		}
		for _, name := range []string{"addr", "line_str", "str_offsets", "rnglists"} { // New in DWARF 5.
			contents := section(name)
			err = errors.Join(err, data.AddSection(".debug_"+name, contents))
		}
		return err
	})
	if err != nil {
		img.problemf("the DWARF cannot be read: %w", err)
		return nil, err
	}
	return data, nil
}
