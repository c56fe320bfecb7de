package ghc

import (
	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
)

// maxWords is far more than the fields of any constructor.
const maxWords = 1 << 12

// A Constructor is the info table of a data constructor. Its name is borrowed.
type Constructor struct {
	infotable.Name
	Table infotable.Table
}

// Constructors returns the image's constructor tables, by address. A constructor has
// several under -fdistinct-constructor-tables. The slice is shared.
func (c *Catalog) Constructors() []*Constructor { return c.constructors() }

// findConstructors tries every aligned address of the code as an info pointer. That
// the table leads to a well-formed name is what rules out chance.
func (c *Catalog) findConstructors() (found []*Constructor) {
	for _, section := range code.Sections(c.image) {
		text := c.image.Contents(section)
		first := int(section.Address.Align(memory.WordSize)-section.Address) + infotable.StandardSize
		for at := first; at <= len(text); at += memory.WordSize {
			t := infotable.Decode(text[:at], section.Address.Add(int64(at)))
			if !t.Type.IsConstructor() || t.Pointers() > maxWords || t.NonPointers() > maxWords {
				continue
			}
			if name, err := t.Constructor(c.image); err == nil {
				found = append(found, &Constructor{name, t})
			}
		}
	}
	return found
}
