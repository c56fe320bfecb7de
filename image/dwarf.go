package image

import (
	"debug/dwarf"
	"errors"
	"iter"

	"github.com/bonnet/bonnet/memory"
)

// ErrNoDWARF says that an image holds no debug information.
var ErrNoDWARF = errors.New("the file has no DWARF")

// HasDWARF reports whether the image or its debug file holds debug information,
// without reading it.
func (img *Image) HasDWARF() bool {
	return img.holdsDWARF() || img.debug != nil && img.debug.holdsDWARF()
}

func (img *Image) holdsDWARF() bool {
	for _, name := range []string{".debug_info", ".zdebug_info", "__debug_info"} {
		if s := img.Section(name); s != nil && s.FileSize > 0 {
			return true
		}
	}
	return false
}

// DWARF returns the debug file's debug information, or else the image's own, or
// [ErrNoDWARF]. The result is shared, and borrows the sections that are not compressed.
func (img *Image) DWARF() (*dwarf.Data, error) { return img.dwarf() }

// DWARFSection returns the unpacked section with a name such as "aranges", from
// the same file as [Image.DWARF]. It is nil if there is none.
func (img *Image) DWARFSection(name string) ([]byte, error) {
	if img.debug != nil && img.debug.holdsDWARF() {
		img = img.debug
	}
	return img.tables.debugSection(name)
}

func (img *Image) readDWARF() (data *dwarf.Data, err error) {
	if !img.HasDWARF() {
		return nil, ErrNoDWARF
	}
	err = memory.Guard(func() (err error) {
		section := func(name string) []byte {
			contents, sectionErr := img.DWARFSection(name)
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

// Units yields the top entry of each DWARF compilation unit, if there are any.
func (img *Image) Units() iter.Seq[*dwarf.Entry] {
	return func(yield func(*dwarf.Entry) bool) {
		data, err := img.DWARF()
		if err != nil {
			return // Any damage has been recorded.
		}
		for entries := data.Reader(); ; {
			var unit *dwarf.Entry
			img.ReadingDWARF(func() error {
				next, err := entries.Next()
				if next != nil && next.Tag == 0 {
					return errors.New("a compilation unit is cut short")
				}
				entries.SkipChildren()
				unit = next
				return err
			})
			if unit == nil || !yield(unit) {
				return
			}
		}
	}
}

// ReadingDWARF records the failure of read as a problem. That includes a panic,
// since debug/dwarf does not promise to survive hostile input.
func (img *Image) ReadingDWARF(read func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			img.problemf("the DWARF is damaged: %v", cause)
		}
	}()
	if err := memory.Guard(read); err != nil {
		img.problemf("the DWARF is damaged: %w", err)
	}
}
