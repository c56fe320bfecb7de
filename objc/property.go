package objc

import "strings"

// A Property is a declared property.
type Property struct {
	Name       string
	Attributes string // as recorded: `T@"NSString",C,N,V_name`
}

// Traits are what a property's attributes say.
type Traits struct {
	Type           string // its encoding
	Ownership      string // "copy", "strong" or "weak"; "" if it is assigned
	Getter, Setter string // the selectors, whether chosen or implied; no Setter if it is read-only
	Ivar           string // that backs it

	CustomGetter, CustomSetter             bool
	ReadOnly, Nonatomic, Dynamic, Optional bool
}

// Traits decodes the property's attributes, as "Declared Properties" in Apple's
// Objective-C Runtime Programming Guide lists them. Unknown ones are passed over.
func (p Property) Traits() Traits {
	t := Traits{Getter: p.Name}
	for rest := p.Attributes; rest != ""; {
		var attribute string
		if attribute, rest = cutAttribute(rest); attribute == "" {
			continue
		}
		switch value := attribute[1:]; attribute[0] {
		case 'T':
			t.Type = value
		case 'C':
			t.Ownership = "copy"
		case '&':
			t.Ownership = "strong"
		case 'W':
			t.Ownership = "weak"
		case 'G':
			t.Getter, t.CustomGetter = value, true
		case 'S':
			t.Setter, t.CustomSetter = value, true
		case 'V':
			t.Ivar = value
		case 'R':
			t.ReadOnly = true
		case 'N':
			t.Nonatomic = true
		case 'D':
			t.Dynamic = true
		case '?':
			t.Optional = true
		}
	}
	if !t.ReadOnly && !t.CustomSetter && p.Name != "" {
		first := p.Name[0]
		if 'a' <= first && first <= 'z' {
			first -= 'a' - 'A'
		}
		t.Setter = "set" + string([]byte{first}) + p.Name[1:] + ":"
	}
	return t
}

// cutAttribute cuts at the first comma outside braces, as a C++ type's name may
// hold commas of its own.
func cutAttribute(s string) (attribute, rest string) {
	depth := 0
	for i := range len(s) {
		switch {
		case strings.IndexByte("{(", s[i]) >= 0:
			depth++
		case strings.IndexByte("})", s[i]) >= 0:
			depth--
		case s[i] == ',' && depth <= 0:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
