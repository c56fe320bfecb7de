package sourcemap

import (
	"debug/dwarf"
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// A Frame is one function in the chain of inlined calls at an address.
type Frame struct {
	// Function is its mangled name, or else its plain one. It is empty if the
	// DWARF has neither.
	Function string
	// Position is where it has got to: for all but the innermost, a call.
	Position
}

// Frames returns the functions that are running at addr, the innermost first.
// Each was inlined into the next. There are none if the DWARF does not cover addr.
func (m *Map) Frames(addr memory.Address) (frames []Frame) {
	u, ok := m.units().at(addr)
	if !ok {
		return nil
	}
	lines := u.lines()
	position, hasPosition := lines.positions.at(addr)
	s, ok := u.scopes().at(addr)
	if !ok && hasPosition {
		return []Frame{{Position: position}}
	}
	for ; s != nil; s = s.caller {
		frames = append(frames, Frame{m.functionName(s.entry), position})
		position = Position{Line: int(s.line), Column: int(s.column)}
		if s.file >= 0 && s.file < int64(len(lines.files)) && lines.files[s.file] != nil {
			position.File = lines.files[s.file].Name
		}
	}
	return frames
}

// A scope is the code of a function, or of one inlined call.
type scope struct {
	entry              dwarf.Offset
	caller             *scope // nil unless it is inlined.
	file, line, column int64  // Of the call.
}

// maxNesting is how deep the entries of a unit may nest.
const maxNesting = 4096

// readScopes maps a unit's code to the innermost scope that holds it.
func (m *Map) readScopes(unit *dwarf.Entry) (scopes rangeMap[*scope]) {
	if !unit.Children {
		return nil
	}
	m.image.ReadingDWARF(func() error {
		entries := m.data.Reader()
		entries.Seek(unit.Offset)
		if _, err := entries.Next(); err != nil {
			return err
		}
		for open := []*scope{nil}; len(open) > 0; {
			entry, err := entries.Next()
			if entry == nil || entry.Tag == dwarf.TagCompileUnit {
				return err
			}
			current := open[len(open)-1]
			switch entry.Tag {
			case 0:
				open = open[:len(open)-1]
			case dwarf.TagSubprogram, dwarf.TagInlinedSubroutine:
				current = newScope(entry, current)
				if err := addRanges(m, &scopes, entry, current); err != nil {
					return err
				}
			}
			if entry.Children {
				if open = append(open, current); len(open) > maxNesting {
					return fmt.Errorf("its entries nest more than %d deep", maxNesting)
				}
			}
		}
		return nil
	})
	return scopes.disjoint()
}

func newScope(entry *dwarf.Entry, around *scope) *scope {
	s := &scope{entry: entry.Offset}
	if entry.Tag == dwarf.TagInlinedSubroutine {
		var hasFile bool
		if s.file, hasFile = entry.Val(dwarf.AttrCallFile).(int64); !hasFile {
			s.file = -1
		}
		s.line, _ = entry.Val(dwarf.AttrCallLine).(int64)
		s.column, _ = entry.Val(dwarf.AttrCallColumn).(int64)
		s.caller = around
	}
	return s
}

// attrOldLinkageName is DW_AT_MIPS_linkage_name, which is used before DWARF 4.
const attrOldLinkageName dwarf.Attr = 0x2007

// functionName follows an entry back to its declaration, looking for its name.
func (m *Map) functionName(offset dwarf.Offset) (name string) {
	if known, ok := m.names.Load(offset); ok {
		return known.(string)
	}
	m.image.ReadingDWARF(func() error {
		const maxSteps = 8 // Real chains take 3.
		entries := m.data.Reader()
		for next, more, steps := offset, true, 0; more && steps < maxSteps; steps++ {
			entries.Seek(next)
			entry, err := entries.Next()
			if entry == nil {
				return err
			}
			if mangled, ok := attribute[string](entry, dwarf.AttrLinkageName, attrOldLinkageName); ok {
				name = mangled
				break
			}
			if name == "" {
				name, _ = attribute[string](entry, dwarf.AttrName)
			}
			next, more = attribute[dwarf.Offset](entry, dwarf.AttrAbstractOrigin, dwarf.AttrSpecification)
		}
		return nil
	})
	m.names.Store(offset, name)
	return name
}

// attribute returns the first of the attributes that an entry has.
func attribute[T any](entry *dwarf.Entry, attributes ...dwarf.Attr) (value T, ok bool) {
	for _, a := range attributes {
		if value, ok = entry.Val(a).(T); ok {
			break
		}
	}
	return value, ok
}
