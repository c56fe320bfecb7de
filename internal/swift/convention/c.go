package convention

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

var (
	numbers = []string{
		"Int", "Int8", "Int16", "Int32", "Int64", "UInt", "UInt8", "UInt16", "UInt32", "UInt64",
		"Bool", "Float", "Double",
	}
	pointers = []string{"UnsafePointer", "UnsafeMutablePointer", "UnsafeRawPointer", "UnsafeMutableRawPointer", "OpaquePointer"}

	// aliases are Swift's names for C's types, on x86-64 Linux.
	aliases = [...][2]string{
		{"CChar", "Int8"}, {"CSignedChar", "Int8"}, {"CShort", "Int16"}, {"CInt", "Int32"}, {"CLong", "Int"}, {"CLongLong", "Int64"},
		{"CUnsignedChar", "UInt8"}, {"CUnsignedShort", "UInt16"}, {"CUnsignedInt", "UInt32"}, {"CUnsignedLong", "UInt"},
		{"CUnsignedLongLong", "UInt64"}, {"CBool", "Bool"}, {"CFloat", "Float"}, {"CDouble", "Double"},
	}
)

// OfC returns the signature of a C function, given its type as Swift spells it:
// "(Double) -> Double". It takes numbers, pointers and pointers to functions.
func OfC(e *layout.Engine, text string) (*Signature, error) {
	t, err := source.ParseType(text, resolveC)
	if err != nil {
		return nil, err
	}
	var d declaration
	if err := d.function(asC(t), nil, false); errors.Is(err, errNoSignature) {
		return nil, errors.New("it is not a function's type, such as (Double) -> Double")
	} else if err != nil {
		return nil, err
	}
	s, err := d.place(e)
	if err != nil {
		return nil, err
	}
	if s.IsC = true; !s.SuitsC() {
		return nil, errors.New("a C function takes and returns only numbers and pointers, and does not throw")
	}
	for _, v := range s.Params {
		if strings.HasPrefix(source.StdlibName(v.Layout.Type), "Int") {
			v.Parts[0].IsSigned = true
		}
	}
	return s, nil
}

// SuitsC reports whether the arguments and the result are where C would have them.
func (s *Signature) SuitsC() bool {
	isForeign := func(v Value) bool {
		return v.IsInOut || !slices.Contains(numbers, source.StdlibName(v.Layout.Type)) && !IsPointer(v.Layout.Type)
	}
	isVoid := s.Result.Layout.Kind == layout.Tuple && len(s.Result.Layout.Fields) == 0
	return !s.Throws && !slices.ContainsFunc(s.Params, isForeign) && (isVoid || !isForeign(s.Result))
}

// asC makes each function type in t a C function pointer.
func asC(t *demangle.Node) *demangle.Node {
	return metadata.Rewrite(t, func(n *demangle.Node) *demangle.Node {
		if n.Kind == demangle.FunctionType || n.Kind == demangle.NoEscapeFunctionType {
			return wrap(demangle.CFunctionPointer, n.Children...)
		}
		return n
	})
}

// IsPointer reports whether t is an unsafe pointer or a C function pointer, optional or not.
func IsPointer(t *demangle.Node) bool {
	if t = metadata.Unwrap(t); source.StdlibName(t) == "Optional" && metadata.IsBound(t) {
		t = metadata.Unwrap(t.Child(1).Child(0))
	}
	return t != nil && t.Kind == demangle.CFunctionPointer || slices.Contains(pointers, source.StdlibName(t))
}

func resolveC(name string) (*demangle.Node, error) {
	name = strings.TrimPrefix(name, "Swift.")
	for _, alias := range aliases {
		if name == alias[0] {
			name = alias[1]
		}
	}
	switch {
	case name == "Optional":
		return standard(demangle.Enum, name), nil
	case slices.Contains(numbers, name) || slices.Contains(pointers, name):
		return standard(demangle.Structure, name), nil
	}
	return nil, fmt.Errorf("%s is not a number or a pointer, such as CInt, Double or UnsafePointer<CChar>", name)
}
