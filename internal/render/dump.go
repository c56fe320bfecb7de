package render

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/metadata"
)

// DumpOptions say what a dump shows beside the declarations.
type DumpOptions struct {
	Addresses bool
}

// Dump writes a report of declarations as source. All that is not a declaration
// is a comment, so that its Swift parses and its Objective-C compiles.
func Dump(w *Writer, r *dump.Report, opts DumpOptions) {
	if r.Haskell != nil {
		haskellDump(w, r, opts)
		return
	}
	s := sourceWriter{w: w, DumpOptions: opts}
	for _, note := range r.Notes {
		s.comment(note)
	}
	for _, m := range r.Modules {
		s.module(m)
	}
	if r.Headers != nil {
		s.headers(r.Headers)
	}
	s.gap()
	for _, p := range r.Problems {
		s.line(Warning, "// Damaged: "+p)
	}
}

type sourceWriter struct {
	DumpOptions
	w      *Writer
	indent int
	prefix string // of each line

	// A blank line is written only between two lines of one block.
	started, wantGap bool

	lines  int                // written so far
	places map[int]dump.Place // by line; nil unless they are wanted
}

func (s *sourceWriter) gap() {
	if s.started {
		s.wantGap = true
	}
}

// line writes text, and after it any remarks that are not empty.
func (s *sourceWriter) line(style Style, text string, remarks ...string) {
	if s.wantGap {
		s.w.EndLine()
		s.lines++
	}
	s.lines++
	s.started, s.wantGap = true, false
	s.w.Text(s.prefix)
	s.w.Spaces(s.indent)
	s.w.Styled(style, text)
	separator := "  // "
	for _, remark := range remarks {
		if remark != "" {
			s.w.Styled(Faint, separator+remark)
			separator = ", "
		}
	}
	s.w.EndLine()
}

func (s *sourceWriter) comment(text string, remarks ...string) { s.line(Faint, "// "+text, remarks...) }

func (s *sourceWriter) address(addr *memory.Address) string {
	if !s.Addresses || addr == nil {
		return ""
	}
	return addr.String()
}

func (s *sourceWriter) module(m *dump.Module) {
	s.gap()
	if m.Name == metadata.ForeignModule {
		s.comment("MARK: - Imported from C")
	} else {
		s.comment("MARK: - Module " + m.Name)
	}
	s.declarations(m.Declarations)
	s.members(m.Globals)
}

func (s *sourceWriter) declarations(list []*dump.Declaration) {
	for _, d := range list {
		s.gap()
		s.declaration(d)
	}
	s.gap()
}

func (s *sourceWriter) declaration(d *dump.Declaration) {
	slots := s.unnamedSlots(d)
	if len(d.AssociatedTypes)+len(d.Fields)+len(d.Members)+len(d.Nested)+len(d.Selectors)+len(slots) == 0 {
		s.line(Heading, d.Source+" {}", s.address(d.Address), figuresRemark(d.Figures), d.Note)
		s.mark(d, nil)
		return
	}
	s.line(Heading, d.Source+" {", s.address(d.Address), figuresRemark(d.Figures), d.Note)
	s.mark(d, nil)
	s.indent, s.started = s.indent+4, false
	for _, associated := range d.AssociatedTypes {
		s.line(Plain, associated.Source)
	}
	s.gap()
	for _, f := range d.Fields {
		if f.Source != "" {
			s.line(Plain, f.Source, placementRemark(f.Placement))
		}
	}
	s.members(d.Members)
	s.selectors(d.Selectors)
	s.gap()
	for _, slot := range slots {
		s.comment(slot)
	}
	s.declarations(d.Nested)
	s.indent, s.wantGap = s.indent-4, false
	s.line(Heading, "}")
}

func figuresRemark(f *dump.Figures) string {
	switch {
	case f == nil:
		return ""
	case f.LayoutUnknown != "":
		return "size unknown: " + f.LayoutUnknown
	case f.InstanceSize != nil:
		return fmt.Sprintf("instance size %d", *f.InstanceSize)
	}
	return fmt.Sprintf("size %d, stride %d, alignment %d", *f.Size, *f.Stride, *f.Alignment)
}

func placementRemark(p *dump.Placement) string {
	if p == nil {
		return ""
	}
	return "offset " + exact(p.Offset) + ", size " + exact(p.Size)
}

func (s *sourceWriter) members(list []*dump.Member) {
	s.gap()
	for _, m := range list {
		s.line(Plain, m.Source, s.address(m.Address), m.Note)
		s.mark(nil, m.Code)
	}
}

// unnamedSlots describes the slots and overrides that no member stands for.
func (s *sourceWriter) unnamedSlots(d *dump.Declaration) []string {
	var lines []string
	noun := "vtable slot"
	if d.Kind == dump.Protocol {
		noun = "requirement"
	}
	for group := range accessorGroups(d.Slots) {
		place := noun + " " + strconv.Itoa(*group[0].Index)
		if len(group) > 1 {
			place = fmt.Sprintf("%ss %d-%d", noun, *group[0].Index, *group[len(group)-1].Index)
		}
		lines = append(lines, place+": "+s.describeSlots(group))
	}
	for group := range accessorGroups(d.Overrides) {
		lines = append(lines, "overrides "+group[0].Base+": "+s.describeSlots(group))
	}
	return lines
}

// accessorGroups yields the unnamed slots, with the accessors of one property
// together.
func accessorGroups(slots []dump.Slot) iter.Seq[[]dump.Slot] {
	continues := func(s dump.Slot) bool {
		return s.Member == nil && slices.Contains([]string{"setter", "modify", "read"}, s.Kind)
	}
	return func(yield func([]dump.Slot) bool) {
		for start := 0; start < len(slots); {
			end := start + 1
			for slots[start].Member == nil && slots[start].Kind == "getter" && end < len(slots) && continues(slots[end]) {
				end++
			}
			if slots[start].Member == nil && !yield(slots[start:end]) {
				return
			}
			start = end
		}
	}
}

func (s *sourceWriter) describeSlots(group []dump.Slot) string {
	kinds := make([]string, len(group))
	for i, slot := range group {
		kinds[i] = slot.Kind
		if slot.Async {
			kinds[i] = "async " + kinds[i]
		}
		if addr := s.address(slot.Address); addr != "" {
			kinds[i] += " " + addr
		}
	}
	if group[0].Static {
		return "static " + strings.Join(kinds, ", ")
	}
	return strings.Join(kinds, ", ")
}
