package ctype

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The names that stand for what an encoding does not say.
const (
	unknownType     = "UnknownType"
	unknownBlock    = "UnknownBlock"
	unknownFunction = "UnknownFunctionPointer"
)

// A Scope spells types, and gathers what must be declared before them. The zero
// value is ready to use.
type Scope struct {
	classes, protocols, typedefs set

	tags    set                       // those that are taken
	records map[recordName]*namesakes // by their names in the encodings
	order   []*record
}

type set map[string]bool

func (s *set) add(name string) string {
	if *s == nil {
		*s = set{}
	}
	(*s)[name] = true
	return name
}

// Classes returns the classes that the types spelled so far mention.
func (s *Scope) Classes() []string { return slices.Sorted(maps.Keys(s.classes)) }

// Protocols returns the protocols that the types spelled so far mention.
func (s *Scope) Protocols() []string { return slices.Sorted(maps.Keys(s.protocols)) }

// Typedefs declares the names that have stood in for unknown types.
func (s *Scope) Typedefs() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(s.typedefs)) {
		if name == unknownBlock {
			lines = append(lines, "typedef id "+name+";")
		} else {
			lines = append(lines, "typedef void *"+name+";")
		}
	}
	return lines
}

// Declare declares name to be of type t, without a semicolon: "char *names[4]".
// With no name it spells the type alone.
func (s *Scope) Declare(t *Type, name string) string { return s.declare(t, name, false) }

// parameter spells t as the type of a parameter.
func (s *Scope) parameter(t *Type) string {
	if t.Kind == Pointer && t.Elem.Kind == Object { // an out parameter needs no ownership
		return s.declare(t.Elem, "*", true)
	}
	return s.Declare(t, "")
}

// declare wraps a declarator in t, from the inside out, as C reads it.
func (s *Scope) declare(t *Type, declarator string, pointedAt bool) string {
	var base string
	switch t.Kind {
	case Pointer:
		if t.Elem.Kind == Object || t.Elem.Kind == Block {
			return s.declare(t.Elem, "__unsafe_unretained *"+declarator, true) // ARC insists on one
		}
		return s.declare(t.Elem, "*"+declarator, true)
	case Array:
		if pointedAt {
			declarator = "(" + declarator + ")"
		}
		return s.declare(t.Elem, declarator+"["+strconv.FormatUint(t.Length, 10)+"]", false)
	case Block:
		if t.Signature != nil {
			return s.declare(t.Signature.Result, "(^"+declarator+")("+s.parameters(t.Signature)+")", false)
		}
		base = s.typedefs.add(unknownBlock)
	case Object:
		base = "id"
		if t.Name != "" {
			base, declarator = s.classes.add(Identifier(t.Name)), "*"+declarator
		}
		base += s.ProtocolList(t.Protocols)
	case BitField:
		base = "unsigned int"
		if t.Length > 32 {
			base = "unsigned long long"
		}
		if t.Length == 0 {
			declarator = "" // it only aligns the next one, and may not have a name
		}
		declarator = strings.TrimSpace(declarator + " : " + strconv.FormatUint(t.Length, 10))
	case Struct, Union:
		base = s.recordOf(t, pointedAt).spelling
	case Atomic:
		base = "_Atomic(" + s.Declare(t.Elem, "") + ")"
	case Scalar:
		base = t.Name
		if base == unknownFunction {
			s.typedefs.add(base)
		}
	default:
		base = s.typedefs.add(unknownType)
	}
	if t.Const && t.Kind != Object {
		base = "const " + base
	}
	if declarator == "" {
		return base
	}
	return base + " " + declarator
}

func (s *Scope) parameters(signature *Signature) string {
	if len(signature.Params) == 0 {
		return "void"
	}
	spelled := make([]string, len(signature.Params))
	for i, t := range signature.Params {
		spelled[i] = s.parameter(t)
	}
	return strings.Join(spelled, ", ")
}

// ProtocolList spells "<A, B>", or nothing if there are no names.
func (s *Scope) ProtocolList(names []string) string {
	if len(names) == 0 {
		return ""
	}
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i] = s.protocols.add(Identifier(name))
	}
	return "<" + strings.Join(spelled, ", ") + ">"
}

// Method declares a method, without its sign and semicolon: "(void)add:(id)arg1".
// The signature is nil if it is unknown.
func (s *Scope) Method(selector string, signature *Signature) string {
	count := strings.Count(selector, ":")
	if signature == nil {
		signature = &Signature{Result: &Type{}}
	}
	params := signature.Params
	if len(params) != count { // one has no encoding, and nothing says which
		params = slices.Repeat([]*Type{{}}, count)
	}
	var text strings.Builder
	text.WriteString("(" + signature.Result.Passing + s.Declare(signature.Result, "") + ")")
	for i, t := range params {
		var label string
		label, selector, _ = strings.Cut(selector, ":")
		if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(label + ":(" + t.Passing + s.parameter(t) + ")arg" + strconv.Itoa(i+1))
	}
	text.WriteString(selector)
	return text.String()
}
