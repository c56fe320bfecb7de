package dump

import (
	"strings"

	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/layout"
)

// Figures say how a type lies in memory. Each is nil if LayoutUnknown says why.
// For a class, the first three are those of a reference.
type Figures struct {
	Size         *uint64 `json:"size"`
	Stride       *uint64 `json:"stride"`
	Alignment    *uint64 `json:"alignment"`
	InstanceSize *uint64 `json:"instance_size,omitempty"`

	LayoutUnknown string `json:"layout_unknown,omitempty"`
}

// A Placement says where a stored property is in its value or object. Each figure
// is nil if it is unknown.
type Placement struct {
	Offset *uint64 `json:"offset"`
	Size   *uint64 `json:"size"`
}

// addOffsets gives figures to the types that are in r.
func (b *builder) addOffsets(r *Report, p *program.Program, search program.Search) error {
	if b.catalog.Legacy() != nil {
		r.Notes = append(r.Notes, "There are no offsets, as layouts followed other rules before Swift 5.")
		return nil
	}
	engine := p.Layouts(search)
	for _, c := range b.catalog.Types {
		d := b.byContext[c]
		if d == nil || d.Fields == nil {
			continue
		}
		t := engine.Generic(c)
		l := engine.Of(t)
		d.Figures = new(Figures)
		if l.IsKnown() {
			d.Size, d.Stride, d.Alignment = new(l.Size), new(l.Stride()), new(l.Alignment)
		}
		if c.Nominal.Class != nil {
			if l = engine.Instance(t); l.IsKnown() {
				d.InstanceSize = new(l.Size)
			}
		}
		d.LayoutUnknown = b.spend(strings.Clone(l.Unknown))
		if d.Kind != Enum {
			place(d.Fields, l)
		}
	}
	return engine.Close()
}

// place pairs a type's own fields with the last of l's, which follow any inherited.
func place(fields []*Field, l *layout.Layout) {
	first := len(l.Fields) - len(fields)
	for i, f := range fields {
		if f.Placement = new(Placement); first < 0 {
			continue
		}
		placed := l.Fields[first+i]
		if placed.HasOffset {
			f.Offset = new(placed.Offset)
		}
		if placed.Layout.IsKnown() {
			f.Size = new(placed.Layout.Size)
		}
	}
}
