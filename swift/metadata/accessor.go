package metadata

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Where the oldest runtime that a program supports cannot read a type's name,
// the compiler writes a function that makes the type, and a name that only
// points at that function. That name's own symbol still spells the type:
// "get_type_metadata SbyYac.15".
const accessorSymbolPrefix = "get_type_metadata "

// accessorSymbols returns the mangled type that each such symbol spells.
func (c *Catalog) accessorSymbols() map[memory.Address]string {
	mangled := map[memory.Address]string{}
	symbols, _ := c.image.Symbols() // without them, the types stay unknown
	for i := range symbols {
		if rest, ok := strings.CutPrefix(symbols[i].Name, accessorSymbolPrefix); ok && !symbols[i].Code {
			if end := strings.IndexAny(rest, " ."); end >= 0 {
				rest = rest[:end]
			}
			mangled[symbols[i].Address] = rest
		}
	}
	return mangled
}

func (c *Catalog) typeOfAccessor(name, accessor memory.Address) *demangle.Node {
	if tree := c.spelledAccessor(name); tree != nil {
		return tree
	}
	return c.runAccessor(accessor, c.reading)
}

// spelledAccessor returns the type that the symbol of the name at addr spells, or nil.
func (c *Catalog) spelledAccessor(addr memory.Address) *demangle.Node {
	global, err := c.symbolParser.Parse("$s" + c.accessorNames()[addr])
	if err != nil {
		return nil
	}
	// A generic signature may come before the type.
	if last := global.Child(len(global.Children) - 1); last != nil && last.Kind != demangle.DependentGenericSignature {
		return typeNode(last)
	}
	return nil
}
