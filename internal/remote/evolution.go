package remote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/convention"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// checkFrozen refuses a signature with a type that may go by address for the sake of
// library evolution. Whether the type is @frozen is not recorded.
func (p *Process) checkFrozen(s *convention.Signature) error {
	values := append(slices.Clone(s.Params), s.Result)
	if s.Self != nil {
		values = append(values, *s.Self)
	}
	var pending []*layout.Layout
	for _, v := range values {
		if !v.IsIndirect {
			pending = append(pending, v.Layout)
		}
	}
	for seen := map[*layout.Layout]bool{nil: true}; len(pending) > 0; pending = pending[1:] {
		l := pending[0]
		if seen[l] || l.Kind == layout.Reference {
			continue
		}
		if seen[l] = true; l.Declaration != nil && p.mayEvolve(l.Declaration) {
			return fmt.Errorf("%s is from a module with library evolution, so it goes by address unless it is @frozen, which is not recorded", l.Type)
		}
		for _, f := range l.Fields {
			pending = append(pending, f.Layout)
		}
		if l.Enum != nil {
			for _, c := range l.Enum.Cases {
				pending = append(pending, c.Payload)
			}
		}
	}
	return nil
}

// mayEvolve reports whether a type is public in a module that has dispatch thunks or
// enum case symbols, which only library evolution makes. Package convention knows the
// standard library's.
func (p *Process) mayEvolve(c *metadata.Context) bool {
	name := c.Module()
	if name == "Swift" {
		return false
	}
	prefix := fmt.Sprint("$s", len(name), name)
	return slices.ContainsFunc(p.modules, func(m *Module) bool {
		if !m.HasSwift || m.Swift().Declaration(c.Tree) != c {
			return false
		}
		symbols, _ := m.Image.Symbols() // Without them there is no sign of it.
		isPublic := func(s image.Symbol) bool { return s.Exported && s.Address == c.Address }
		isSign := func(s image.Symbol) bool {
			return strings.HasPrefix(s.Name, prefix) && (strings.HasSuffix(s.Name, "Tj") || strings.HasSuffix(s.Name, "WC"))
		}
		return slices.ContainsFunc(symbols, isPublic) && slices.ContainsFunc(symbols, isSign)
	})
}
