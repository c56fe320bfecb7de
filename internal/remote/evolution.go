package remote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// checkFrozen refuses a signature with a type that may go by address for the sake of
// library evolution. No record says which do, so other signs are read.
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
		seen[l] = true
		if _, checked := p.resilient[l.Declaration]; !checked {
			p.resilient[l.Declaration] = nil
			if m := p.declarerOf(l.Declaration); m != nil {
				p.resilient[l.Declaration] = m.checkFrozen(l)
			}
		}
		if err := p.resilient[l.Declaration]; err != nil {
			return err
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

// declarerOf returns nil for the standard library's types, which package convention knows.
func (p *Process) declarerOf(c *metadata.Context) *Module {
	for _, m := range p.modules {
		if c != nil && c.Module() != "Swift" && m.HasSwift && m.Swift().Declaration(c.Tree) == c {
			return m
		}
	}
	return nil
}

func (m *Module) checkFrozen(l *layout.Layout) error {
	symbols, _ := m.Image.Symbols() // Without them, none of its functions is found either.
	i := slices.IndexFunc(symbols, func(s image.Symbol) bool {
		return s.Address == l.Declaration.Address && strings.HasSuffix(s.Name, "Mn")
	})
	if i < 0 {
		return nil // A public type's descriptor keeps its name.
	}
	descriptor := symbols[i]
	members := strings.TrimSuffix(descriptor.Name, "Mn")
	module := fmt.Sprint("$s", len(l.Declaration.Module()), l.Declaration.Module())
	has := func(prefix, suffix string, exported bool) bool {
		return slices.ContainsFunc(symbols, func(s image.Symbol) bool {
			return (s.Exported || !exported) && strings.HasPrefix(s.Name, prefix) && strings.HasSuffix(s.Name, suffix)
		})
	}
	// Only library evolution makes dispatch thunks (Tj), and symbols for cases (WC). It gives
	// a thunk to each public method descriptor (Tq), and hides initial values (fi).
	byAddress, known := m.gettersTakeAddress(l, members)
	switch {
	case byAddress || l.Enum != nil && has(members, "WC", false):
		return fmt.Errorf("%s is from a module with library evolution and is not @frozen, so it goes by address", l.Type)
	case known || !descriptor.Exported || l.Enum != nil && len(l.Enum.Cases) > 0:
		return nil
	case !has(module, "Tj", false) && !has(module, "WC", false) && (has(module, "Tq", true) || has(module, "vpfi", true)):
		return nil
	}
	return fmt.Errorf("%s goes by address if its module has library evolution and it is not @frozen, and nothing in the binary tells", l.Type)
}

// gettersTakeAddress reads the getters of a struct's stored properties, whose names begin
// with prefix. One that is given an address loads from r13 before it does anything else.
func (m *Module) gettersTakeAddress(l *layout.Layout, prefix string) (byAddress, known bool) {
	symbols, _ := m.Image.Symbols() // The caller has read them.
	for _, s := range symbols {
		if !s.Code || !strings.HasPrefix(s.Name, prefix) || !strings.HasSuffix(s.Name, "vg") || !getsField(s.Name, l) {
			continue
		}
		fate := code.FateOf(m.Image, s.Address, code.R13, true)
		if fate == code.Used {
			return true, true
		}
		known = known || fate == code.Ignored
	}
	return false, known
}

// getsField reports whether a symbol is the getter of a field of l that takes up room.
func getsField(symbol string, l *layout.Layout) bool {
	tree, err := demangle.Parse(symbol)
	if err != nil {
		return false
	}
	property := tree.Find(demangle.Getter).Child(0)
	name := property.Child(1)
	if name != nil && name.Kind == demangle.PrivateDeclName {
		name = name.Child(1)
	}
	return name != nil && property.Child(0).String() == l.Declaration.Tree.String() &&
		slices.ContainsFunc(l.Fields, func(f layout.Field) bool { return f.Name == name.Text && f.Layout.Size > 0 })
}
