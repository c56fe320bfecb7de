package ctype

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Record is the declaration of a struct or a union.
type Record struct {
	Name     string   // as encoded, with a template's arguments; empty if it has none
	Spelling string   // "struct CGPoint"
	Fields   []string // without semicolons
	Opaque   bool     // only pointers to it are used, and its fields are not recorded
}

type recordName struct {
	kind Kind
	name string
}

// namesakes are the records that share a name, as those of two C++ namespaces or
// two source files can.
type namesakes struct {
	first    *record
	byLayout map[uint64]*record
}

type record struct {
	name, spelling string
	definition     *Type // the one that says most; nil while it is opaque
}

// recordOf returns the record that t, a struct or a union, refers to.
func (s *Scope) recordOf(t *Type, pointedAt bool) *record {
	group := s.records[recordName{t.Kind, t.Name}]
	if group == nil {
		if s.records == nil {
			s.records = map[recordName]*namesakes{}
		}
		group = &namesakes{first: s.newRecord(t), byLayout: map[uint64]*record{}}
		s.records[recordName{t.Kind, t.Name}] = group
	}
	if pointedAt && len(t.Fields) == 0 && t.Name != "" {
		return group.first
	}
	layout := t.layout
	if t.Name == "" { // nothing but the fields' names tells these apart
		for _, f := range t.Fields {
			for _, c := range f.Name {
				layout = mix(layout, uint64(c))
			}
		}
	}
	r := group.byLayout[layout]
	if r == nil {
		if r = group.first; r.definition != nil {
			r = s.newRecord(t)
		}
		group.byLayout[layout] = r
	}
	if r.definition == nil || t.namesFields() && !r.definition.namesFields() {
		r.definition = t
		s.fields(t) // for what they mention
	}
	return r
}

func (t *Type) namesFields() bool {
	return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Name != "" })
}

func (s *Scope) newRecord(t *Type) *record {
	const maxTag = 60 // a template's full name can take pages
	tag := cmp.Or(t.Name, "Unnamed")
	if !IsIdentifier(tag) {
		words := strings.FieldsFunc(tag, func(r rune) bool { return r >= 0x80 || !isWordByte(byte(r)) })
		tag = strings.Join(words, "_")
		tag = tag[:min(len(tag), maxTag)]
	}
	tag = Identifier(tag)
	for stem, n := tag, len(s.order); s.tags[tag]; n++ {
		tag = stem + "_" + strconv.Itoa(n)
	}
	keyword := "struct "
	if t.Kind == Union {
		keyword = "union "
	}
	r := &record{name: t.Name, spelling: keyword + s.tags.add(tag)}
	s.order = append(s.order, r)
	return r
}

func (s *Scope) fields(t *Type) []string {
	lines := make([]string, len(t.Fields))
	var taken set
	for i, f := range t.Fields {
		name := Identifier(f.Name)
		// The fields of a C++ class's bases are listed with its own.
		if f.Name == "" || taken[name] {
			stem := cmp.Or(strings.TrimLeft(name, "_"), "field")
			name = stem + strconv.Itoa(i)
			for n := i + len(t.Fields); taken[name]; n += len(t.Fields) {
				name = stem + strconv.Itoa(n)
			}
		}
		lines[i] = s.Declare(f.Type, taken.add(name))
	}
	return lines
}

// Records returns the structs and unions that the types spelled so far mention,
// each after those that it contains.
func (s *Scope) Records() []Record {
	var records []Record
	done := map[*record]bool{}
	var visit func(r *record)
	visit = func(r *record) {
		if done[r] {
			return
		}
		done[r] = true
		out := Record{Name: r.name, Spelling: r.spelling, Opaque: r.definition == nil}
		if !out.Opaque {
			for _, f := range r.definition.Fields {
				if held := f.Type.heldRecord(); held != nil {
					visit(s.recordOf(held, false))
				}
			}
			out.Fields = s.fields(r.definition)
		}
		records = append(records, out)
	}
	for _, r := range s.order {
		visit(r)
	}
	return records
}

// heldRecord returns the record that must be complete for a field of type t, or nil.
func (t *Type) heldRecord() *Type {
	needed := true
	for ; t.Elem != nil; t = t.Elem {
		needed = t.Kind != Pointer
	}
	if needed && (t.Kind == Struct || t.Kind == Union) {
		return t
	}
	return nil
}
