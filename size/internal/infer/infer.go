// Package infer works out which module's compilation emitted each function.
//
// A linker keeps the functions of one object file together, and build systems list one
// module's object files together. So the few functions whose module is certain, the
// anchors, settle all those between them, and only the borders between modules need
// evidence from the code. docs/size-stripped.md gives the method and its accuracy.
package infer

import (
	"sort"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// Code returns claims, in address order, for the functions that have no symbol of their
// own. There are none if the program has kept its symbols.
func Code(p *program.Program) (claims []claim.Claim, err error) {
	recovered, err := p.Recovered()
	if err != nil || len(recovered) == 0 && !p.Image.Stripped() {
		return nil, err
	}
	table, err := p.Table()
	if err != nil {
		return nil, err
	}
	err = memory.Guard(func() (err error) {
		if p.IsHaskell() {
			claims, err = haskellCode(p, table)
		} else {
			claims, err = swiftCode(p, table)
		}
		return err
	})
	return claims, err
}

// hasSymbol reports whether one of the symbols at an address is the image's own.
func hasSymbol(symbols []program.Symbol) bool {
	for _, s := range symbols {
		if !s.Recovered() {
			return true
		}
	}
	return false
}

// startingAt returns the index of the function that starts at addr.
func startingAt(functions []image.Function, addr memory.Address) (int, bool) {
	if len(functions) == 0 || addr < functions[0].Address || addr > functions[len(functions)-1].Address {
		return 0, false
	}
	i := sort.Search(len(functions), func(i int) bool { return functions[i].Address >= addr })
	return i, functions[i].Address == addr
}

// owners hands out one shared owner for each value.
type owners map[claim.Owner]*claim.Owner

func (all owners) get(o claim.Owner) *claim.Owner {
	if all[o] == nil {
		all[o] = &claim.Owner{Package: o.Package, Module: o.Module, Type: o.Type, Protocol: o.Protocol}
	}
	return all[o]
}
