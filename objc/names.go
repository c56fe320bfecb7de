package objc

import (
	"cmp"
	"iter"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// The prefixes of the symbols of a class, of its metaclass and of an ivar's offset.
const (
	ClassPrefix     = "OBJC_CLASS_$_"
	MetaclassPrefix = "OBJC_METACLASS_$_"
	IvarPrefix      = "OBJC_IVAR_$_"
)

// IsMethodName reports whether a symbol has the form "-[Class selector]" or
// "+[Class selector]".
func IsMethodName(symbol string) bool {
	return (strings.HasPrefix(symbol, "-[") || strings.HasPrefix(symbol, "+[")) && strings.HasSuffix(symbol, "]")
}

// SwiftName returns the Swift class or protocol that a runtime name or the symbol
// of a class's metadata spells, or nil if it is neither.
func SwiftName(name string) *demangle.Node {
	if !demangle.IsMangled(name) {
		return nil
	}
	n, err := new(demangle.Demangler).Parse(name)
	if err != nil {
		return nil
	}
	for ; n != nil; n = n.Child(0) {
		switch n.Kind {
		case demangle.Class, demangle.Protocol:
			return n
		case demangle.BoundGenericClass:
			return nil
		}
	}
	return nil
}

// SwiftName returns the Swift class that ref's name or symbol spells, or nil.
func (ref ClassRef) SwiftName() *demangle.Node { return SwiftName(cmp.Or(ref.Name, ref.Symbol)) }

// String returns the class's runtime name, or failing that what its symbol says.
func (ref ClassRef) String() string {
	if ref.Name != "" {
		return ref.Name
	}
	return readable(ref.Symbol)
}

// readable spells a Swift class as "Module.Class", as the runtime prints it.
func readable(name string) string {
	if tree := SwiftName(name); tree != nil {
		return tree.String()
	}
	return name
}

// Names yields the addresses of the methods, classes and ivar offsets, with the
// symbols that a compiler gives them. It ends early after [MaxText] bytes.
func (c *Catalog) Names() iter.Seq2[memory.Address, string] {
	return func(yield func(memory.Address, string) bool) {
		text, wanted := 0, true
		name := func(addr memory.Address, parts ...string) {
			if addr != 0 && wanted {
				symbol := strings.Join(parts, "")
				text += len(symbol)
				wanted = yield(addr, symbol) && text <= MaxText
			}
		}
		methods := func(owner string, members *Members) {
			for static, m := range members.AllMethods() {
				name(m.Impl, Sign(static), "[", owner, " ", m.Selector, "]")
			}
		}
		for _, class := range c.Classes {
			methods(readable(class.Name), &class.Members)
			if class.IsSwift { // the rest have Swift's names
				continue
			}
			name(class.Address, ClassPrefix, class.Name)
			name(class.Metaclass, MetaclassPrefix, class.Name)
			for _, v := range class.Ivars {
				name(v.OffsetAddress, IvarPrefix, class.Name, ".", v.Name)
			}
		}
		for _, category := range c.Categories {
			methods(cmp.Or(readable(category.Class.String()), "?")+"("+category.Name+")", &category.Members)
		}
	}
}

// Sign returns what marks a class method or an instance method: "+" or "-".
func Sign(isClassMethod bool) string {
	if isClassMethod {
		return "+"
	}
	return "-"
}
