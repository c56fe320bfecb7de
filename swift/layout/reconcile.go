package layout

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/metadata"
)

// reconcile checks l against what the compiler stored, which may be nil, and
// fills in from that what the rules could not tell.
func (e *Engine) reconcile(l *Layout, stored *metadata.StoredLayout) {
	if stored != nil && stored.Like != nil {
		like := e.of(stored.Like)
		if !like.IsKnown() {
			return
		}
		stored = &metadata.StoredLayout{
			Size: like.Size, Alignment: like.Alignment, ExtraInhabitants: like.ExtraInhabitants,
			IsBitwiseTakable: like.IsBitwiseTakable, IsTrivial: like.IsTrivial, KnowsTrivial: true,
			FieldOffsets: stored.FieldOffsets,
		}
	}
	l.Stored = stored
	if l.Enum != nil && l.Enum.unconfirmed && !confirmsSpareBits(l, stored) {
		l.Unknown = "its tag may be in spare bits that the file does not describe"
	}
	if stored == nil {
		return
	}
	if l.IsKnown() {
		// Attributes that the metadata does not record: @_alignment, and a deinit.
		if stored.Alignment > l.Alignment && l.Kind != Object {
			l.Alignment = stored.Alignment
		}
		if stored.KnowsTrivial && !stored.IsTrivial && !l.IsCopyable {
			l.IsTrivial = false
		}
		difference := differenceFrom(l, stored)
		if difference == "" {
			return
		}
		if isRawValueEnum(l) {
			l.Unknown = "it is an @objc enum, whose cases are stored as raw values that the file does not list"
		} else {
			l.Unknown, l.Disagrees = difference, true
		}
	}
	adopt(l, stored)
}

// confirmsSpareBits reports whether the compiler found no more spare bits in an
// enum's payloads than we did. Each would double its extra inhabitants.
func confirmsSpareBits(l *Layout, stored *metadata.StoredLayout) bool {
	return stored != nil && stored.Size == l.Size && stored.ExtraInhabitants == l.ExtraInhabitants &&
		l.ExtraInhabitants < maxInhabitants
}

func isRawValueEnum(l *Layout) bool {
	return l.Enum != nil && l.Enum.numPayloads == 0 && l.Stored.ExtraInhabitants == 0 && l.Stored.Size > 0
}

func differenceFrom(l *Layout, stored *metadata.StoredLayout) string {
	differs := func(what string, computed, recorded any) string {
		return fmt.Sprintf("the rules give %s as %v, but the compiler recorded %v", what, computed, recorded)
	}
	switch {
	case l.Size != stored.Size:
		return differs("its size", l.Size, stored.Size)
	case l.Alignment != stored.Alignment:
		return differs("its alignment", l.Alignment, stored.Alignment)
	case l.Kind == Object:
	case l.ExtraInhabitants != stored.ExtraInhabitants:
		return differs("its extra inhabitants", l.ExtraInhabitants, stored.ExtraInhabitants)
	case l.IsBitwiseTakable != stored.IsBitwiseTakable:
		return differs("whether it can be moved", l.IsBitwiseTakable, stored.IsBitwiseTakable)
	case stored.KnowsTrivial && l.IsTrivial != stored.IsTrivial:
		return differs("whether it is trivial", l.IsTrivial, stored.IsTrivial)
	}
	for i, f := range l.ownFields(stored) {
		if f.Layout.Size > 0 && f.Offset != stored.FieldOffsets[i] {
			return differs("the offset of "+f.Name, f.Offset, stored.FieldOffsets[i])
		}
	}
	return ""
}

// ownFields returns the fields whose offsets stored lists. A class lists those
// that it adds.
func (l *Layout) ownFields(stored *metadata.StoredLayout) []Field {
	n := len(stored.FieldOffsets)
	if l.Kind == Object && len(l.Declaration.Nominal.Fields) < n {
		return nil // the file does not describe them, so the last are not its own
	}
	if n <= len(l.Fields) {
		return l.Fields[len(l.Fields)-n:]
	}
	return nil
}

// adopt gives the compiler's figures to a layout that has none of its own.
func adopt(l *Layout, stored *metadata.StoredLayout) {
	isForeign := metadata.ModuleOf(l.Type) == metadata.ForeignModule
	l.Partial, l.Unknown = l.Unknown, ""
	l.Size, l.Alignment, l.IsBitwiseTakable = stored.Size, stored.Alignment, stored.IsBitwiseTakable
	// A C type that holds an object has a pointer's extra inhabitants, far more than a byte has values.
	holdsNoObject := isForeign && stored.ExtraInhabitants <= 1<<8
	l.IsTrivial = stored.IsTrivial || !stored.KnowsTrivial && holdsNoObject
	l.IsCopyable = !stored.IsNoncopyable
	l.Enum, l.spare, l.addressOnly = nil, spareBits{uncertain: true}, !stored.IsBitwiseTakable
	l.setInhabitants(inhabitants{count: stored.ExtraInhabitants})
	if l.Retains = -1; l.IsTrivial {
		l.Retains, l.RetainsVary = 0, false
	}

	own := l.ownFields(stored)
	for i := range l.Fields {
		f := &l.Fields[i]
		if j := i - (len(l.Fields) - len(own)); j >= 0 {
			f.Offset, f.HasOffset = stored.FieldOffsets[j], true
		} else if l.Disagrees {
			f.HasOffset = false
		}
		if f.Offset > l.Size || f.Layout.IsKnown() && f.Layout.Size > l.Size-f.Offset {
			f.Offset, f.HasOffset = 0, false
		}
	}
	if isForeign {
		completeForeign(l)
	}
}
