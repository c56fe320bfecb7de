// Package sourcemap says which source an instruction came from, according to
// DWARF: its file and line, and the calls that were inlined to put it there.
//
// A compilation unit is read when an address in it is first asked about. After
// that, each question is a binary search. Damage goes to the image's Problems.
package sourcemap

import (
	"debug/dwarf"
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Position is a place in a source file.
type Position struct {
	File         string // Empty if it is not known.
	Line, Column int    // 0 where the compiler recorded none.
}

// A Line is a run of instructions that have one position.
type Line struct {
	Start, End memory.Address
	Position
}

// A Map is the source of one image's code. It is safe for concurrent use.
type Map struct {
	image *image.Image
	data  *dwarf.Data
	units func() rangeMap[*unit]
	names sync.Map // By dwarf.Offset, the name of the function that an entry describes.
}

// A unit is a compilation unit, each part of which is read when first needed.
type unit struct {
	offset dwarf.Offset // Of its top entry.
	lines  func() lineTable
	scopes func() rangeMap[*scope]
}

type lineTable struct {
	positions rangeMap[Position]
	files     []*dwarf.LineFile
}

// New returns the map of img, which is empty if neither it nor its debug file
// has DWARF. Nothing is read yet.
func New(img *image.Image) *Map {
	m := &Map{image: img}
	m.units = sync.OnceValue(m.indexUnits)
	return m
}

// Position returns the source of the instruction at addr. Inlined code has the
// position of the innermost function.
func (m *Map) Position(addr memory.Address) (Position, bool) {
	if u, ok := m.units().at(addr); ok {
		return u.lines().positions.at(addr)
	}
	return Position{}, false
}

// Lines yields the runs of instructions from start up to end, in order and cut
// to that range. Those with no position are left out.
func (m *Map) Lines(start, end memory.Address) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, u := range m.units().overlapping(start, end) {
			from, to := max(start, u.start), min(end, u.end)
			for _, r := range u.value.lines().positions.overlapping(from, to) {
				if !yield(Line{max(from, r.start), min(to, r.end), r.value}) {
					return
				}
			}
		}
	}
}

func (m *Map) indexUnits() (index rangeMap[*unit]) {
	m.data, _ = m.image.DWARF() // Without it there are no units.
	var units []*unit
	for entry := range m.image.Units() {
		u := &unit{
			offset: entry.Offset,
			lines:  sync.OnceValue(func() lineTable { return m.readLines(entry) }),
			scopes: sync.OnceValue(func() rangeMap[*scope] { return m.readScopes(entry) }),
		}
		m.image.ReadingDWARF(func() error { return addRanges(m, &index, entry, u) })
		units = append(units, u)
	}
	m.image.ReadingDWARF(func() error { return m.addAranges(&index, units) })
	return index.disjoint()
}

// addRanges gives value to the code that an entry covers.
func addRanges[T any](m *Map, to *rangeMap[T], entry *dwarf.Entry, value T) error {
	ranges, err := m.data.Ranges(entry)
	for _, r := range ranges {
		if m.isLive(r[0]) {
			to.add(r[0], r[1], value)
		}
	}
	return err
}

// isLive tells real code from what the linker dropped, which it moves to
// address 0 or beyond the image.
func (m *Map) isLive(addr uint64) bool { return m.image.SectionAt(memory.Address(addr)) != nil }

func (m *Map) readLines(entry *dwarf.Entry) (table lineTable) {
	m.image.ReadingDWARF(func() error {
		rows, err := m.data.LineReader(entry)
		if rows == nil {
			return err
		}
		table.files = rows.Files()
		live := false
		for previous := (dwarf.LineEntry{EndSequence: true}); ; {
			var row dwarf.LineEntry
			if err := rows.Next(&row); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if previous.EndSequence {
				live = m.isLive(row.Address)
			} else if live && previous.File != nil {
				table.positions.add(previous.Address, row.Address, Position{previous.File.Name, previous.Line, previous.Column})
			}
			previous = row
		}
	})
	table.positions = table.positions.disjoint()
	return table
}
