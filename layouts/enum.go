package layouts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/source"
)

// enum returns how l stores its cases, or nil if it is no enum or that is unknown.
func (b *builder) enum(scope *source.Scope, l *layout.Layout) *Enum {
	en := l.Enum
	if en == nil || !l.IsKnown() {
		return nil
	}
	out := &Enum{
		Strategy: string(en.Strategy), PayloadSize: en.PayloadSize, TagBytes: en.TagBytes, SpareTagBits: en.SpareTagBits,
		Cases: make([]*Case, 0, len(en.Cases)),
	}
	for i, c := range en.Cases {
		if !b.spend(len(c.Name) + int(l.Size)) {
			break
		}
		described := &Case{Name: strings.Clone(c.Name), Indirect: c.Boxed != nil}
		if c.Payload != nil {
			described.Payload = b.field(scope, layout.Field{Name: c.Name, HasOffset: true, Layout: c.Payload}, 0)
			described.Otherwise = en.Strategy == layout.SinglePayload && c.Payload.ExtraInhabitants > 0
		}
		if c.Payload != nil && c.Boxed != nil {
			described.Payload.Type, described.Payload.Source = b.spell(c.Boxed), b.sourceOf(scope, c.Boxed)
			described.Payload.Generic = len(b.Types) > 0 && hasParameters(c.Boxed)
		}
		if pattern, ok := l.Pattern(i); ok {
			described.Pattern = runsOf(pattern, en.PayloadSize)
		}
		out.Cases = append(out.Cases, described)
	}
	return out
}

// runsOf splits a pattern into runs of bits, from the highest. A run is at most a
// word long, and the tag bytes at tagOffset start a new one.
func runsOf(p layout.Pattern, tagOffset uint64) []Bits {
	runs := []Bits{}
	for i, mask := range p.Mask {
		offset := uint64(i)
		for bit := uint64(0); mask>>bit != 0; bit++ {
			if mask>>bit&1 == 0 {
				continue
			}
			if len(runs) == 0 || !runs[len(runs)-1].reaches(offset, bit) || bit == 0 && offset == tagOffset {
				runs = append(runs, Bits{Offset: offset, Bit: bit})
			}
			run := &runs[len(runs)-1]
			run.Value |= uint64(p.Bits[i]>>bit&1) << run.Width
			run.Width++
		}
	}
	for i, run := range runs {
		if runs[i].ValueText = strconv.FormatUint(run.Value, 10); run.Value > 9 {
			runs[i].ValueText = "0x" + strconv.FormatUint(run.Value, 16)
		}
	}
	slices.Reverse(runs)
	return runs
}

// reaches reports whether the run can go on with a bit of the byte at offset.
func (r Bits) reaches(offset, bit uint64) bool {
	return 8*r.Offset+r.Bit+r.Width == 8*offset+bit && offset-r.Offset < memory.WordSize
}
