package layout

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bonnet/bonnet/swift/demangle"
)

// record lays fields out in order, each at the first offset that suits it. Unlike
// C, Swift lets a field use the padding at the end of the one before.
func record(t *demangle.Node, kind Kind, fields []Field) *Layout {
	l := plain(t, kind, 0, 1)
	l.Fields = make([]Field, 0, len(fields))
	for _, f := range fields {
		l.place(f)
	}
	return l
}

func (l *Layout) place(f Field) {
	part := f.Layout
	l.absorb(part)
	// The first field is at 0, however it is aligned.
	if f.HasOffset = l.IsKnown() || len(l.Fields) == 0; l.IsKnown() && part.Size > 0 {
		f.Offset = alignUp(l.Size, part.Alignment)
		l.Size = min(f.Offset+part.Size, 2*MaxSize)
	}
	l.Fields = append(l.Fields, f)

	if l.Retains < 0 || part.Retains < 0 {
		l.Retains = -1
	} else {
		l.Retains = min(l.Retains+part.Retains, MaxSize)
	}
	l.spare.uncertain = l.spare.uncertain || part.spare.uncertain
	if in := part.inhabitants; in.count > l.ExtraInhabitants {
		in.offset += f.Offset
		l.setInhabitants(in)
	}
}

func (e *Engine) tuple(t *demangle.Node) *Layout {
	fields := make([]Field, len(t.Children))
	for i, element := range t.Children {
		fields[i] = Field{Name: strconv.Itoa(i), Layout: e.of(element.Find(demangle.Type))}
		if label := element.Find(demangle.TupleElementName); label != nil {
			fields[i].Name = label.Text
		}
	}
	return record(t, Tuple, fields)
}

// Padding returns how many bytes of l's stride none of its own fields occupies.
// It is 0 for a layout whose fields are not all known.
func (l *Layout) Padding() uint64 {
	if !l.IsKnown() || l.Partial != "" || l.Size == 0 {
		return 0
	}
	used := l.Size
	if l.Kind == Struct || l.Kind == Tuple || l.Kind == Object {
		used = 0
		for _, f := range l.Fields {
			used += f.Layout.Size
		}
	}
	if l.Kind == Object { // objects do not lie in arrays
		return l.Size - used
	}
	return l.Stride() - used
}

// Reordered returns l with its own fields in the order that makes it smallest,
// as far as a greedy search finds, or nil if that is no smaller. A class's
// inherited fields stay where they are.
func (l *Layout) Reordered() *Layout {
	const maxFields = 1 << 10
	if l.Kind != Struct && l.Kind != Tuple && l.Kind != Object || l.Padding() == 0 || len(l.Fields) > maxFields {
		return nil
	}
	better := plain(l.Type, l.Kind, 0, 1)
	var rest []Field
	for _, f := range l.Fields {
		if f.Offset = 0; l.Kind == Object && f.Owner != l.Type {
			better.place(f)
		} else {
			rest = append(rest, f)
		}
	}
	// Take the field that needs the least padding here, then the most aligned, then
	// the one that leaves the least padding after it.
	for len(rest) > 0 {
		gap := func(f Field) uint64 { return alignUp(better.Size, f.Layout.Alignment) - better.Size }
		tail := func(f Field) uint64 { return f.Layout.Stride() - f.Layout.Size }
		next := slices.MinFunc(rest, func(a, b Field) int {
			return cmp.Or(cmp.Compare(gap(a), gap(b)),
				cmp.Compare(b.Layout.Alignment, a.Layout.Alignment), cmp.Compare(tail(a), tail(b)))
		})
		i := slices.Index(rest, next)
		rest = slices.Delete(rest, i, i+1)
		better.place(next)
	}
	if better.Size >= l.Size {
		return nil
	}
	better.Alignment = l.Alignment
	return better
}
