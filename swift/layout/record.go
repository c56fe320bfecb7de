package layout

import (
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
