package mirror

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

// NameAt implements [value.Language]. It names metadata, a symbol, or else a place
// in a file, by the address that the file gives it.
func (m *Mirror) NameAt(addr memory.Address) string {
	if t := m.rt.TypeAt(addr); t != nil {
		return "metadata of " + t.Name()
	}
	name, offset := m.rt.SymbolAt(addr)
	switch module := m.rt.ModuleAt(addr); {
	case offset > 0:
		return fmt.Sprintf("%s + %d", name, offset)
	case name == "" && module != nil:
		return fmt.Sprintf("%s in %s", addr-module.Bias, filepath.Base(module.Image.Path))
	}
	return name
}

// Shape describes the words of the value at p, which is called name.
func (m *Mirror) Shape(name string, p Place) (value.Shape, error) {
	if p.Address == 0 && len(p.bytes) == word {
		if shape, ok := m.ShapeAt(pointerIn(p.bytes), m.report.Limits.Words()); ok {
			return shape, nil
		}
	}
	if !p.Layout.IsKnown() {
		return value.Shape{}, fmt.Errorf("the size of %s is unknown: %s", name, p.Layout.Unknown)
	}
	a := m.annotate(p.Address, p.Layout.Size, name+": "+m.nameOf(p.Layout.Type).short, m.report.Limits.Words())
	a.walk("", p)
	return a.Shape, nil
}

// ShapeAt implements [value.Language].
func (m *Mirror) ShapeAt(addr memory.Address, words uint64) (value.Shape, bool) {
	t, err := m.rt.ObjectType(addr)
	if err != nil {
		return m.sideTableAt(addr)
	}
	counts, err := m.rt.Counts(addr)
	if err != nil {
		return value.Shape{}, false
	}
	l := t.Instance(addr)
	a := m.annotate(addr, max(l.Size, t.InstanceSize, live.HeaderSize), t.Name(), words)
	if words == 0 {
		return a.Shape, true
	}
	a.note(addr, value.Note{Field: layout.MetadataField, Meaning: t.Name(), IsData: true})
	a.note(addr+word, countsNote(counts))
	if counts.IsDeiniting {
		return a.Shape, true
	}
	a.fields("", Place{Address: addr}, l.Fields[min(live.HeaderSize/word, len(l.Fields)):])
	if s, err := t.Storage(addr); err == nil {
		a.Size = s.Size
		a.tail(s)
	}
	return a.Shape, true
}

func countsNote(c live.Counts) value.Note {
	note := value.Note{Field: layout.CountsField, Pointer: c.SideTable, IsData: c.SideTable == 0}
	switch note.Meaning = fmt.Sprintf("strong %d, unowned %d, weak %d", c.Strong, c.Unowned, c.Weak); {
	case c.IsImmortal:
		note.Meaning = "immortal"
	case c.IsDeiniting:
		note.Meaning += ", deinitialised"
	case c.SideTable != 0:
		note.Meaning += ", in a side table"
	}
	return note
}

func (m *Mirror) sideTableAt(addr memory.Address) (value.Shape, bool) {
	object, err := memory.Uint64(m.rt.Memory, addr)
	if err != nil {
		return value.Shape{}, false
	}
	counts, err := m.rt.Counts(memory.Address(object))
	return value.Shape{Address: addr, Size: live.SideTableSize, Title: "(side table)", Notes: map[uint64]value.Note{
		0: {Field: "object"},
		1: {Field: "(padding)", IsData: true},
		2: {Field: layout.CountsField, Meaning: fmt.Sprintf("strong %d, unowned %d", counts.Strong, counts.Unowned), IsData: true},
		3: {Field: "(weak count)", Meaning: fmt.Sprintf("weak %d", counts.Weak), IsData: true},
	}}, err == nil && counts.SideTable == addr
}

// An annotator notes what the first words of one block are.
type annotator struct {
	*Mirror
	value.Shape
	words uint64
}

func (m *Mirror) annotate(addr memory.Address, size uint64, title string, words uint64) *annotator {
	return &annotator{m, value.Shape{Address: addr, Size: size, Title: title, Notes: map[uint64]value.Note{}}, words}
}

func (a *annotator) shows(addr memory.Address) bool { return uint64(addr-a.Address)/word < a.words }

// note adds to what is known of the word that holds addr. Small fields share one.
func (a *annotator) note(addr memory.Address, n value.Note) {
	i := uint64(addr-a.Address) / word
	if old, ok := a.Notes[i]; ok {
		n.Field, n.Meaning = join(old.Field, ", ", n.Field), join(old.Meaning, ", ", n.Meaning)
		n.Pointer, n.IsData = cmp.Or(old.Pointer, n.Pointer), old.IsData && n.IsData
	}
	n.Field = strings.Clone(n.Field) // it outlives the file
	a.Notes[i] = n
}

func join(a, separator, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + separator + b
}

func (a *annotator) fields(path string, p Place, fields []layout.Field) {
	for _, f := range fields {
		if f.HasOffset {
			a.walk(join(path, ".", f.Name), p.inner(f.Offset, f.Layout))
		}
	}
}

func (a *annotator) walk(path string, p Place) {
	l := p.Layout
	if !l.IsKnown() || l.Size == 0 || !a.shows(p.Address) {
		return
	}
	data, err := a.bytes(p)
	if err != nil {
		return
	}
	name := source.StdlibName(l.Type)
	if text, ok := scalar(name, data); ok && !strings.Contains(name, "Pointer") {
		a.note(p.Address, value.Note{Field: path, Meaning: text, IsData: true})
		return
	}
	switch {
	case name == "String" && l.Size == live.StringSize:
		a.stringWords(path, p, live.DecodeString(data))
	case l.Kind == layout.Reference:
		note := value.Note{Field: path, Pointer: pointerIn(data) &^ memory.Address(a.rt.Engine.Target().SpareBits)}
		if l.Ownership != layout.Strong {
			note.Field = join(path, " ", "("+string(l.Ownership)+")")
		}
		a.note(p.Address, note)
	case l.Kind == layout.Enum:
		a.enumWords(path, p, data)
	case l.Kind == layout.Existential && l.Fields[0].Name == layout.BufferField:
		if contents, err := a.rt.Open(l, data); err == nil && contents.Box != 0 {
			a.note(p.Address, value.Note{Field: join(path, ".", "box")})
		} else if err == nil {
			a.walk(path, p.inner(0, contents.Type.Layout()))
		}
		a.fields(path, p, l.Fields[1:])
	case name != "" && len(l.Fields) == 1: // the wrappers inside an Array say nothing
		a.unwrap(path, p)
	case len(l.Fields) > 0:
		a.fields(path, p, l.Fields)
	default:
		for offset := uint64(0); offset < l.Size && a.shows(p.Address+memory.Address(offset)); offset += word {
			a.note(p.Address+memory.Address(offset), value.Note{Field: path})
		}
	}
}

func (a *annotator) unwrap(path string, p Place) {
	for p.Layout.Kind == layout.Struct && len(p.Layout.Fields) == 1 {
		p = p.inner(0, p.Layout.Fields[0].Layout)
	}
	if len(p.Layout.Fields) == 1 {
		a.fields(path, p, p.Layout.Fields)
	} else {
		a.walk(path, p)
	}
}

func (a *annotator) stringWords(path string, p Place, s live.String) {
	const shown = 40
	text, _ := a.rt.Text(s, shown) // without it, the form is still worth showing
	meaning := fmt.Sprintf("%s string %q", s.Form, value.WholeRunes(text))
	if uint64(len(text)) < s.Count {
		meaning += fmt.Sprintf(" of %d bytes", s.Count)
	}
	a.note(p.Address, value.Note{Field: path, Meaning: meaning, IsData: true})
	a.note(p.Address+word, value.Note{Field: path, Pointer: s.Object, IsData: s.Object == 0})
}

func (a *annotator) enumWords(path string, p Place, data []byte) {
	i, ok := p.Layout.Case(data)
	if !ok {
		a.note(p.Address, value.Note{Field: path})
		return
	}
	c := p.Layout.Enum.Cases[i]
	if c.Payload == nil {
		a.note(p.Address, value.Note{Field: path, Meaning: "." + c.Name, IsData: true})
		return
	}
	inner := path
	if source.StdlibName(p.Layout.Type) != "Optional" {
		inner = join(path, ".", c.Name)
	}
	a.walk(inner, Place{Layout: c.Payload, Address: p.Address, bytes: p.Layout.Payload(data, i)})
	if en := p.Layout.Enum; en.TagBytes > 0 {
		a.note(p.Address+memory.Address(en.PayloadSize), value.Note{Field: join(path, " ", "(tag)"), Meaning: "." + c.Name, IsData: true})
	}
}

// tail notes a collection's elements. Other slots may hold stale pointers, which
// are not followed.
func (a *annotator) tail(s live.Storage) {
	start := s.Text
	for i, column := range s.Columns {
		start = cmp.Or(start, column.Start)
		prefix := ""
		if len(s.Columns) == 2 {
			prefix = [...]string{"key", "value"}[i]
		}
		for slot := range s.Slots() {
			if !a.shows(column.At(slot)) {
				break
			}
			a.walk(prefix+"["+strconv.FormatUint(slot, 10)+"]", Place{Layout: column.Layout, Address: column.At(slot)})
		}
	}
	for addr := start; a.shows(addr) && uint64(addr-a.Address) < a.Size; addr += word {
		if _, noted := a.Notes[uint64(addr-a.Address)/word]; s.Text != 0 && uint64(addr-start) < s.Count {
			a.note(addr, value.Note{Field: "(text)", IsData: true})
		} else if !noted {
			a.note(addr, value.Note{Field: "(unused)", IsData: true})
		}
	}
}
