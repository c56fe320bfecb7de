package ghc

import (
	"encoding/binary"
	"strings"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// The words of a TyCon's payload (GHC.Types), in which pointers come first.
const (
	tyConModule = iota
	tyConName
	tyConKind
	tyConFingerprint // Two words.
	_
	tyConKindVariables
	tyConWords
)

const (
	pointerTag       = 7   // The low bits of a pointer to a closure.
	maxKindVariables = 255 // Far above real use.
	maxTypeNodes     = 1024
)

// A record is a constructor's Typeable record. It describes the constructor as promoted
// to a type, whose kind is therefore the constructor's own type.
type record struct {
	fields []*Expression
	result *Expression
}

// A records reads static closures of the types that GHC.Types declares.
type records struct {
	image  *image.Image
	tables map[memory.Address]*Constructor
	budget int // Nodes left for this constructor: records share their parts, and could loop.
}

// readRecords finds every TyCon in the image's data whose name starts with a quote.
func (c *Catalog) readRecords() map[infotable.Name]record {
	r := records{image: c.image, tables: map[memory.Address]*Constructor{}}
	for _, constructor := range c.Constructors() {
		r.tables[constructor.Table.Info] = constructor
	}
	found := map[infotable.Name]record{}
	for _, section := range c.image.Sections {
		if !holdsClosures(section) {
			continue
		}
		data := c.image.Contents(section)
		for at := 0; at+(1+tyConWords)*memory.WordSize <= len(data); at += memory.WordSize {
			if !mayBeTyCon(data[at+memory.WordSize:]) {
				continue
			}
			tyCon := memory.Pointer{Address: section.Address.Add(int64(at))}
			name, ok := r.tyCon(tyCon)
			if bare, promoted := strings.CutPrefix(name.Name, "'"); ok && promoted {
				name.Name = bare
				found[name] = r.signature(r.field(tyCon, tyConKind))
			}
		}
	}
	return found
}

// holdsClosures reports whether a section is one of those in which static closures lie.
func holdsClosures(section *image.Section) bool {
	return section.Loaded && !section.Code && strings.Contains(section.Name, "data")
}

// mayBeTyCon spares most words the cost of relocation: a fingerprint is no address.
func mayBeTyCon(payload []byte) bool {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(payload[i*memory.WordSize:]) }
	return word(tyConKindVariables) <= maxKindVariables && (word(tyConFingerprint)|word(tyConFingerprint+1))>>48 != 0
}

func payloadWord(closure memory.Pointer, i int) memory.Address {
	return (closure.Address &^ pointerTag).Add(int64(1+i) * memory.WordSize)
}

// field returns a word of a closure's payload as a pointer, or nil.
func (r *records) field(closure memory.Pointer, i int) memory.Pointer {
	if closure.IsImport() {
		return memory.Pointer{}
	}
	p, err := r.image.Pointer(payloadWord(closure, i))
	if err != nil {
		return memory.Pointer{}
	}
	return p
}

// constructor returns the name of the constructor that built a closure, or "".
func (r *records) constructor(closure memory.Pointer) string {
	info := r.field(closure, -1)
	if s, ok := zcode.Parse(info.Symbol); ok && s.Suffix == zcode.ConstructorInfo {
		return s.Name()
	}
	if c := r.tables[info.Address]; c != nil && !info.IsImport() {
		return c.Name.Name
	}
	return ""
}

func (r *records) text(trName memory.Pointer) string {
	if r.constructor(trName) != "TrNameS" {
		return ""
	}
	const longest = 1024
	text, err := memory.CString(r.image, r.field(trName, 0).Address)
	if err != nil || len(text) > longest {
		return ""
	}
	return text
}

// tyCon returns the name in a TyCon, or in the symbol of one that another image holds.
func (r *records) tyCon(p memory.Pointer) (infotable.Name, bool) {
	if s, ok := zcode.Parse(p.Symbol); ok {
		name, ok := strings.CutPrefix(s.Name(), "$tc")
		return infotable.Name{Package: s.Package(), Module: s.Module(), Name: name}, ok
	}
	if r.constructor(p) != "TyCon" {
		return infotable.Name{}, false
	}
	module := r.field(p, tyConModule)
	name := infotable.Name{Package: r.text(r.field(module, 0)), Module: r.text(r.field(module, 1)), Name: r.text(r.field(p, tyConName))}
	return name, name.Name != ""
}

func (r *records) signature(kind memory.Pointer) (rec record) {
	r.budget = maxTypeNodes
	for rec.result = r.expression(kind); rec.result.Name == arrow && len(rec.result.Arguments) == 2; {
		rec.fields, rec.result = append(rec.fields, rec.result.Arguments[0]), rec.result.Arguments[1]
	}
	return rec
}

// expression reads a KindRep.
func (r *records) expression(p memory.Pointer) *Expression {
	if r.budget--; r.budget < 0 {
		return &Expression{}
	}
	switch r.constructor(p) {
	case "KindRepFun":
		return &Expression{Name: arrow, Arguments: []*Expression{r.expression(r.field(p, 0)), r.expression(r.field(p, 1))}}
	case "KindRepApp":
		e := r.expression(r.field(p, 0))
		e.Arguments = append(e.Arguments, r.expression(r.field(p, 1)))
		return e
	case "KindRepVar":
		if index, err := memory.Uint64(r.image, payloadWord(p, 0)); err == nil && index <= maxKindVariables {
			return variable(int(index))
		}
	case "KindRepTyConApp":
		return r.application(r.field(p, 0), r.field(p, 1))
	}
	return &Expression{}
}

func (r *records) application(tyCon, list memory.Pointer) *Expression {
	name, ok := r.tyCon(tyCon)
	if !ok {
		return &Expression{}
	}
	e := &Expression{Name: name.Name, Module: name.Module, builtIn: strings.HasPrefix(name.Module, "GHC.")}
	var kinds uint64 // The first arguments are kinds, which source does not show.
	if !tyCon.IsImport() {
		kinds, _ = memory.Uint64(r.image, payloadWord(tyCon, tyConKindVariables))
	}
	for i := uint64(0); r.constructor(list) == ":" && r.budget > 0; i, list = i+1, r.field(list, 1) {
		if argument := r.expression(r.field(list, 0)); i >= kinds {
			e.Arguments = append(e.Arguments, argument)
		}
	}
	return e
}
