package image

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/bonnet/bonnet/memory"
)

// A Position is a place in a source file.
type Position struct {
	File         string
	Line, Column int // 0 where the compiler recorded none.
}

// Position returns the source of the instruction at addr, according to the
// image's own DWARF. Inlined code has the position of the innermost function.
func (img *Image) Position(addr memory.Address) (Position, bool) {
	if lines, ok := img.units().at(addr); ok {
		return lines().at(addr)
	}
	return Position{}, false
}

// A rangeMap gives a value to ranges of addresses.
type rangeMap[T any] []mappedRange[T]

type mappedRange[T any] struct {
	start, end uint64
	value      T
}

func (m *rangeMap[T]) add(start, end uint64, value T) {
	if start < end {
		*m = append(*m, mappedRange[T]{start, end, value})
	}
}

func (m rangeMap[T]) sorted() rangeMap[T] {
	slices.SortStableFunc(m, func(a, b mappedRange[T]) int { return cmp.Compare(a.start, b.start) })
	return m
}

func (m rangeMap[T]) at(addr memory.Address) (value T, ok bool) {
	after := sort.Search(len(m), func(i int) bool { return m[i].start > uint64(addr) })
	if after == 0 || uint64(addr) >= m[after-1].end {
		return value, false
	}
	return m[after-1].value, true
}

// A lineTable is a compilation unit's positions, read when first needed.
type lineTable func() rangeMap[Position]

func (img *Image) indexUnits() (index rangeMap[lineTable]) {
	data, _ := img.DWARF() // Without it there are no units.
	for unit := range img.Units() {
		lines := sync.OnceValue(func() rangeMap[Position] { return img.readLines(data, unit) })
		img.readingDWARF(func() error {
			ranges, err := data.Ranges(unit)
			for _, r := range ranges {
				if img.isLive(r[0]) {
					index.add(r[0], r[1], lines)
				}
			}
			return err
		})
	}
	return index.sorted()
}

// isLive tells real code from what the linker dropped, which it moves to
// address 0 or beyond the image.
func (img *Image) isLive(addr uint64) bool { return img.SectionAt(memory.Address(addr)) != nil }

func (img *Image) readLines(data *dwarf.Data, unit *dwarf.Entry) (lines rangeMap[Position]) {
	img.readingDWARF(func() error {
		rows, err := data.LineReader(unit)
		if rows == nil {
			return err
		}
		live := false
		for previous := (dwarf.LineEntry{EndSequence: true}); ; {
			var row dwarf.LineEntry
			if err := rows.Next(&row); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if previous.EndSequence {
				live = img.isLive(row.Address)
			} else if live && previous.File != nil {
				lines.add(previous.Address, row.Address, Position{previous.File.Name, previous.Line, previous.Column})
			}
			previous = row
		}
	})
	return lines.sorted()
}
