package layout

import (
	"cmp"
	"slices"
)

// isRecord reports whether l is fields in the order that a programmer gave them.
func (l *Layout) isRecord() bool { return l.Kind == Struct || l.Kind == Tuple || l.Kind == Object }

// Padding returns how many bytes of l's stride none of its own fields occupies.
// It is 0 for a layout whose fields are not all known.
func (l *Layout) Padding() uint64 {
	if !l.IsKnown() || l.Partial != "" || l.Size == 0 {
		return 0
	}
	used := l.Size
	if l.isRecord() {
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
	if !l.isRecord() || l.Padding() == 0 || len(l.Fields) > maxFields {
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
