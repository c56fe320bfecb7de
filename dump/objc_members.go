package dump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/objc/ctype"
)

// An objcSpeller spells members as a header declares them.
type objcSpeller struct {
	scope ctype.Scope
	text  int
}

// spend counts text against MaxText.
func (s *objcSpeller) spend(text string) string {
	const overhead = 32 // of holding it, so that short texts count too
	s.text += len(text) + overhead
	return text
}

func (s *objcSpeller) exhausted() bool { return s.text > MaxText }

// A methodKey tells the methods, or the properties, of one class apart.
type methodKey struct {
	name   string
	static bool
}

func (k methodKey) compare(other methodKey) int {
	return cmp.Or(compareBools(other.static, k.static), cmp.Compare(k.name, other.name))
}

// ivars spells a class's ivars, by names that are not yet taken.
func (s *objcSpeller) ivars(list []objc.Ivar, taken map[string]bool) []*Ivar {
	ivars := make([]*Ivar, 0, len(list))
	for _, v := range list {
		out := &Ivar{Name: v.Name, Encoding: v.Type, Size: v.Size, declared: ctype.Identifier(v.Name)}
		for taken[out.declared] && !s.exhausted() {
			out.declared = s.spend(out.declared + "_")
		}
		if s.exhausted() {
			break
		}
		taken[out.declared] = true
		if v.HasOffset {
			out.Offset = &v.Offset
		}
		t, _ := ctype.Parse(v.Type) // an unknown type is shown as such
		if t.Kind == ctype.Unknown {
			t = &ctype.Type{Kind: ctype.Array, Length: uint64(v.Size), Elem: &ctype.Type{Kind: ctype.Scalar, Name: "unsigned char"}}
		} else {
			out.Type = optional.Of(s.spend(s.scope.Declare(t, "")))
		}
		out.Source = s.spend(s.scope.Declare(t, out.declared) + ";")
		ivars = append(ivars, out)
	}
	return ivars
}

// methods spells and sorts methods, with the help of the encodings that their
// protocols require.
func (s *objcSpeller) methods(members *objc.Members, required map[methodKey]string) []*ObjCMethod {
	methods := []*ObjCMethod{}
	seen := map[methodKey]bool{}
	for static, m := range members.AllMethods() {
		if s.exhausted() {
			break
		}
		key := methodKey{m.Selector, static}
		out := s.method(m, static, required[key])
		// A linker that merges a category into its class can leave two of a name.
		if seen[key] || !ctype.IsSelector(m.Selector) {
			out.Source = "// " + out.Source
		}
		seen[key] = true
		methods = append(methods, out)
	}
	sortMethods(methods)
	return methods
}

func sortMethods(methods []*ObjCMethod) {
	slices.SortStableFunc(methods, func(a, b *ObjCMethod) int {
		return methodKey{a.Selector, a.Static}.compare(methodKey{b.Selector, b.Static})
	})
}

func (s *objcSpeller) method(m objc.Method, static bool, required string) *ObjCMethod {
	signature, err := ctype.ParseMethod(m.Types) // an unknown signature is shown as such
	if err == nil && required != "" {
		if extended, err := ctype.ParseMethod(s.spend(required)); err == nil && extended.Matches(signature) {
			signature = extended
		}
	}
	return &ObjCMethod{
		Selector: m.Selector, Encoding: m.Types, Static: static, Optional: m.Optional, Address: optional.Of(m.Impl),
		Source: s.spend(objc.Sign(static) + " " + s.scope.Method(m.Selector, signature) + ";"),
	}
}

func (s *objcSpeller) properties(members *objc.Members) []*ObjCProperty {
	// Older compilers mark only a property's getter as optional.
	isOptional := map[methodKey]bool{}
	for static, m := range members.AllMethods() {
		if m.Optional {
			isOptional[methodKey{m.Selector, static}] = true
		}
	}
	properties := []*ObjCProperty{}
	seen := map[methodKey]bool{}
	for static, p := range members.AllProperties() {
		if s.exhausted() {
			break
		}
		traits := p.Traits()
		out := s.property(p, traits, static)
		out.Optional = traits.Optional || isOptional[methodKey{traits.Getter, static}]
		if key := (methodKey{p.Name, static}); seen[key] {
			out.Source = "// " + out.Source
		} else {
			seen[key] = true
		}
		properties = append(properties, out)
	}
	slices.SortStableFunc(properties, func(a, b *ObjCProperty) int {
		return methodKey{a.Name, a.Static}.compare(methodKey{b.Name, b.Static})
	})
	return properties
}

func (s *objcSpeller) property(p objc.Property, traits objc.Traits, static bool) *ObjCProperty {
	t, _ := ctype.Parse(traits.Type) // an unknown type is shown as such
	var attributes, notes []string
	add := func(list *[]string, applies bool, text string) {
		if applies {
			*list = append(*list, text)
		}
	}
	add(&attributes, static, "class")
	add(&attributes, traits.Nonatomic, "nonatomic")
	add(&attributes, traits.ReadOnly, "readonly")
	add(&attributes, traits.Ownership != "" && t.IsRetainable(), traits.Ownership)
	add(&attributes, traits.Ownership == "" && t.IsRetainable() && !traits.ReadOnly, "assign")
	add(&attributes, traits.CustomGetter && ctype.IsSelector(traits.Getter), "getter="+traits.Getter)
	add(&attributes, traits.CustomSetter && ctype.IsSelector(traits.Setter), "setter="+traits.Setter)
	add(&notes, traits.Ownership != "" && !t.IsRetainable(), traits.Ownership) // a Core Foundation type
	add(&notes, traits.Dynamic, "@dynamic")
	add(&notes, traits.Ivar != "" && traits.Ivar != "_"+p.Name, "ivar "+traits.Ivar)

	text := "@property "
	if attributes != nil {
		text += "(" + strings.Join(attributes, ", ") + ") "
	}
	return &ObjCProperty{
		Name: p.Name, Type: s.spend(s.scope.Declare(t, "")), Attributes: p.Attributes, Static: static,
		Source: s.spend(text + s.scope.Declare(t, ctype.Identifier(p.Name)) + ";"), Note: strings.Join(notes, ", "),
	}
}
