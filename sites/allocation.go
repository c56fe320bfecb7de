package sites

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

func (s *search) allocation(call flow.Point, callee *symbol) Site {
	e := callee.description()
	site := Site{Kind: Alloc, What: e.what}
	if size := s.input(call, e.size); size.Op == flow.Constant && size.Offset > 0 {
		site.Bytes = uint64(size.Offset)
	}
	described := s.input(call, e.metadata)
	found := s.factOf(described)
	t := found.only(metatype)
	switch {
	case e.what == StringBuffer:
		site.Type = "Swift.String"
	case e.what == ArrayBuffer:
		t = bind(standardType(demangle.Structure, "Array"), cmp.Or(t, callee.specialisedFor(), placeholder()))
	case e.what == Box && isBuffer(call):
		t, site.What = cmp.Or(t, s.typeJustStored(call, described)), ExistentialBox
	case e.what == ExistentialBox && t == nil:
		if protocol := s.protocolOf(s.input(call, arg1)); protocol != nil {
			site.Type = "any " + spell(protocol)
		}
	case found.of == contextMetadata:
		if site.Type, site.What = found.context.holds, ClosureContext; !found.context.isClosure {
			site.What = s.useOf(call)
		}
	case e.what == Object && t == nil:
		site.What = ""
	case e.what == Object || e.what == HashTable:
		t, site.What = collectionOf(t, e.what)
	}
	site.Type = cmp.Or(site.Type, spell(t))
	site.Text = allocationText(site, found.of == contextMetadata)
	if e.text != "" {
		site.Text += ", " + e.text
	}
	return site
}

// specialisedFor returns the one type that a generic function was specialised for, or nil.
// The standard library's own specialisations for AnyObject serve any type of that layout,
// and one that the linker folded with others serves theirs too.
func (sym *symbol) specialisedFor() *demangle.Node {
	if g := sym.global(); !sym.isShared && g != nil && g.Child(0) != nil && g.Child(0).Kind == demangle.GenericSpecialization {
		for _, param := range g.Child(0).Children {
			if param.Kind == demangle.GenericSpecializationParam {
				return param.Child(0)
			}
		}
	}
	return nil
}

// allocatingInit describes a call of an initialiser that allocates its object.
func (s *search) allocatingInit(call flow.Point, init *symbol) Site {
	t := s.factOf(s.input(call, inSelf)).only(metatype)
	if t == nil && !init.isShared {
		t = declarer(init.entity())
	}
	site := Site{Kind: Alloc, What: Object, Type: spell(t)}
	if !init.IsImport() {
		for _, inside := range s.appendHelper(nil, call, init) {
			site.Bytes, site.Via = inside.Bytes, inside.Via
		}
	}
	site.Text = allocationText(site, false)
	return site
}

func allocationText(site Site, isContext bool) string {
	text := "allocates "
	switch {
	case site.What == Object && site.Type != "":
		text += site.Type
	case site.What == RawMemory:
		text += string(RawMemory)
	case site.What == "" && !isContext:
		text += "an object of a type that is known only at run time"
	default:
		what := string(cmp.Or(site.What, Box+" or "+ClosureContext))
		if strings.ContainsAny(what[:1], "aeo") {
			text += "an " + what
		} else {
			text += "a " + what
		}
		if site.Type != "" && site.What != StringBuffer {
			text += " for " + site.Type
		}
	}
	if site.Bytes > 0 {
		text += ", " + strconv.FormatUint(site.Bytes, 10) + " bytes"
	}
	return text
}

// collectionOf returns the collection whose storage is of class t, or else t as it is.
func collectionOf(t *demangle.Node, what Storage) (*demangle.Node, Storage) {
	for _, c := range [...]struct {
		storage, collection string
		what                Storage
	}{
		{"_ContiguousArrayStorage", "Array", ArrayBuffer},
		{"_DictionaryStorage", "Dictionary", HashTable},
		{"_SetStorage", "Set", HashTable},
	} {
		if standardName(t) == c.storage {
			return bind(standardType(demangle.Structure, c.collection), metadata.Arguments(t)...), c.what
		}
	}
	return t, what
}
