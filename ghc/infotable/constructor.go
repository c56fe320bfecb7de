package infotable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
)

// maxDescription is the length in bytes of the longest name that is believed.
const maxDescription = 1024

// A Name identifies a data constructor.
type Name struct {
	Package string // The unit id: "base", "containers-0.6.7", "aeson-2.1.2.1-5Tt3".
	Module  string
	Name    string // Such as "Just", ":" or "(,)". That of a class's dictionary is "C:Eq".
}

// String returns the name with its module: "GHC.Maybe.Just".
func (n Name) String() string { return n.Module + "." + n.Name }

// ParseName splits a description of the form "package:Module.Name".
func ParseName(description string) (Name, bool) {
	unit, qualified, _ := strings.Cut(description, ":")
	if unit == "" || !utf8.ValidString(description) || strings.ContainsFunc(description, isBlank) {
		return Name{}, false
	}
	name := qualified
	for {
		part, rest, found := strings.Cut(name, ".")
		if !found || rest == "" || !isModulePart(part) {
			break
		}
		name = rest
	}
	if name == qualified {
		return Name{}, false
	}
	return Name{Package: unit, Module: qualified[:len(qualified)-len(name)-1], Name: name}, true
}

func isBlank(r rune) bool { return r == ' ' || unicode.IsControl(r) }

func isModulePart(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return (unicode.IsUpper(first) || unicode.IsTitle(first)) && !strings.Contains(s, ":")
}

// Constructor returns the name in a constructor's table, borrowed from r.
func (t Table) Constructor(r memory.Reader) (Name, error) {
	if !t.Type.IsConstructor() {
		return Name{}, fmt.Errorf("the %v table at %v describes no constructor", t.Type, t.Info)
	}
	addr, err := t.relative(r, descriptionOffset)
	if err != nil {
		return Name{}, err
	}
	description, err := memory.CString(r, addr)
	if err != nil {
		return Name{}, err
	}
	if len(description) <= maxDescription {
		if name, ok := ParseName(description); ok {
			return name, nil
		}
	}
	return Name{}, fmt.Errorf("the constructor at %v has no name of the form package:Module.Name", t.Info)
}
