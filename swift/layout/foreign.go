package layout

import (
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// isForeignObject reports whether a C type that has no descriptor is a reference.
// A typedef keeps its name in Swift only if it names a struct or an enum, which
// the compiler measures, a class of Core Foundation, or a typed wrapper. One that
// wraps an object, as NSNotificationName does, has an object's extra inhabitants.
func (e *Engine) isForeignObject(name *demangle.Node, stored *metadata.StoredLayout) bool {
	switch {
	case !e.target.ObjC || name.Kind != demangle.TypeAlias:
		return false
	case stored == nil:
		return strings.HasSuffix(name.Child(1).Text, "Ref")
	}
	return stored.Size == word && stored.ExtraInhabitants == e.reference(name, anyObject).ExtraInhabitants
}

// foreign lists what Swift knows of the fields of a C type. They are laid out by
// C's rules, and bit-fields and unions are not among them, so the figures can
// only come from the compiler.
func (e *Engine) foreign(t *demangle.Node, c *metadata.Context) *Layout {
	l := unknown(t, "it is imported from C")
	if c.Kind == metadata.KindStruct {
		l.Kind, l.Fields = Struct, e.fields(c, bindings{}, nil)
	}
	return l
}

// completeForeign finishes the layout of a C type. One with a single field that
// fills it, such as a typed wrapper of NSString, is as that field is.
func completeForeign(l *Layout) {
	if l.Declaration != nil && l.Declaration.Kind == metadata.KindEnum { // an integer that may hold any value
		l.Kind, l.Partial, l.spare = Builtin, "", spareBits{mask: []byte{}}
		return
	}
	if len(l.Fields) == 1 {
		only := l.Fields[0]
		if only.Layout.IsKnown() && only.Layout.Size == l.Size && only.Layout.ExtraInhabitants == l.ExtraInhabitants {
			whole := record(l.Type, Struct, []Field{{Name: only.Name, Layout: only.Layout}})
			whole.Declaration, whole.Stored, whole.Alignment = l.Declaration, l.Stored, l.Alignment
			*l = *whole
			return
		}
	}
	covered := uint64(0)
	for _, f := range l.Fields {
		if f.HasOffset && f.Layout.IsKnown() && f.Offset == alignUp(covered, f.Layout.Alignment) {
			covered = f.Offset + f.Layout.Size
		}
	}
	if len(l.Fields) > 0 && alignUp(covered, l.Alignment) == l.Size && l.Fields[len(l.Fields)-1].HasOffset {
		l.Partial, l.spare.mask = "", []byte{}
	} else {
		l.Partial = "it is imported from C, and the file does not describe its inside"
	}
}
