package view

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// Shape describes the words of the value at p, which is called name, past any indirections.
func (r *Viewer) Shape(name string, p Place) (value.Shape, error) {
	if p.form == unboxed {
		return value.Shape{Address: p.Address, Size: word, Title: name + ", unboxed"}, nil
	}
	c, err := r.rt.Follow(p.Address)
	if err != nil {
		return value.Shape{}, err
	}
	return r.shape(c, r.report.Limits.Words()), nil
}

// ShapeAt implements [value.Language].
func (r *Viewer) ShapeAt(addr memory.Address, words uint64) (value.Shape, bool) {
	c, err := r.rt.At(addr)
	if err != nil || c.Address != addr {
		return value.Shape{}, false
	}
	return r.shape(c, words), true
}

func (r *Viewer) shape(c closure.Closure, words uint64) value.Shape {
	s := value.Shape{Address: c.Address, Size: c.Size(), Title: strings.Clone(c.Info.String()), Notes: map[uint64]value.Note{}}
	switch {
	case c.Type == infotable.ArrWords && r.isPinned(c):
		s.Title += ", pinned"
	case c.Type == infotable.ArrWords:
		s.Title += ", not pinned"
	case isCFinalizer(c):
		s.Title = "C_FINALIZER_LIST"
	case c.Type.IsConstructor() && r.isNullary(c):
		s.Size = word
	}
	if words == 0 {
		return s
	}
	s.Notes[0] = value.Note{Field: "(info)", Meaning: r.infoMeaning(c), IsData: true}
	switch c.Type {
	case infotable.ArrWords:
		r.noteBytes(&s, c, words)
	case infotable.Stack:
		r.noteFrames(&s, c, words)
	default:
		notePointers(&s, c, words)
		r.noteFields(&s, c, words)
	}
	return s
}

// notePointers tells the words of a closure that point to others from those that are data.
func notePointers(s *value.Shape, c closure.Closure, words uint64) {
	for i := uint64(1); i < min(s.Size/word, words); i++ {
		s.Notes[i] = value.Note{IsData: true}
	}
	if c.Type.IsThunk() {
		s.Notes[1] = value.Note{Field: "(result)", IsData: true}
	}
	first, count := c.Fields()
	notePointer := func(i uint64) {
		if i < words {
			s.Notes[i] = value.Note{Pointer: closure.Untag(c.Pointer(i))}
		}
	}
	if c.IsArray() {
		for i := range min(count, words) {
			notePointer(first + i)
		}
	} else if err := c.EachPointer(notePointer); err != nil {
		s.Title += " (" + err.Error() + ")"
	}
}

func (r *Viewer) infoMeaning(c closure.Closure) string {
	switch {
	case c.Type.IsConstructor():
		return c.Type.String() + ", tag " + strconv.Itoa(int(c.Tag()))
	case c.Type.IsThunk() || c.Type.IsFunction():
		return r.names.Describe(c.Info.Info)
	}
	return c.Type.String()
}

// isCFinalizer recognises StgCFinalizerList, which the runtime declares as a constructor.
func isCFinalizer(c closure.Closure) bool {
	return c.Name.Module == "" && c.Name.Name == "C_FINALIZER_LIST"
}

// fieldNames names the fields of the closures that strings and foreign pointers are made
// of. The first parts of them lead to more of the same value.
func (r *Viewer) fieldNames(c closure.Closure) (names []string, parts int) {
	switch name := builtin(c); {
	case IsSlice(c):
		names = []string{"contents", "tail"}[:c.Pointers()]
		if kind, _ := ropeOf(c); kind.name == "Text" {
			names[0] = "array"
		}
		return append(names, sliceWords(c)...), 1
	case name == "ForeignPtr":
		return []string{"contents", "address"}, 1
	case name == "PlainPtr":
		return []string{"array"}, 1
	case name == "MallocPtr":
		return []string{"array", "finalizers"}, 2
	case name == "PlainForeignPtr" || name == "HaskellFinalizers":
		return []string{"finalizers"}, 1
	case name == "CFinalizers":
		return []string{"weak"}, 1
	case isCFinalizer(c):
		return []string{"next", "function", "argument", "environment", "has environment"}, 1
	case c.Type == infotable.Weak:
		return []string{"C finalizers", "key", "value", "finalizer", "(next weak)"}, 1
	case c.Type == infotable.MVarClean || c.Type == infotable.MVarDirty:
		return []string{"first waiting", "last waiting", "value"}, 0
	case c.Type == infotable.MutVarClean || c.Type == infotable.MutVarDirty:
		if held, err := r.rt.Follow(c.Field(0)); err == nil && strings.HasSuffix(builtin(held), "Finalizers") {
			parts = 1
		}
		return []string{"value"}, parts
	}
	if _, isIndirect := c.Indirectee(); isIndirect {
		return []string{"(value)"}, 1
	}
	return nil, 0
}

func (r *Viewer) noteFields(s *value.Shape, c closure.Closure, words uint64) {
	first, pointers := c.Fields()
	names, parts := r.fieldNames(c)
	var slice Slice
	if IsSlice(c) {
		slice, _ = SliceOf(r.rt, c) // the words of a damaged one are still worth showing
		if _, met := r.inUse[slice.Array.Address]; !met {
			r.inUse[slice.Array.Address] = slice
		}
	}
	for i := uint64(0); first+i < min(s.Size/word, words); i++ {
		note, bits := s.Notes[first+i], c.Word(first+i)
		switch {
		case i < uint64(len(names)):
			note.Field, note.IsPart = names[i], i < uint64(parts)
		case c.IsArray() && i < pointers:
			note.Field = value.IndexName(i)
		case c.Plain():
			note.Field = "." + strconv.FormatUint(i, 10)
		}
		if note.IsData {
			note.Meaning = r.wordMeaning(c, note.Field, bits, slice)
		}
		s.Notes[first+i] = note
	}
}

func (r *Viewer) wordMeaning(c closure.Closure, field string, bits uint64, slice Slice) string {
	if _, text, ok := scalar(builtin(c), bits); ok {
		return text
	}
	switch addr := memory.Address(bits); {
	case field == "address" && slice.Array.Address != 0:
		start, _ := slice.Array.Bytes()
		return fmt.Sprintf("byte %d of the array", addr-start)
	case field == "address" && slice.Length > 0:
		const shown = 32
		data, _ := memory.Bytes(r.rt.Process, slice.Start, min(slice.Length, shown)) // print says why it cannot be read
		return "outside the heap: " + quote(latin1(data), '"', unicode.MaxASCII)
	case r.rt.Process.ModuleAt(addr) != nil:
		return r.NameAt(addr)
	case r.rt.Process.MappingAt(addr) != nil:
		return ""
	}
	return strconv.FormatInt(int64(bits), 10)
}

// noteBytes spells the contents of a byte array, and marks those of the slice that led to it.
func (r *Viewer) noteBytes(s *value.Shape, c closure.Closure, words uint64) {
	const context = 2 // words shown on each side of a slice
	start, length := c.Bytes()
	s.Head = uint64(start-c.Address) / word
	s.Notes[1] = value.Note{Field: "length", Meaning: strconv.FormatUint(length, 10), IsData: true}
	slice, isSliced := r.inUse[c.Address]
	from, to := uint64(slice.Start-start), uint64(slice.Start-start)+slice.Length
	if isSliced && slice.Length > 0 {
		s.Skip = max(from/word, context) - context
		s.Most = s.Head + (to+word-1)/word + context - s.Skip
	}
	for i := s.Skip; i < s.Skip+words && i*word < length; i++ {
		note := value.Note{IsData: true}
		low, high := i*word, min((i+1)*word, length)
		if isSliced && max(low, from) < min(high, to) {
			low, high, note.Field = max(low, from), min(high, to), "in use"
		}
		data, _ := memory.Bytes(r.rt.Process, start+memory.Address(low), high-low) // the dump reports it
		note.Meaning = quote(latin1(data), '"', unicode.MaxASCII)
		s.Notes[s.Head+i] = note
	}
}

// noteFrames passes over the unused part of a stack, and names the frames in the rest.
func (r *Viewer) noteFrames(s *value.Shape, c closure.Closure, words uint64) {
	const header = 3 // the words of StgStack before its frames
	top := c.Top()
	s.Notes[1] = value.Note{Field: "size, flags", IsData: true}
	s.Notes[2] = value.Note{Field: "stack pointer", IsData: true}
	if top >= header && top <= s.Size/word {
		s.Head, s.Skip = header, top-header
	}
	err := c.EachFrame(top, func(f closure.Frame) {
		if f.Start-top >= words {
			return
		}
		for i := f.Start + 1; i < min(f.End, top+words); i++ {
			s.Notes[i] = value.Note{Meaning: r.wordMeaning(c, "", c.Word(i), Slice{}), IsData: true}
		}
		s.Notes[f.Start] = value.Note{Field: f.Type.String(), Meaning: r.names.Describe(f.Info.Info), IsData: true}
		f.EachPointer(func(i uint64) { s.Notes[i] = value.Note{Pointer: closure.Untag(c.Pointer(i))} })
	})
	if err != nil {
		s.Title += " (" + err.Error() + ")"
	}
}
