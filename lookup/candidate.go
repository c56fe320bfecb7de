package lookup

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A candidate is a symbol under test, with the memory that its worker reuses.
type candidate struct {
	program.Symbol
	display []byte
	tree    *demangle.Node // nil unless it is Swift.
	speller program.Speller
	scratch []byte
}

func (c *candidate) set(s program.Symbol) {
	c.Symbol = s
	c.display, c.tree = c.speller.Append(c.display[:0], s)
}

func (c *candidate) result(p *program.Program) Symbol {
	s := Symbol{
		Address: c.Address, Display: string(c.display), Role: c.role(),
		Image: p.Image.Path, Exported: c.Exported, Recovered: c.Recovered(), Code: c.Code,
	}
	if !s.Recovered {
		s.Name = new(strings.Clone(c.Name))
	}
	if parsed, ok := c.Haskell(); ok {
		s.Package = parsed.Package()
	}
	if c.Size > 0 {
		s.Size = new(c.Size)
	}
	return s
}

// baseName returns the unqualified name of the declaration that a symbol is about, or ""
// if there is none. It is valid until c is next used.
func (c *candidate) baseName() string {
	if c.tree != nil {
		var ok bool
		if c.scratch, ok = appendSubject(c.scratch[:0], c.tree, 0); !ok {
			return ""
		}
		return lastComponent(memory.String(c.scratch))
	}
	if parsed, ok := c.Haskell(); ok {
		return strings.TrimPrefix(parsed.Name(), "$w")
	}
	name := memory.String(c.display)
	if _, selector, ok := strings.Cut(name, " "); ok && c.role() == ObjCMethod {
		return strings.TrimSuffix(selector, "]")
	}
	return lastComponent(name)
}

// lastComponent returns the "total" of "Shop.Cart.total" or of "shop::Cart::total(int)".
func lastComponent(name string) string {
	if i := strings.IndexByte(name, '('); i > 0 {
		name = name[:i]
	}
	if i := strings.LastIndex(name, "::"); i >= 0 {
		return name[i+len("::"):]
	}
	// An operator may have dots of its own, as "..<" does.
	i := strings.LastIndexByte(name, '.')
	for i > 0 && name[i-1] == '.' {
		i--
	}
	return name[i+1:]
}
