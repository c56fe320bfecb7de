package ghc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
)

// A Declaration is a constructor, with what the image says of its source.
type Declaration struct {
	*Constructor

	// Type is the unqualified name of its type or class; "" if no record gives it.
	Type string
	// Result is the type that it builds, and Fields are those of its fields in the source,
	// before any were unpacked. Result is nil if it has no Typeable record.
	Result *Expression
	Fields []*Expression
}

// dictionaryPrefix starts the name of the constructor of a class's dictionaries.
const dictionaryPrefix = "C:"

// IsDictionary reports whether the constructor holds the methods of a class.
func (d *Declaration) IsDictionary() bool { return strings.HasPrefix(d.Name.Name, dictionaryPrefix) }

// Size returns the size of one of its closures, in bytes.
func (d *Declaration) Size() uint64 {
	return (1 + uint64(d.Table.Pointers()) + uint64(d.Table.NonPointers())) * memory.WordSize
}

// Unboxed returns how many words hold unboxed fields. It reports false where the table
// has one word and no record tells if that is a field, or pads a constructor without any.
func (d *Declaration) Unboxed() (words uint32, known bool) {
	switch {
	case d.Table.Pointers() > 0 || d.Table.NonPointers() != 1:
		return d.Table.NonPointers(), true
	case d.Result == nil:
		return 0, false
	case len(d.Fields) == 0:
		return 0, true
	}
	return 1, true
}

// Declarations returns each constructor once: by package, module and type, and then in
// the order of the source. Those of no known type end their module, by address.
func (c *Catalog) Declarations() []*Declaration {
	var declarations []*Declaration
	records, seen := c.readRecords(), map[infotable.Name]bool{}
	for _, constructor := range c.Constructors() {
		if seen[constructor.Name] {
			continue
		}
		seen[constructor.Name] = true
		d := &Declaration{Constructor: constructor}
		if r, ok := records[constructor.Name]; ok && r.result.Name != "" && !r.result.Variable {
			d.Type, d.Result, d.Fields = r.result.Name, r.result, r.fields
		}
		if d.IsDictionary() {
			d.Type = strings.TrimPrefix(d.Name.Name, dictionaryPrefix)
		}
		declarations = append(declarations, d)
	}
	slices.SortStableFunc(declarations, func(a, b *Declaration) int {
		if order := cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Module, b.Module)); order != 0 {
			return order
		}
		if a.Type == "" || b.Type == "" {
			return cmp.Compare(b.Type, a.Type)
		}
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Table.Tag(), b.Table.Tag()))
	})
	return declarations
}

// WhyNoConstructors explains an empty result from [Catalog.Declarations].
func (c *Catalog) WhyNoConstructors() string {
	if c.Runtime != nil && c.Runtime.Profiled {
		return "The file was built for profiling, whose info tables are not read."
	}
	return "The file holds no Haskell constructors."
}
