package diff

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A typeLayout is how a type's values lie in memory, or a class's instances, and
// how its methods are found.
type typeLayout struct {
	name string
	kind metadata.Kind

	size    *int64 // nil if it is unknown.
	copying *copying

	parts      []part // Its own fields, or its cases in the order of their tags.
	knowsParts bool
	slots      []slot
	ancestors  []string // The nearest first.

	exposure       exposure
	isProven       bool // Its exposure was seen, not inferred.
	sizedAtRunTime bool // It is fixed but holds a resilient type, so callers know only the order of its parts.
}

// copying is what only the layout of a value has.
type copying struct {
	stride, alignment int64
	retains           int64 // -1 if it is unknown.
	isTrivial         bool
	isBoxed           bool
}

// A part is a field or a case.
type part struct {
	name string
	// storage is its type, as far as that decides how it is stored and passed. It is
	// "" for a case without a payload, and unknownStorage if it is unknown.
	storage string
	offset  *int64 // Of a field, if it is known.
	tag     []byte // The bits that mark a case, if they are known, without trailing zeros.
}

const unknownStorage = "?"

// A slot is an entry of a vtable or of a witness table.
type slot struct {
	key        string         // What it is for; "" if nothing names it.
	member     *demangle.Node // nil unless a symbol names it.
	kind       metadata.MethodKind
	position   int64 // In words: from the start of the table, or past a resilient superclass.
	hasDefault bool
}

func (s *shape) readSwiftLayouts(programs []*program.Program, search program.Search) (err error) {
	if s.isLegacy = slices.ContainsFunc(programs, func(p *program.Program) bool { return p.Swift().Legacy() != nil }); s.isLegacy {
		s.note("was built by Swift 4 or earlier: the layouts of its Swift types are not compared")
		return nil
	}
	records := swiftRecords(programs)
	if len(records) == 0 {
		return nil
	}
	engine := programs[0].Layouts(search, programs[1:]...)
	defer func() { err = errors.Join(err, engine.Close()) }()
	engine.Preload()

	abi := newABIReader(programs, engine.Engine, s.exports)
	held := embedding{types: map[*metadata.Context]*typeLayout{}, resilient: map[*layout.Layout]bool{}}
	fixedLayouts, unsized := map[*typeLayout]*layout.Layout{}, 0
	for _, record := range records {
		c := record.context
		if held.types[c] != nil {
			continue
		}
		t := &typeLayout{
			name: typeName(c.Tree), kind: c.Kind, slots: slotsOf(c, record.catalog),
			exposure: abi.exposureOf(c), isProven: abi.proven[c] != unseen,
		}
		held.types[c], s.types = t, append(s.types, t)
		if c.Nominal == nil {
			continue
		}
		if l := t.layOut(c, engine.Engine); t.exposure == fixed {
			fixedLayouts[t] = l
		}
		if t.size == nil && len(c.Params) == 0 {
			unsized++
		}
	}
	for t, l := range fixedLayouts {
		t.sizedAtRunTime = held.expose(l)
	}
	if unsized > 0 {
		s.note("has Swift types whose size is unknown (%d), so only the order of their fields is compared; `bonnet layout` says why", unsized)
	}
	return nil
}

// A swiftRecord is a type or a protocol, with the catalog that it is from.
type swiftRecord struct {
	context *metadata.Context
	catalog *metadata.Catalog
}

// swiftRecords takes a C type from the first program that has it, as each object that uses one has a copy.
func swiftRecords(programs []*program.Program) (records []swiftRecord) {
	foreign := map[string]*program.Program{}
	for _, p := range programs {
		for _, c := range slices.Concat(p.Swift().Types, p.Swift().Protocols) {
			if c.Module() == metadata.ForeignModule {
				name := typeName(c.Tree)
				if foreign[name] = cmp.Or(foreign[name], p); foreign[name] != p {
					continue
				}
			}
			records = append(records, swiftRecord{c, p.Swift()})
		}
	}
	return records
}

// layOut fills in t from the layout of c, which it returns.
func (t *typeLayout) layOut(c *metadata.Context, engine *layout.Engine) *layout.Layout {
	tree := engine.Generic(c)
	l := engine.Of(tree)
	if c.Kind == metadata.KindClass {
		l = engine.Instance(tree)
		for ancestor := range engine.Ancestry(tree) {
			if ancestor != tree {
				t.ancestors = append(t.ancestors, typeName(ancestor))
			}
		}
	} else if l.IsKnown() {
		t.copying = &copying{int64(l.Stride()), int64(l.Alignment), int64(l.Retains), l.IsTrivial, l.IsBoxed()}
	}
	if l.IsKnown() {
		t.size = new(int64(l.Size))
	}
	if t.knowsParts = hasFieldNames(c.Nominal) && !storesRawValue(c, l); t.knowsParts {
		t.parts = partsOf(c, l)
	}
	return l
}

// storesRawValue reports whether c is an enum of C's kind, whose cases' order means nothing.
func storesRawValue(c *metadata.Context, l *layout.Layout) bool {
	const casesInByte = 256
	return c.Kind == metadata.KindEnum && c.Nominal.PayloadCases == 0 && c.Nominal.NumFields <= casesInByte && l.IsKnown() && l.Size > 1
}

func partsOf(c *metadata.Context, l *layout.Layout) []part {
	parts, byName := make([]part, len(c.Nominal.Fields)), map[string]*part{}
	for i, f := range c.Nominal.Fields {
		parts[i] = part{name: f.Name, storage: storageOf(f)}
		byName[f.Name] = &parts[i]
	}
	for _, f := range l.Fields {
		if p := byName[f.Name]; p != nil && f.HasOffset && (l.Kind != layout.Object || f.Owner == l.Type) {
			p.offset = new(int64(f.Offset))
		}
	}
	if l.Enum != nil && l.IsKnown() {
		for i, enumCase := range l.Enum.Cases {
			if pattern, ok := l.Pattern(i); ok && byName[enumCase.Name] != nil {
				byName[enumCase.Name].tag = append([]byte{}, bytes.TrimRight(pattern.Bits, "\x00")...)
			}
		}
	}
	return parts
}

func storageOf(f metadata.Field) string {
	switch {
	case f.Type == nil:
		return ""
	case source.Unknown(f.Type) != "":
		return unknownStorage
	case f.IsIndirect:
		return "indirect " + stableName(f.Type.String())
	case metadata.Unbound(f.Type).Kind == demangle.Class:
		return "a reference"
	}
	return stableName(f.Type.String())
}

func slotsOf(c *metadata.Context, catalog *metadata.Catalog) []slot {
	first := int64(1) // A witness table starts with its conformance.
	var associated []string
	if c.Protocol != nil {
		associated = c.Protocol.AssociatedTypes
	} else if c.Nominal != nil && c.Nominal.Class != nil {
		first = int64(c.Nominal.Class.VTableOffset)
	}
	slots := make([]slot, len(c.Methods()))
	for i, m := range c.Methods() {
		s := slot{kind: m.Kind, position: first + int64(i), hasDefault: m.Impl != 0}
		if m.Kind == metadata.AssociatedType && len(associated) > 0 {
			s.key, associated = associated[0], associated[1:]
		} else if member, named := catalog.Member(c, i); named && m.Kind.IsFunction() {
			s.key, s.member = stableName(member.String()), member
		}
		slots[i] = s
	}
	return slots
}

// objcLayouts returns those of Objective-C's own classes. Callers look up their
// offsets at run time, and so depend on none of it.
func objcLayouts(report *dump.Report) (types []*typeLayout) {
	for _, class := range report.ObjCClasses {
		if class.IsSwift {
			continue
		}
		t := &typeLayout{name: class.Name, kind: metadata.KindClass, size: new(int64(class.InstanceSize)), knowsParts: true}
		for _, ivar := range class.Ivars {
			p := part{name: ivar.Name, storage: ivar.Encoding}
			if ivar.Offset != nil {
				p.offset = new(int64(*ivar.Offset))
			}
			t.parts = append(t.parts, p)
		}
		types = append(types, t)
	}
	return types
}
