package live

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
)

// witnesses are the figures in a TargetValueWitnessTable.
type witnesses struct {
	size, alignment           uint64
	isTrivial, isBoxed, valid bool
}

func (rt *Runtime) witnessesOf(metadata memory.Address) witnesses {
	const (
		sizeOffset, strideOffset, flagsOffset    = 64, 72, 80
		alignmentMask, isNotTrivial, isNotInline = 0xff, 1 << 16, 1 << 17
	)
	owner := rt.record(metadata)
	r := rt.record(owner.pointer(witnessesOffset))
	flags := r.uint32(flagsOffset)
	w := witnesses{
		size: r.uint64(sizeOffset), alignment: uint64(flags&alignmentMask) + 1,
		isTrivial: flags&isNotTrivial == 0, isBoxed: flags&isNotInline != 0,
	}
	w.valid = r.uint64(strideOffset) == max(alignUp(w.size, w.alignment), 1) && w.size <= layout.MaxSize && r.err == nil
	return w
}

// layOutValue follows the rules, and asks the runtime where they cannot tell.
func (t *Type) layOutValue() *layout.Layout {
	if t.Tree == nil {
		return t.rt.Engine.Of(builtin("NativeObject"))
	}
	ruled, w := t.rt.Engine.Of(t.Tree), t.rt.witnessesOf(t.Metadata)
	if !w.valid || ruled.IsKnown() && ruled.Size == w.size {
		return ruled
	}
	l := measured(ruled, w.size)
	if l.Alignment, l.IsTrivial, l.IsBitwiseTakable = w.alignment, w.isTrivial, !w.isBoxed; l.IsTrivial {
		l.Retains = 0
	}
	if t.Kind == Struct {
		l.Fields = t.placed(ruled.Fields, l.Size)
	}
	return l
}

// measured starts a layout of a size that the runtime gave.
func measured(ruled *layout.Layout, size uint64) *layout.Layout {
	l := &layout.Layout{
		Type: ruled.Type, Kind: layout.Opaque, Declaration: ruled.Declaration, Partial: ruled.Unknown,
		Size: size, Alignment: word, Retains: -1,
	}
	if ruled.IsKnown() {
		l.Partial = fmt.Sprintf("the rules give its size as %d, but the runtime as %d", ruled.Size, size)
	}
	if ruled.Kind == layout.Struct {
		l.Kind = layout.Struct
	}
	return l
}

// placed returns the type's own fields at the offsets that its metadata lists, or
// nil if it lists none for them.
func (t *Type) placed(fields []layout.Field, size uint64) []layout.Field {
	nominal := t.Declaration.Nominal
	if nominal.FieldOffsetVector == 0 || len(fields) != nominal.NumFields {
		return nil
	}
	vector, stride := t.rt.record(t.Metadata.Add(int64(nominal.FieldOffsetVector)*word)), int64(4)
	if t.Kind == Class {
		if stride = word; nominal.Class.HasResilientSuperclass {
			vector.addr = vector.addr.Add(t.members)
		}
	}
	fields = slices.Clone(fields)
	for i := range fields {
		f := &fields[i]
		f.Offset = uint64(vector.uint32(int64(i) * stride))
		if f.HasOffset = vector.err == nil && f.Offset <= size && (!f.Layout.IsKnown() || f.Layout.Size <= size-f.Offset); !f.HasOffset {
			f.Offset = 0
		}
	}
	return fields
}

func (t *Type) layOutInstance() *layout.Layout {
	switch t.Kind {
	case Class:
		return t.layOutClass()
	case Box:
		return t.rt.boxOf(t.Boxed.Layout())
	case Context:
		return t.rt.layOutContext(t.captures, nil)
	}
	l := t.rt.objectOf()
	l.Partial, l.Retains = "it is private to the runtime", -1
	return l
}

func (t *Type) layOutClass() *layout.Layout {
	ruled := t.rt.Engine.Instance(t.Tree)
	if ruled.IsKnown() && ruled.Size == t.InstanceSize {
		return ruled
	}
	l := measured(ruled, t.InstanceSize)
	l.Kind = layout.Object
	for class, depth := t, 0; class != nil && depth < layout.MaxDepth; class, depth = class.Superclass(), depth+1 {
		declared := t.rt.Engine.Instance(class.Tree).Fields
		if own := len(class.Declaration.Nominal.Fields); own <= len(declared) {
			l.Fields = append(class.placed(declared[len(declared)-own:], l.Size), l.Fields...)
		}
	}
	l.Fields = append(t.rt.objectOf().Fields, l.Fields...)
	return l
}

// objectOf lays out a header, and then the elements of a tuple.
func (rt *Runtime) objectOf(elements ...*demangle.Node) *layout.Layout {
	header := []*demangle.Node{element(layout.MetadataField, builtin("RawPointer")), element(layout.CountsField, builtin("Word"))}
	l := *rt.Engine.Of(node(demangle.Tuple, append(header, elements...)...))
	l.Kind, l.Fields = layout.Object, slices.Clone(l.Fields)
	return &l
}

// boxOf lays out a header, some words, and then a value.
func (rt *Runtime) boxOf(value *layout.Layout, words ...*demangle.Node) *layout.Layout {
	l := rt.objectOf(words...)
	offset := alignUp(l.Size, value.Alignment)
	l.Fields = append(l.Fields, layout.Field{Name: "value", Offset: offset, HasOffset: true, Layout: value})
	l.Size, l.Alignment, l.Unknown = offset+value.Size, max(l.Alignment, value.Alignment), value.Unknown
	l.Retains, l.RetainsVary, l.IsTrivial = value.Retains, value.RetainsVary, value.IsTrivial
	return l
}
